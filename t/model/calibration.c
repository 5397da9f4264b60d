/* Expected values: scikit-learn's sigmoid calibration and IsotonicRegression. */
#include "model/calibration.h"

#include "tap.h"

static const double RAW[] = {-2, -1.5, -1, -1, -0.5, 0, 0.5, 1, 1.5, 3};
static const rx_label LABELS[] = {0, 0, 1, 0, 0, 1, 0, 1, 1, 1};
static const rx_outcome OUTCOME = {.kind = RX_TWO_CLASSES, .classes = 2, .positive = 1};

static rx_calibration fit(rx_arena *arena, rx_calibrate method, rx_truth truth, const double *raw) {
    return rx_calibration_fit(arena, method, &OUTCOME, &truth,
                              &(rx_scores){.rows = truth.rows, .width = 1, .raw = raw});
}

void run_tests(rx_arena *arena) {
    rx_truth truth = {RX_COUNT(RAW), .labels = LABELS};
    rx_calibration platt = fit(arena, RX_CALIBRATE_PLATT, truth, RAW);
    is_near(platt.maps->slope, 0.74426163, 1e-5, "Platt's slope");
    is_near(platt.maps->intercept, 0.04532370, 1e-5, "Platt's intercept");

    const double probes[] = {-9, -1.25, -0.7, -0.25, 0.75, 9};
    const double wanted[] = {0, 1.0 / 6, 1.0 / 3, 5.0 / 12, 0.75, 1};
    rx_calibration isotonic = fit(arena, RX_CALIBRATE_ISOTONIC, truth, RAW);
    rx_scores scores = {.rows = RX_COUNT(probes), .width = 1, .raw = probes};
    rx_calibration_apply(arena, &isotonic, &scores);
    for (size_t i = 0; i < RX_COUNT(probes); i++)
        is_near(scores.probability[i], wanted[i], 1e-12, "isotonic at %g", probes[i]);
    ok(scores.raw == probes, "the raw scores still rank");

    rx_calibration weighted = fit(
        arena, RX_CALIBRATE_PLATT,
        (rx_truth){3, (rx_label[]){0, 1, 0}, .weights = (double[]){1, 2, 1}}, (double[]){0, 2, 1});
    rx_calibration copied =
        fit(arena, RX_CALIBRATE_PLATT, (rx_truth){4, .labels = (rx_label[]){0, 1, 1, 0}},
            (double[]){0, 2, 2, 1});
    is_near(weighted.maps->slope, copied.maps->slope, 1e-9, "a weight counts as copies");
}
