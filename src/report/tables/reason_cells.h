/* The cells base, reason_1, contribution_1 and so on, of `runexp predict --explain`. */
#ifndef RX_REPORT_TABLES_REASON_CELLS_H
#define RX_REPORT_TABLES_REASON_CELLS_H

#include "model/explanation.h"
#include "report/tables/prediction_cells.h"

static inline size_t rx_reason_cell_count(size_t reasons) {
    return reasons ? 1 + 2 * reasons : 0;
}

/* The format with the names of these cells after its own, for the header. */
rx_prediction_format rx_format_with_reasons(rx_arena *arena, rx_prediction_format format,
                                            size_t reasons);
/* The largest contributions first, whatever their signs, and equal ones in the model's order. The
 * cells of reasons beyond the model's columns are empty. */
void rx_reasons_put(rx_text *out, const rx_explainer *explainer, const rx_scores *scores,
                    size_t position, size_t reasons);

#endif
