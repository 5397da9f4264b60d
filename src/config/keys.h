/* The table of an experiment's keys. Reading, suggestions, --set, the resolved experiment, the
 * JSON Schema and the test of the manual all go by it, so a new key is one row in keys.c. */
#ifndef RX_CONFIG_KEYS_H
#define RX_CONFIG_KEYS_H

#include "config/experiment.h"

typedef struct rx_key rx_key;
typedef struct rx_section rx_section;

/* The experiment, and the model within it, whose keys are being read or written out. */
typedef struct {
    rx_arena *arena;
    rx_experiment *experiment;
    rx_model_spec *model; /* NULL outside of `models` */
    rx_error *error;
} rx_key_context;

typedef struct {
    rx_status (*read)(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                      void *field);
    /* Members of a JSON Schema. $ stands for the key's range, @ for its words, and # for the keys
     * of its section. */
    const char *schema;
    bool is_map; /* with keys of the user's own: columns or classes */
} rx_key_type;

struct rx_key {
    const char *name, *summary;
    const rx_key_type *type;
    size_t offset; /* of its field, in rx_model_spec or rx_experiment as the section says */

    /* The default, as it would be written. `derive` comes first, and may give NULL. */
    const char *fallback;
    const char *(*derive)(const rx_key_context *context);
    bool required;

    bool open; /* the range's ends are excluded */
    /* The key applies only if the section's variant has one of these traits. With 0 it always does.
     */
    unsigned only;
    double least, most;
    /* Its choices, as a list or from another table; see rx_key_word(). */
    const char *const *words;
    const char *(*word)(size_t index);
    const rx_section *section; /* the keys below it */
};

struct rx_section {
    const char *place;  /* for people: "under `data`" */
    const rx_key *keys; /* see rx_keys_of() */
    bool of_model;

    /* The key whose word picks a variant: a method, a shape, a model type. Variant i has the
     * trait 1 << i, unless `takes` says which keys apply to it. */
    const char *chooser;
    bool (*takes)(size_t variant, const rx_key *key);
    /* A key that takes the place of all those that have an `only`. */
    const char *alternative;
};

/* The traits of data. Its format is known only once the file is open. */
enum { RX_FROM_FILE = 1, RX_FROM_CSV = 2 };

/* A model type's traits are its abilities, and these. */
enum { RX_HAS_INNER_FOLDS = 1 << 27 };
enum { RX_RESAMPLES = 1 << 28, RX_LEARNS_CLASSES = 1 << 30, RX_LISTS_HYPERPARAMETER = 1 << 29 };
enum {
    RX_CLASS_TRAITS = RX_FOR_TWO_CLASSES | RX_FOR_MANY_CLASSES | RX_LEARNS_CLASSES | RX_RESAMPLES
};

extern const rx_section rx_top_section, rx_data_section, rx_model_section;

/* In the order of reading, up to one without a name. A model's include the hyperparameters of all
 * types. */
const rx_key *rx_keys_of(const rx_section *section);
/* NULL if the section has no such key. */
const rx_key *rx_key_find(const rx_section *section, const char *name);
/* NULL if it has none here. */
const char *rx_key_default(const rx_key_context *context, const rx_key *key);
/* One of the key's choices. "" is a number that no word has, and NULL the end. */
const char *rx_key_word(const rx_key *key, size_t index);
/* The index of a word in any letter case, or RX_NONE. */
size_t rx_key_word_index(const rx_key *key, const char *word);
/* Whether `node` only says that the key is not in use, as `resample: none` does. */
bool rx_key_is_off(const rx_key *key, const rx_yaml *node);
/* `map` is the section as written, or NULL. */
bool rx_key_applies(const rx_key_context *context, const rx_section *section, const rx_yaml *map,
                    const rx_key *key);

/* Fills the section's fields from `map`, which may be blank. */
rx_status rx_section_read(const rx_key_context *context, const rx_section *section,
                          const rx_yaml *map);
/* Refuses a key that `section` lacks, with the likeliest remedy. Always RX_INVALID. */
rx_status rx_refuse_key(rx_arena *arena, const rx_section *section, const char *name,
                        rx_place place, rx_error *error);

#endif
