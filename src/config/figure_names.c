/* Reads `report.show`: names of figures, where a figure of one model may have that model's number.
 */
#include "config/figure_names.h"

#include "config/values.h"

#include <stdlib.h>
#include <string.h>

static const char *const of_all_models[] = {"accuracy_vs_f1", "roc",         "pr",
                                            "gains",          "loss",        "thresholds",
                                            "cost",           "calibration", "decision_curve",
                                            "subgroups",      "importance",  "coefficients",
                                            "learning_curve", "tuning",      "sweep"};
static const char *const of_one_model[] = {"effects",  "confusion", "scores",    "fit",
                                           "boundary", "margins",   "residuals", "qq"};

const char *rx_figure_word(size_t index) {
    if (index < RX_COUNT(of_all_models))
        return of_all_models[index];
    index -= RX_COUNT(of_all_models);
    return index < RX_COUNT(of_one_model) ? of_one_model[index] : NULL;
}

static rx_status read_figure(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                             rx_figure_choice *choice) {
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_SCALAR));
    const char *hyphen = strrchr(node->text, '-');
    bool numbered = hyphen && hyphen[1] && !hyphen[1 + strspn(hyphen + 1, "0123456789")];
    rx_yaml word = *node;
    if (numbered)
        word.text = rx_strndup(context->arena, node->text, (size_t)(hyphen - node->text));
    size_t index;
    RX_TRY(rx_read_word(context, key, &word, &index));
    *choice = (rx_figure_choice){rx_figure_word(index), RX_NONE};
    if (!numbered)
        return RX_OK;
    if (index < RX_COUNT(of_all_models))
        return RX_INVALID_AT(context->error, node->place,
                             "the figure %s shows all models, so it has no number; write %s",
                             choice->kind, choice->kind);
    size_t number = strtoul(hyphen + 1, NULL, 10), models = rx_baseline_index(context->experiment);
    if (number < 1 || number > models)
        return RX_INVALID_AT(context->error, node->place,
                             "`%s` names \"%.80s\", but the number is a model's place in `models`; "
                             "use one from 1 to %zu, or write %s for all",
                             key->name, node->text, models, choice->kind);
    choice->model = number - 1;
    return RX_OK;
}

static rx_status read_figures(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                              void *field) {
    rx_figure_list *list = field;
    list->given = true;
    for (size_t i = 0; i < rx_item_count(node); i++)
        RX_TRY(read_figure(context, key, rx_item(node, i),
                           RX_PUSH(context->arena, list->items, list->count)));
    return RX_OK;
}

#define FIGURE "{@}, {'type': 'string', 'pattern': '-[0-9]+'}"
const rx_key_type rx_figure_list_type = {
    read_figures, "'anyOf': [" FIGURE ", {'type': 'array', 'items': {'anyOf': [" FIGURE "]}}]",
    false};
