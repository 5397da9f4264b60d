/* Cross-tabulations of actual by predicted classes, and the confusion matrices that they give. */
#include "base/random.h"
#include "metrics/measures/measures.h"

#include <string.h>

/* Groups that are merged at random into clusters stay independent, so resampling clusters is as
 * sound as resampling groups. This many clusters estimate a standard error to about 3%. */
enum { CLUSTERS = 512 };

typedef struct {
    size_t classes;
    const rx_truth *truth;
    const rx_scores *scores, *second;
    size_t group_count;
} cell_source;

static inline size_t cell_of(const cell_source *source, size_t row) {
    size_t layer = 0;
    if (source->second)
        layer = source->second->predicted[rx_scores_at(source->second, 0, row)];
    else if (source->group_count > CLUSTERS)
        layer = rx_hash(&source->truth->groups[row], sizeof(uint32_t), 0) % CLUSTERS;
    else if (source->group_count)
        layer = source->truth->groups[row];
    return (layer * source->classes + source->truth->labels[row]) * source->classes +
           source->scores->predicted[rx_scores_at(source->scores, 0, row)];
}

static cell_source source_of(const rx_fold_scores *scored, size_t fold, const rx_scores *second,
                             size_t group_count) {
    return (cell_source){scored->outcome->classes, &scored->folds[fold].truth,
                         &scored->scores[fold], second ? &second[fold] : NULL, group_count};
}

/* A block's predicted classes. Those of a constant model, or of none, are written to `spare`. */
static const rx_label *predicted_from(const rx_scores *scores, size_t first, size_t count,
                                      rx_label *spare) {
    if (scores && !scores->constant)
        return scores->predicted + first;
    rx_label label = scores ? *scores->predicted : 0;
    for (size_t i = 0; i < count; i++)
        spare[i] = label;
    return spare;
}

/* Most rows of two classes fall in one cell, where each addition would wait for the last. So this
 * counts the rows that have a 1 in each set of a cell's three binary digits, which vectorises, and
 * gets the cells from those counts by inclusion and exclusion. */
static void count_block_of_two_classes(const cell_source *source, size_t first, size_t count,
                                       double *counts) {
    enum { CELLS = 8 };
    rx_label spare[2][RX_ROW_BLOCK];
    const rx_label *predicted = predicted_from(source->scores, first, count, spare[0]);
    const rx_label *actual = source->truth->labels + first;
    const rx_label *second = predicted_from(source->second, first, count, spare[1]);
    uint16_t rows[CELLS] = {0};
    for (size_t i = 0; i < count; i++)
#pragma GCC unroll 8
        for (size_t set = 0; set < CELLS; set++)
            rows[set] =
                (uint16_t)(rows[set] + ((set & 1 ? predicted[i] : 1) & (set & 2 ? actual[i] : 1) &
                                        (set & 4 ? second[i] : 1)));
    uint16_t cells[CELLS];
    memcpy(cells, rows, sizeof cells);
    for (size_t digit = 1; digit < CELLS; digit *= 2)
        for (size_t cell = 0; cell < CELLS; cell++)
            if (!(cell & digit))
                cells[cell] -= cells[cell | digit];
    for (size_t cell = 0; cell < (source->second ? CELLS : CELLS / 2); cell++)
        counts[cell] += cells[cell];
}

static void add_cells(const void *context, size_t first, size_t count, void *sums) {
    const cell_source source = *(const cell_source *)context;
    double *weights = sums;
    if (source.classes == 2 && !source.truth->weights && !source.group_count) {
        count_block_of_two_classes(&source, first, count, weights);
        return;
    }
    for (size_t row = first; row < first + count; row++)
        weights[cell_of(&source, row)] += rx_row_weight(source.truth, row);
}

static void push_cell(rx_arena *arena, rx_crosstab *table, size_t classes, size_t cell,
                      double weight) {
    *RX_PUSH(arena, table->cells, table->count) =
        (rx_crosstab_cell){(rx_label)(cell / classes % classes), (rx_label)(cell % classes),
                           (rx_label)(cell / classes / classes), weight};
}

