/* The log-likelihoods of cells under naive Bayes, up to constants that all classes share. */
#include "model/bayes/bayes.h"
#include "model/glm/family.h"

#include <math.h>

/* A class that the training rows lack has the distributions of the largest class and a minute
 * prior, so that no cell can make it probable. */
static void set_priors(rx_arena *arena, rx_bayes_scorer *scorer) {
    const double *weights = scorer->model->class_weights;
    size_t classes = scorer->model->classes, largest = 0;
    for (size_t k = 0; k < classes; k++)
        largest = weights[k] > weights[largest] ? k : largest;
    scorer->stand_ins = RX_NEW(arena, size_t, classes);
    scorer->log_priors = RX_NEW(arena, double, classes);
    for (size_t k = 0; k < classes; k++) {
        scorer->stand_ins[k] = weights[k] > 0 ? k : largest;
        scorer->log_priors[k] =
            weights[k] > 0 ? log(weights[k] / weights[largest]) : RX_ABSENT_MARGIN;
    }
}

static double *logs_of_column(rx_arena *arena, const rx_bayes *model, size_t column) {
    const rx_bayes_column *learned = &model->columns[column];
    size_t classes = model->classes, values = model->inputs.inputs[column].count;
    double *logs = RX_NEW(arena, double, (learned->means ? 1 : values) * classes);
    for (size_t k = 0; k < classes; k++) {
        if (learned->means) {
            logs[k] = learned->variances[k] > 0 ? -log(learned->variances[k]) / 2 : 0;
            continue;
        }
        double total = model->smoothing * (double)values;
        for (size_t at = k; at < values * classes; at += classes)
            total += learned->counts[at];
        double log_total = log(total);
        for (size_t at = k; at < values * classes; at += classes)
            logs[at] = log(learned->counts[at] + model->smoothing) - log_total;
    }
    return logs;
}

rx_status rx_bayes_scorer_make(rx_arena *arena, const rx_bayes *model, const rx_dataset *dataset,
                               rx_rows rows, rx_bayes_scorer *scorer, rx_error *error) {
    size_t count = model->inputs.input_count;
    *scorer = (rx_bayes_scorer){model, .logs = RX_NEW(arena, double *, count)};
    set_priors(arena, scorer);
    for (size_t c = 0; c < count; c++)
        scorer->logs[c] = logs_of_column(arena, model, c);
    return rx_bind(arena, &model->inputs, dataset, rows, &scorer->binding, error);
}

static void add_numbers(const rx_bayes_scorer *scorer, size_t column, size_t of_class, rx_rows rows,
                        double *sums) {
    const rx_bayes_column *learned = &scorer->model->columns[column];
    if (learned->variances[of_class] == 0)
        return;
    double mean = learned->means[of_class], precision = 1 / sqrt(learned->variances[of_class]);
    double peak = scorer->logs[column][of_class];
    for (size_t i = 0; i < rows.count; i++) {
        double cell = rx_number_at(scorer->binding.columns[column], rx_row_at(rows, i));
        double z = (cell - mean) * precision;
        sums[i] += isnan(cell) ? 0 : peak - z * z / 2;
    }
}

static double log_of_value(const rx_bayes_scorer *scorer, size_t column, size_t of_class,
                           size_t value) {
    size_t position = scorer->binding.positions[column][value];
    return position == RX_NONE ? 0
                               : scorer->logs[column][position * scorer->model->classes + of_class];
}

static void add_counted(const rx_bayes_scorer *scorer, size_t column, size_t of_class, rx_rows rows,
                        double *sums) {
    const rx_bags *bags = scorer->binding.bags[column];
    for (size_t i = 0; i < rows.count; i++) {
        int32_t code = scorer->binding.columns[column]->codes[rx_row_at(rows, i)];
        if (code == RX_MISSING_LEVEL)
            continue;
        if (!bags)
            sums[i] += log_of_value(scorer, column, of_class, (size_t)code);
        else
            for (size_t at = bags->starts[code]; at < bags->starts[code + 1]; at++)
                sums[i] += bags->items[at].count *
                           log_of_value(scorer, column, of_class, bags->items[at].word);
    }
}

void rx_bayes_add_column(const rx_bayes_scorer *scorer, size_t column, rx_rows rows, double *sums,
                         size_t stride) {
    for (size_t k = 0; k < scorer->model->classes; k++)
        (scorer->model->columns[column].means ? add_numbers : add_counted)(
            scorer, column, scorer->stand_ins[k], rows, sums + k * stride);
}
