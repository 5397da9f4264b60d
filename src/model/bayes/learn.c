/* Sums up the training rows for naive Bayes: each class's weight, its mean and variance of each
 * numeric column, and its counts of each level and word. */
#include "base/system/memory.h"
#include "model/bayes/bayes.h"
#include "numeric/parallel_sum.h"

#include <math.h>
#include <string.h>

/* Each variance gets this share of the whole column's, so that none is 0. */
static const double VARIANCE_FLOOR = 1e-9;

typedef struct {
    rx_arena *arena;
    rx_rows rows;
    rx_truth truth; /* its weights include those of the classes */
    rx_bayes *model;
} training;

typedef struct {
    double weight, first, sum, squares;
} class_sums;

/* Values are summed relative to the class's first, so that a constant has its exact mean. */
static void sum_classes(const training *t, const rx_column *column, class_sums *sums,
                        double *means) {
    for (size_t i = 0; i < t->rows.count; i++) {
        double value = rx_number_at(column, rx_row_at(t->rows, i));
        class_sums *own = &sums[t->truth.labels[i]];
        if (isnan(value))
            continue;
        own->first = own->weight > 0 ? own->first : value;
        own->weight += rx_row_weight(&t->truth, i);
        own->sum += rx_row_weight(&t->truth, i) * (value - own->first);
    }
    for (size_t k = 0; k < t->model->classes; k++)
        means[k] = sums[k].weight > 0 ? sums[k].first + sums[k].sum / sums[k].weight : 0;
    for (size_t i = 0; i < t->rows.count; i++) {
        double deviation = rx_number_at(column, rx_row_at(t->rows, i)) - means[t->truth.labels[i]];
        if (!isnan(deviation))
            sums[t->truth.labels[i]].squares += rx_row_weight(&t->truth, i) * deviation * deviation;
    }
}

/* A class that has no value in the column gets the distribution of all classes together. */
static void learn_numbers(const training *t, const rx_column *column, rx_bayes_column *learned) {
    size_t classes = t->model->classes;
    class_sums *sums = RX_NEW(t->arena, class_sums, classes);
    double *means = learned->means = RX_NEW(t->arena, double, classes);
    learned->variances = RX_NEW(t->arena, double, classes);
    sum_classes(t, column, sums, means);
    double weight = 0, mean = 0, variance = 0;
    for (size_t k = 0; k < classes; k++)
        if (sums[k].weight > 0) {
            weight += sums[k].weight;
            mean += (means[k] - mean) * (sums[k].weight / weight);
        }
    for (size_t k = 0; k < classes; k++)
        if (sums[k].weight > 0)
            variance +=
                (sums[k].squares + sums[k].weight * (means[k] - mean) * (means[k] - mean)) / weight;
    for (size_t k = 0; k < classes; k++) {
        bool has_values = sums[k].weight > 0;
        means[k] = has_values ? means[k] : mean;
        if (VARIANCE_FLOOR * variance != 0)
            learned->variances[k] = (has_values ? sums[k].squares / sums[k].weight : variance) +
                                    VARIANCE_FLOOR * variance;
    }
    rx_release(sums);
}

/* How many levels or words the column has in all its rows. */
static size_t possible_values(const rx_feature_input *input) {
    return input->bags ? input->bags->word_count : input->column->level_count;
}

/* Keeps only the levels or words that occur in the training rows. */
static void learn_counts(const training *t, rx_feature_input *input, rx_bayes_column *learned) {
    const rx_bags *bags = input->bags;
    size_t classes = t->model->classes, possible = possible_values(input);
    double *counts = learned->counts = RX_NEW(t->arena, double, (possible * classes));
    for (size_t i = 0; i < t->rows.count; i++) {
        int32_t code = input->column->codes[rx_row_at(t->rows, i)];
        double weight = rx_row_weight(&t->truth, i), *own = counts + t->truth.labels[i];
        if (code == RX_MISSING_LEVEL)
            continue;
        if (!bags)
            own[(size_t)code * classes] += weight;
        else
            for (size_t at = bags->starts[code]; at < bags->starts[code + 1]; at++)
                own[bags->items[at].word * classes] += weight * bags->items[at].count;
    }
    const char **names = RX_NEW(t->arena, const char *, possible);
    input->names = names;
    input->positions = RX_NEW(t->arena, size_t, possible);
    for (size_t value = 0; value < possible; value++) {
        bool occurs = false;
        for (size_t k = 0; k < classes; k++)
            occurs |= counts[value * classes + k] > 0;
        input->positions[value] = occurs ? input->count : RX_NONE;
        if (!occurs)
            continue;
        memmove(counts + input->count * classes, counts + value * classes,
                classes * sizeof *counts);
        names[input->count++] = bags ? bags->words[value] : input->column->levels[value];
    }
}

static void learn_column(void *context, size_t column, size_t worker) {
    (void)worker;
    const training *t = context;
    rx_feature_input *input = &t->model->inputs.inputs[column];
    if (input->kind == RX_COLUMN_NUMBER)
        learn_numbers(t, input->column, &t->model->columns[column]);
    else
        learn_counts(t, input, &t->model->columns[column]);
}

rx_status rx_bayes_learn(rx_arena *arena, const rx_problem *problem, rx_bayes *model,
                         rx_error *error) {
    const rx_dataset *dataset = problem->dataset;
    size_t count = problem->plan->input_count, classes = dataset->outcome.classes;
    rx_feature_input *inputs = rx_copy(arena, problem->plan->inputs, count, sizeof *inputs);
    double cells = 0;
    for (size_t c = 0; c < count; c++)
        cells += (double)possible_values(&inputs[c]) * (double)classes;
    RX_TRY(rx_require_memory(2 * cells * sizeof(double), "the counts of naive Bayes", error));

    rx_arena *scratch = rx_arena_new(arena);
    training t = {arena, problem->rows, rx_dataset_truth(scratch, dataset, problem->rows), model};
    rx_weigh_classes(scratch, problem, &t.truth);
    *model = (rx_bayes){.inputs = {.dataset = dataset, .inputs = inputs, .input_count = count},
                        .columns = RX_NEW(arena, rx_bayes_column, count),
                        .classes = classes,
                        .class_weights = rx_class_totals(arena, &t.truth, classes)};
    rx_parallel_for_if_large((double)(problem->rows.count * count), count, learn_column, &t);
    rx_arena_free(scratch);
    for (size_t c = 0; c < count; c++)
        for (size_t k = 0; inputs[c].kind == RX_COLUMN_NUMBER && k < classes; k++)
            if (!isfinite(model->columns[c].variances[k]))
                return RX_INVALID_AT(error, ((rx_place){.file = dataset->sources[0].path}),
                                     "the variance of \"%s\" is too large to compute with; give "
                                     "the column in larger units",
                                     inputs[c].name);
    return RX_OK;
}