rx_crosstab rx_cross_tabulate(rx_arena *arena, const rx_fold_scores *scored,
                              const rx_scores *second, size_t group_count) {
    size_t classes = scored->outcome->classes, rows = 0;
    size_t possible = classes * classes * (second ? classes : group_count ? CLUSTERS : 1);
    for (size_t fold = 0; fold < scored->fold_count; fold++)
        rows += scored->folds[fold].truth.rows;
    rx_crosstab found = {.by_group = group_count > 0};
    rx_arena *scratch = rx_arena_new(arena);

    if (possible <= 8 * rows) {
        double *weights = RX_NEW(scratch, double, possible);
        for (size_t fold = 0; fold < scored->fold_count; fold++) {
            cell_source source = source_of(scored, fold, second, group_count);
            rx_sum_blocks(scratch, source.truth->rows, add_cells, &source, weights,
                          possible * sizeof *weights);
        }
        for (size_t cell = 0; cell < possible; cell++)
            if (weights[cell] > 0)
                push_cell(arena, &found, classes, cell, weights[cell]);
    } else { /* Most cells are empty, so the rows are sorted by their cell. */
        double *negated = RX_NEW(scratch, double, rows), *next = negated;
        for (size_t fold = 0; fold < scored->fold_count; fold++) {
            cell_source source = source_of(scored, fold, second, group_count);
            for (size_t row = 0; row < source.truth->rows; row++)
                *next++ = -(double)cell_of(&source, row);
        }
        rx_truth all = rx_pooled_truth(scratch, scored);
        rx_sorted_scores order = rx_sort_series(scratch, (rx_series){&all, RX_NONE, negated, 1});
        for (rx_tie tie = {0}; rx_next_tie(&order, &tie);)
            push_cell(arena, &found, classes, (size_t)-rx_score_at(&order, tie.first),
                      tie.negatives);
    }
    rx_arena_free(scratch);
    return found;
}

rx_confusion rx_confusion_new(rx_arena *arena, size_t classes) {
    return (rx_confusion){classes, RX_NEW(arena, rx_counts, classes), 0};
}

void rx_confusion_fill(rx_confusion *confusion, const rx_crosstab *table, bool of_second) {
    rx_counts *of_class = confusion->of_class;
    memset(of_class, 0, confusion->classes * sizeof *of_class);
    double total = 0;
    for (size_t i = 0; i < table->count; i++) {
        rx_crosstab_cell cell = table->cells[i];
        size_t predicted = of_second ? cell.layer : cell.predicted;
        total += cell.weight;
        if (predicted == cell.actual) {
            of_class[predicted].tp += cell.weight;
        } else {
            of_class[predicted].fp += cell.weight;
            of_class[cell.actual].fn += cell.weight;
        }
    }
    confusion->total = total;
    for (size_t k = 0; k < confusion->classes; k++) {
        double rest = total - of_class[k].tp - of_class[k].fp - of_class[k].fn;
        if (confusion->classes == 2)
            of_class[k].tn = of_class[1 - k].tp;
        else /* fractional weights leave a trace of rounding where there is no row */
            of_class[k].tn = rest > 1e-14 * total ? rest : 0;
    }
}

rx_ratio rx_count_ratio(const rx_metric *metric, const rx_outcome *outcome,
                        const rx_confusion *confusion, size_t class_index, double beta) {
    if (outcome->kind == RX_TWO_CLASSES)
        class_index = outcome->positive;
    if (class_index != RX_NONE)
        return rx_class_ratio(metric, &confusion->of_class[class_index], beta);
    if (metric->of_counts_overall)
        return metric->of_counts_overall(confusion);
    rx_mean mean = {0};
    for (size_t k = 0; k < confusion->classes; k++) {
        const rx_counts *counts = &confusion->of_class[k];
        rx_mean_add(&mean, rx_ratio_value(rx_class_ratio(metric, counts, beta)),
                    metric->weighted_overall ? counts->tp + counts->fn : 1);
    }
    return (rx_ratio){mean.sum, mean.weight};
}
