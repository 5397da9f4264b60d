#include "support_inference.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

rx_dataset *table_of(rx_arena *arena, size_t rows, size_t columns, const double *cells) {
    rx_dataset *dataset = sample_dataset(arena, rows);
    for (size_t j = 0; j < columns; j++) {
        double *column = RX_NEW(arena, double, rows);
        for (size_t i = 0; i < rows; i++)
            column[i] = cells[i * columns + j];
        add_numbers(arena, dataset, rx_format(arena, "x%zu", j + 1), column);
    }
    dataset->outcome = (rx_outcome){.name = "y", .positive = RX_NONE};
    dataset->truth.rows = rows;
    dataset->whole_weights = true;
    return dataset;
}

void give_labels(rx_dataset *dataset, const rx_label *labels, size_t classes) {
    static const char *const NAMES[] = {"0", "1", "2", "3"};
    dataset->outcome = (rx_outcome){"y",   rx_kind_of_classes(classes), classes,
                                    NAMES, classes == 2 ? 1 : RX_NONE,  .reference = 0};
    dataset->truth.labels = labels;
}

static rx_dataset *clinic_rows(rx_arena *arena, size_t classes, bool repeated) {
    static const char *const SITES[] = {"a", "b", "c"};
    size_t rows = repeated ? 120 : 60, row = 0;
    const char **site = RX_NEW(arena, const char *, rows);
    double *age = RX_NEW(arena, double, 3 * rows), *dose = age + rows, *y = dose + rows;
    rx_label *labels = RX_NEW(arena, rx_label, rows);
    for (int i = 0; i < 60; i++)
        for (int copy = 0; copy <= (repeated ? i % 3 : 0); copy++, row++) {
            site[row] = SITES[i * 7 % 11 % 3];
            age[row] = 20 + i * 17 % 41;
            dose[row] = i * i % 13 / 4.0;
            y[row] = 0.1 * age[row] + dose[row] + (site[row] == SITES[1]) + i * 29 % 17 / 4.0;
            labels[row] = classes == 2 ? y[row] > 7.5 : (y[row] > 7) + (y[row] > 8.5);
        }
    rx_dataset *dataset = table_of(arena, rows, 0, NULL);
    add_levels(arena, dataset, "site", site);
    add_numbers(arena, dataset, "age", age);
    add_numbers(arena, dataset, "dose", dose);
    if (classes)
        give_labels(dataset, labels, classes);
    else
        dataset->truth.values = y;
    return dataset;
}

rx_dataset *clinic(rx_arena *arena, size_t classes) {
    return clinic_rows(arena, classes, false);
}

rx_dataset *clinic_with_copies(rx_arena *arena, size_t classes, bool weighted) {
    rx_dataset *dataset = clinic_rows(arena, classes, !weighted);
    double *weights = weighted ? RX_NEW(arena, double, dataset->rows) : NULL;
    for (size_t i = 0; weighted && i < dataset->rows; i++)
        weights[i] = (double)(1 + i % 3);
    dataset->truth.weights = weights;
    return dataset;
}

rx_linear_problem expanded_problem(rx_arena *arena, const rx_dataset *dataset,
                                   rx_feature_options options, bool all_levels) {
    const rx_transform *transform = learn(arena, dataset, options, all_rows(dataset), all_levels);
    return (rx_linear_problem){
        .model = "model",
        .outcome = &dataset->outcome,
        .transform = transform,
        .sample = {design_of(arena, transform, dataset, all_rows(dataset)), dataset->truth},
        .whole_weights = dataset->whole_weights};
}

rx_linear_problem whole_problem(rx_arena *arena, const rx_dataset *dataset) {
    return expanded_problem(arena, dataset, (rx_feature_options){.scale = true}, false);
}

rx_linear_fit fit_under(rx_arena *arena, const rx_model_type *type,
                        const rx_linear_problem *problem, rx_penalty penalty) {
    rx_linear_fit fit = {0};
    rx_error error;
    must(type->linear->fit(arena, problem, &penalty, 1, &fit, &error), &error);
    return fit;
}

rx_inference infer_under(rx_arena *arena, const rx_model_type *type,
                         const rx_linear_problem *problem, rx_penalty penalty,
                         rx_findings *findings) {
    rx_linear_fit fit = fit_under(arena, type, problem, penalty);
    rx_inference inference;
    rx_error error;
    must(type->linear->infer(arena, problem, &fit, 0.95, &inference, findings, &error), &error);
    return inference;
}

rx_diagnostic diagnostic_named(const rx_inference *inference, const char *test) {
    for (size_t i = 0; i < inference->diagnostic_count; i++)
        if (strcmp(inference->diagnostics[i].test, test) == 0)
            return inference->diagnostics[i];
    rx_error error;
    must(RX_FAIL(&error, "no diagnostic %s", test), &error);
    return (rx_diagnostic){0};
}

static double gap(double a, double b) {
    return isnan(a) && isnan(b) ? 0 : largest_difference(&a, &b, 1);
}

double inference_difference(const rx_inference *a, const rx_inference *b) {
    if (a->coefficient_count != b->coefficient_count || a->term_test_count != b->term_test_count ||
        a->diagnostic_count != b->diagnostic_count)
        return INFINITY;
    double worst = 0;
    for (size_t i = 0; i < a->coefficient_count; i++) {
        const rx_coefficient *x = &a->coefficients[i], *y = &b->coefficients[i];
        worst = fmax(worst, gap(x->estimate, y->estimate) + gap(x->std_error, y->std_error) +
                                gap(x->p_value, y->p_value) + gap(x->low, y->low) +
                                gap(x->odds_high, y->odds_high));
    }
    for (size_t i = 0; i < a->term_test_count; i++)
        worst = fmax(worst, gap(a->term_tests[i].statistic, b->term_tests[i].statistic) +
                                gap(a->term_tests[i].p_value, b->term_tests[i].p_value));
    for (size_t i = 0; i < a->diagnostic_count; i++)
        worst = fmax(worst, gap(a->diagnostics[i].statistic, b->diagnostics[i].statistic));
    return worst;
}
