/* Explains a blend's score by the weighted sum of its members' contributions, column by column. */
#include "base/dictionary.h"
#include "model/types/blend.h"

#include <string.h>

typedef struct {
    rx_explainer explainer;
    double weight;
    const rx_calibration *calibration;
    size_t *places; /* of its columns among the blend's */
} explained_member;

typedef struct {
    const rx_blend *fitted;
    const rx_scores *scores;
    explained_member *members;
    size_t member_count;
    const char **columns;
    size_t column_count;
} explained_blend;

static const char *column_name(rx_arena *arena, const void *context, size_t column) {
    (void)arena;
    return ((const explained_blend *)context)->columns[column];
}

/* The base is what the contributions leave of the score. With two classes or in a regression that
 * is the weighted sum of the members' bases. With many classes it also holds the step from the
 * members' log-odds to the blend's, which belongs to no column. */
static rx_row_explanation explain_row(rx_arena *arena, const void *context, size_t position) {
    const explained_blend *blend = context;
    const rx_scores *scores = blend->scores;
    double *contributions = RX_NEW(arena, double, blend->column_count);
    size_t column = scores->width > 1 ? scores->predicted[position] : 0;
    double base = scores->raw[rx_scores_at(scores, column, position)];
    for (size_t m = 0; m < blend->member_count; m++) {
        const explained_member *member = &blend->members[m];
        const rx_explainer *explainer = &member->explainer;
        rx_row_explanation own = explainer->explain_row(arena, explainer->context, position);
        double factor = member->weight;
        if (member->calibration->method == RX_CALIBRATE_PLATT)
            factor *= member->calibration->maps[column].slope;
        /* A member whose term is cut short has its contributions cut in proportion. */
        double score = own.base;
        for (size_t c = 0; c < explainer->column_count; c++)
            score += own.contributions[c];
        if (factor * score != 0)
            factor *= rx_blend_term(blend->fitted, factor * score) / (factor * score);
        for (size_t c = 0; c < explainer->column_count; c++) {
            contributions[member->places[c]] += factor * own.contributions[c];
            base -= factor * own.contributions[c];
        }
    }
    return (rx_row_explanation){base, contributions};
}

/* The member explains the class that the blend predicts, from log-odds that are finite. */
static rx_status explain_member(rx_arena *arena, const rx_predictor *member,
                                const rx_dataset *dataset, rx_rows rows, const rx_scores *blended,
                                rx_explainer *explainer, rx_error *error) {
    if (!member->type->explain || (member->type->learn_means && !member->means.values))
        return RX_INVALID_AT(error, RX_NOWHERE,
                             "the member '%s' of this blend cannot explain its scores; leave out "
                             "--explain",
                             member->name);
    rx_scores *own = RX_NEW(arena, rx_scores, 1);
    RX_TRY(rx_predict(arena, member, dataset, rows, NULL, own, error));
    own->predicted = blended->predicted;
    if (own->stated) {
        size_t size = own->width * rx_scores_stored(own);
        double *finite = RX_NEW(arena, double, size);
        for (size_t i = 0; i < size; i++)
            finite[i] = rx_finite_log_odds(own, own->raw[i]);
        own->raw = finite;
    }
    return member->type->explain(arena, member, dataset, rows, own, explainer, error);
}

rx_status rx_blend_explain(rx_arena *arena, const rx_predictor *predictor,
                           const rx_dataset *dataset, rx_rows rows, const rx_scores *scores,
                           rx_explainer *explainer, rx_error *error) {
    const rx_blend *blend = predictor->state;
    explained_blend *all = RX_NEW(arena, explained_blend, 1);
    all->fitted = blend;
    all->scores = scores;
    rx_dictionary *names = rx_dictionary_new(arena);
    for (size_t m = 0; m < blend->count; m++) {
        if (blend->weights[m] == 0)
            continue;
        explained_member *member = RX_PUSH(arena, all->members, all->member_count);
        rx_explainer *own = &member->explainer;
        RX_TRY(explain_member(arena, &blend->members[m], dataset, rows, scores, own, error));
        member->places = RX_NEW(arena, size_t, own->column_count);
        member->weight = blend->weights[m];
        member->calibration = &blend->members[m].calibration;
        for (size_t c = 0; c < own->column_count; c++) {
            const char *name = own->column_name(arena, own->context, c);
            member->places[c] = rx_dictionary_add(names, name, strlen(name));
            if (member->places[c] == all->column_count)
                *RX_PUSH(arena, all->columns, all->column_count) = name;
        }
    }
    *explainer = (rx_explainer){all->column_count, all, column_name, explain_row};
    return RX_OK;
}
