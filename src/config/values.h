/* The types of value that keys have. */
#ifndef RX_CONFIG_VALUES_H
#define RX_CONFIG_VALUES_H

#include "config/keys.h"

/* Each with the type of the field that it fills. */
extern const rx_key_type rx_text_type, /* const char * */
    rx_name_type,                      /* rx_name */
    rx_path_type,                      /* rx_name, relative to the current folder */
    rx_names_type,                     /* rx_names, at least `least` of them */
    rx_name_by_name_type,              /* rx_name_map with one value to a key */
    rx_missing_codes_type,             /* rx_name_map, or a list for all columns */
    rx_flag_type,                      /* bool */
    rx_choice_type,                    /* rx_choice */
    rx_word_type,                      /* an enum, whose values index the key's words */
    rx_word_set_type,                  /* unsigned, with a bit for each word */
    rx_number_type,                    /* double */
    rx_count_type,                     /* size_t */
    rx_seed_type,                      /* uint64_t */
    rx_counts_type,                    /* rx_number_map, or one count for all columns */
    rx_number_by_name_type,            /* rx_number_map */
    rx_signs_type,                     /* rx_number_map of -1 and 1 */
    rx_section_type;                   /* none: its keys have their own */

extern const rx_key_type rx_separator_type, /* char */
    rx_decimal_type,                        /* char */
    rx_quote_type,                          /* the whole rx_read_options */
    rx_models_type,                         /* the experiment's models */
    rx_model_kind_type,                     /* const rx_model_type * */
    rx_minimizer_type,                      /* const rx_minimizer * */
    rx_metric_type,                         /* const rx_metric * */
    rx_grid_type,                           /* one of the model's `grids` */
    rx_class_weight_type,                   /* the model's `balanced` and `class_weight` */
    rx_threshold_type,                      /* rx_threshold_rule */
    rx_costs_type,                          /* rx_costs */
    rx_cost_type,                           /* rx_cost */
    rx_sweep_type;                          /* none: experiment.c reads it */

/* What the types are built from. */
rx_status rx_expect(const rx_key_context *context, const char *key, const rx_yaml *node,
                    rx_yaml_kind kind);
rx_status rx_read_number(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                         double *value);
rx_status rx_read_word(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                       size_t *index);
rx_status rx_read_number_map(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                             rx_number_map *map);

/* Where a path in the experiment leads from the current folder. */
const char *rx_path_of(rx_arena *arena, const rx_experiment *experiment, const rx_yaml *node);

/* A single value serves where a list is expected. */
static inline size_t rx_item_count(const rx_yaml *node) {
    return node->kind == RX_YAML_LIST ? node->count : 1;
}

static inline const rx_yaml *rx_item(const rx_yaml *node, size_t index) {
    return node->kind == RX_YAML_LIST ? node->items[index] : node;
}

#endif
