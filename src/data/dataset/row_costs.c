/* Turns the stated costs of the confusion matrix's cells into what each row costs if it is passed
 * and if it is flagged. These travel with the rows' truth, so any subset of rows has its costs. */
#include "data/dataset/loader.h"

void rx_take_costs(rx_loader *loader) {
    const rx_costs *stated = &loader->options->costs;
    rx_dataset *dataset = loader->dataset;
    if (!stated->stated || dataset->outcome.kind != RX_TWO_CLASSES)
        return;
    const rx_cost cells[2][2] = {{stated->tn, stated->fp}, {stated->fn, stated->tp}};
    rx_row_cost *costs = RX_NEW(loader->arena, rx_row_cost, dataset->rows);
    for (size_t positive = 0; positive < 2; positive++)
        for (size_t flagged = 0; flagged < 2; flagged++) {
            rx_cost cost = cells[positive][flagged];
            const rx_cells *column =
                cost.column.text ? &loader->table.columns[rx_loader_column(loader, cost.column)]
                                 : NULL;
            size_t label = positive ? dataset->outcome.positive : 1 - dataset->outcome.positive;
            for (size_t row = 0; row < dataset->rows; row++)
                if (dataset->truth.labels[row] == label)
                    costs[row].if_flagged[flagged] =
                        column ? rx_cell_number(column, row) : cost.amount;
        }
    dataset->truth.costs = costs;
    dataset->outcome.has_costs = true;
}
