/* Picks a row's largest contributions, and writes them as cells. */
#include "report/tables/reason_cells.h"

#include "base/parallel.h"
#include "report/tables/csv.h"

#include <math.h>

rx_prediction_format rx_format_with_reasons(rx_arena *arena, rx_prediction_format format,
                                            size_t reasons) {
    format.names = rx_copy(arena, format.names, format.width, sizeof *format.names);
    if (reasons)
        *RX_PUSH(arena, format.names, format.width) = "base";
    for (size_t i = 1; i <= reasons; i++) {
        *RX_PUSH(arena, format.names, format.width) = rx_format(arena, "reason_%zu", i);
        *RX_PUSH(arena, format.names, format.width) = rx_format(arena, "contribution_%zu", i);
    }
    return format;
}

static const size_t *find_largest(rx_arena *arena, const double *values, size_t count,
                                  size_t wanted) {
    size_t *largest = RX_NEW(arena, size_t, wanted + 1);
    for (size_t i = 0; i < count; i++) {
        size_t at = rx_min(i, wanted);
        for (; at > 0 && fabs(values[i]) > fabs(values[largest[at - 1]]); at--)
            largest[at] = largest[at - 1];
        largest[at] = i;
    }
    return largest;
}

void rx_reasons_put(rx_text *out, const rx_explainer *explainer, const rx_scores *scores,
                    size_t position, size_t reasons) {
    rx_arena *scratch = rx_arena_new(out->arena);
    rx_row_explanation row = explainer->explain_row(scratch, explainer->context, position);
    size_t shown = rx_min(reasons, explainer->column_count);
    const size_t *largest =
        find_largest(scratch, row.contributions, explainer->column_count, shown);
    rx_csv_number(out, rx_shown_score(scores, row.base));
    for (size_t i = 0; i < reasons; i++) {
        rx_csv_text(out, i < shown ? explainer->column_name(scratch, explainer->context, largest[i])
                                   : "");
        rx_csv_number(out, i < shown ? rx_shown_score(scores, row.contributions[largest[i]]) : NAN);
    }
    rx_arena_free(scratch);
}
