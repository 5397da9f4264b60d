/* Gathers value labels, sorts them by their codes, and looks them up. */
#include "base/number.h"
#include "base/spelling.h"
#include "base/text.h"

#ifdef HAVE_READSTAT
#include "data/formats/readstat/value_labels.h"

#include <stdlib.h>

typedef struct rx_value_label {
    double number;      /* the code of a numeric variable; else 0 */
    const char *string; /* the code of a string variable; else "" */
    const char *label;
} value_label;

static value_label code_of(readstat_value_t value) {
    if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_NUMERIC)
        return (value_label){readstat_double_value(value), .string = ""};
    const char *string = readstat_string_value(value);
    return (value_label){.string = string ? string : ""};
}

static int by_code(const void *a, const void *b) {
    const value_label *x = a, *y = b;
    if (x->number != y->number)
        return x->number < y->number ? -1 : 1;
    return strcmp(x->string, y->string);
}

/* A cell loses its outer spaces, so the label that declares it must too. */
static char *without_outer_spaces(rx_arena *arena, const char *text) {
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length && strchr(" \t", text[length - 1]))
        length--;
    return rx_strndup(arena, text, length);
}

void rx_label_sets_add(rx_label_sets *sets, const rx_stat_item *item) {
    size_t index = rx_dictionary_add(sets->names, item->label_set, strlen(item->label_set));
    if (index == sets->count)
        (void)RX_PUSH(sets->arena, sets->items, sets->count);
    value_label entry = code_of(item->value);
    entry.label = rx_standard_spelling(sets->arena, without_outer_spaces(sets->arena, item->label));
    if (!*entry.label || isnan(entry.number) || readstat_value_is_missing(item->value, NULL))
        return;
    entry.string = rx_strdup(sets->arena, entry.string);
    rx_label_set *set = &sets->items[index];
    *RX_PUSH(sets->arena, set->items, set->count) = entry;
}

void rx_label_sets_sort(rx_label_sets *sets) {
    for (size_t index = 0; index < sets->count; index++) {
        rx_label_set *set = &sets->items[index];
        if (set->count)
            qsort(set->items, set->count, sizeof *set->items, by_code);
        set->labels = RX_NEW(sets->arena, const char *, set->count);
        set->codes = RX_NEW(sets->arena, const char *, set->count);
        for (size_t i = 0; i < set->count; i++) {
            const value_label *entry = &set->items[i];
            char digits[RX_NUMBER_SIZE];
            rx_format_exact(entry->number, digits);
            set->labels[i] = entry->label;
            set->codes[i] = *entry->string ? entry->string : rx_strdup(sets->arena, digits);
        }
    }
}

const rx_label_set *rx_label_set_named(const rx_label_sets *sets, const char *name) {
    size_t index = rx_dictionary_find(sets->names, name, strlen(name));
    return index == RX_NONE ? NULL : &sets->items[index];
}

const char *rx_label_of(const rx_label_set *set, readstat_value_t value) {
    value_label key = code_of(value);
    const value_label *found =
        set->count ? bsearch(&key, set->items, set->count, sizeof key, by_code) : NULL;
    return found ? found->label : NULL;
}
#endif
