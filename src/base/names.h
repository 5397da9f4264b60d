/* Words that the user wrote, each with its place, so that a later error can point at it. */
#ifndef RX_BASE_NAMES_H
#define RX_BASE_NAMES_H

#include "base/error.h"

typedef struct {
    const char *text; /* NULL: not given */
    rx_place place;
} rx_name;

typedef struct {
    rx_name *items;
    size_t count;
} rx_names;

/* In both maps an entry whose key has no text is a single value given in place of a map: it
 * speaks of every column. */
typedef struct {
    rx_name key;
    rx_names values;
} rx_name_entry;

typedef struct {
    rx_name_entry *items;
    size_t count;
} rx_name_map;

typedef struct {
    rx_name key;
    double value;
} rx_number_entry;

typedef struct {
    rx_number_entry *items;
    size_t count;
} rx_number_map;

#endif
