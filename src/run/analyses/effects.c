/* The analysis `effects`: turns the curves of effect_curves.c into a table, the data of a figure
 * and sentences for the page. */
#include "run/analyses/effect_curves.h"
#include "run/analyses/figure_data.h"

#include "base/format.h"
#include "base/parallel.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>
#include <string.h>

enum { NAMED_COLUMNS = 3 };

static const char *const why_no_limits[] = {
    [RX_EFFECT_NO_INFERENCE] = "they need a converged fit whose coefficients have Wald intervals",
    [RX_EFFECT_CALIBRATED] = "they would leave out the uncertainty of the calibration",
    [RX_EFFECT_SEPARATE_FITS] =
        "each class has a fit of its own, and those have no joint covariance",
    [RX_EFFECT_TOO_LARGE] = "they would take too long for so many coefficients and classes"};

/* ---- The table and the figure's data ---- */

static rx_effect_curve read_curve(rx_arena *arena, const rx_dataset *dataset, const double **next) {
    const double *at = *next;
    size_t count = (size_t)at[1], width = rx_score_columns(&dataset->outcome);
    rx_effect_curve curve = {&dataset->columns[(size_t)at[0]], count, RX_NEW(arena, double, count),
                             RX_NEW(arena, rx_band_point, (count * width))};
    at += 2;
    for (size_t i = 0; i < count; i++) {
        double value = *at++;
        curve.shares[i] = *at++;
        for (size_t k = 0; k < width; k++, at += 3)
            curve.points[k * count + i] = (rx_band_point){value, at[0], at[1], at[2]};
    }
    *next = at;
    return curve;
}

static const char *level_at(const rx_effect_curve *curve, rx_band_point point) {
    return curve->column->levels ? curve->column->levels[(size_t)point.x] : NULL;
}

static void add_rows(const rx_gathering *gathering, size_t model, const rx_effect_curve *curve) {
    static const char *const columns[] = {"model",     "class", "column", "value",
                                          "predicted", "low",   "high",   NULL};
    const rx_outcome *outcome = &gathering->results->dataset->outcome;
    size_t width = rx_score_columns(outcome);
    for (size_t at = 0; at < width * curve->count; at++) {
        rx_band_point point = curve->points[at];
        rx_add_result_row(
            gathering->arena, gathering->out, "effects", columns,
            (rx_result_cell[]){{.text = gathering->results->models[model].spec->name},
                               {.text = width > 1 ? outcome->labels[at / curve->count] : ""},
                               {.text = curve->column->name},
                               {level_at(curve, point), point.x},
                               {.number = point.y},
                               {.number = point.low},
                               {.number = point.high}});
    }
}

/* The variance of a curve over the rows, added up over the classes. Unlike its range, this is not
 * swayed by a value that few rows have. */
static double strength_of(const rx_effect_curve *curve, size_t width) {
    double strength = 0, total = 0;
    for (size_t i = 0; i < curve->count; i++)
        total += curve->shares[i];
    for (size_t k = 0; k < width; k++) {
        const rx_band_point *points = curve->points + k * curve->count;
        double mean = 0;
        for (size_t i = 0; i < curve->count; i++)
            mean += curve->shares[i] / total * points[i].y;
        for (size_t i = 0; i < curve->count; i++)
            strength += curve->shares[i] / total * pow(points[i].y - mean, 2);
    }
    return isfinite(strength) ? strength : 0;
}

static void put_strongest_first(rx_arena *scratch, rx_effects *effects) {
    double *strengths = RX_NEW(scratch, double, effects->count);
    size_t *order = RX_NEW(scratch, size_t, effects->count);
    const rx_effect_curve *curves =
        rx_copy(scratch, effects->curves, effects->count, sizeof *curves);
    for (size_t c = 0; c < effects->count; c++)
        strengths[c] = -strength_of(&curves[c], effects->width);
    gsl_sort_index(order, strengths, 1, effects->count);
    for (size_t c = 0; c < effects->count; c++)
        effects->curves[c] = curves[order[c]];
}

static const char *quantity_of(rx_arena *arena, const rx_outcome *outcome, bool is_probability) {
    if (outcome->kind == RX_REGRESSION)
        return rx_format(arena, "prediction of %s", outcome->name);
    const char *what = is_probability ? "probability" : "score";
    if (outcome->kind == RX_MANY_CLASSES)
        return rx_format(arena, "%s of each class", what);
    return rx_format(arena, "%s of %s = %s", what, outcome->name,
                     outcome->labels[outcome->positive]);
}

static rx_status gather_model(const rx_gathering *gathering, size_t model, rx_error *error) {
    (void)error;
    rx_arena *arena = gathering->arena;
    const rx_dataset *dataset = gathering->results->dataset;
    rx_numbers numbers = gathering->steps[model].final_fit;
    rx_effects *effects = RX_NEW(arena, rx_effects, 1);
    effects->rows = (size_t)numbers.values[RX_EFFECT_AT_ROWS];
    effects->width = rx_score_columns(&dataset->outcome);
    effects->are_probabilities = numbers.values[RX_EFFECT_AT_PROBABILITIES] != 0;
    effects->quantity = quantity_of(arena, &dataset->outcome, effects->are_probabilities);
    for (const double *at = numbers.values + RX_EFFECT_AT_COLUMNS;
         at < numbers.values + numbers.count;) {
        rx_effect_curve curve = read_curve(arena, dataset, &at);
        add_rows(gathering, model, &curve);
        if (curve.count > 1)
            *RX_PUSH(arena, effects->curves, effects->count) = curve;
        else
            *RX_PUSH(arena, effects->left_out, effects->left_out_count) = curve.column;
    }
    if (effects->count)
        put_strongest_first(gathering->scratch, effects);
    gathering->out->figure_data[model] = effects;
    return RX_OK;
}

/* ---- The page ---- */

/* "39% at "basic"" */
static const char *point_in_words(rx_arena *arena, const rx_effects *effects,
                                  const rx_effect_curve *curve, rx_band_point point) {
    const char *level = level_at(curve, point);
    return rx_format(
        arena, level ? "%s at \"%s\"" : "%s at %s",
        (effects->are_probabilities ? rx_format_percent : rx_format_rounded)(arena, point.y),
        level                       ? level
        : point.x == floor(point.x) ? rx_format(arena, "%.15g", point.x)
                                    : rx_format_rounded(arena, point.x));
}

/* A curve's lowest and highest point, for the class in which they lie farthest apart. A level with
 * under a tenth of an even share of the rows is too uncertain to be named. */
static const char *curve_in_words(rx_arena *arena, const rx_outcome *outcome,
                                  const rx_effects *effects, const rx_effect_curve *curve) {
    size_t common = gsl_stats_max_index(curve->shares, 1, curve->count), widest = 0;
    double least_share = curve->column->levels && curve->count > 2 ? 0.1 / (double)curve->count : 0;
    rx_band_point ends[2] = {curve->points[common], curve->points[common]};
    for (size_t k = 0; k < effects->width; k++) {
        const rx_band_point *points = curve->points + k * curve->count;
        rx_band_point low = points[common], high = low;
        for (size_t i = 0; i < curve->count; i++)
            if (curve->shares[i] >= least_share) {
                low = points[i].y < low.y ? points[i] : low;
                high = points[i].y > high.y ? points[i] : high;
            }
        if (high.y - low.y > ends[1].y - ends[0].y) {
            ends[0] = low;
            ends[1] = high;
            widest = k;
        }
    }
    if (!(ends[0].y < ends[1].y))
        return NULL;
    bool falls = !curve->column->levels && ends[1].x < ends[0].x;
    return rx_format(arena, "\"%s\" (%sfrom %s to %s)", curve->column->name,
                     effects->width > 1 ? rx_format(arena, "class %s, ", outcome->labels[widest])
                                        : "",
                     point_in_words(arena, effects, curve, ends[falls]),
                     point_in_words(arena, effects, curve, ends[!falls]));
}

static bool has_dropped_term(const rx_inference *inference) {
    for (size_t i = 0; i < inference->coefficient_count; i++)
        if (isnan(inference->coefficients[i].estimate))
            return true;
    return false;
}

static void describe(const rx_gathering *gathering, size_t model) {
    rx_arena *arena = gathering->arena;
    const rx_effects *effects = gathering->out->figure_data[model];
    const char *name = gathering->results->models[model].spec->name, *named[NAMED_COLUMNS];
    size_t count = 0;
    for (size_t c = 0; c < rx_min(effects->count, NAMED_COLUMNS); c++) {
        named[count] = curve_in_words(arena, &gathering->results->dataset->outcome, effects,
                                      &effects->curves[c]);
        count += named[count] != NULL;
    }
    if (count)
        rx_analysis_say(gathering, "In '%s', the mean %s moves most with %s.", name,
                        effects->quantity, rx_format_list(arena, named, count));
    else
        rx_analysis_say(gathering, "No column moves the predictions of '%s'.", name);
    rx_analysis_say(gathering,
                    "Each number is the mean over %s rows with that one column set and the others "
                    "left as they are. It describes the model, and is no proof that changing the "
                    "column would change the outcome. Where columns go together, it includes "
                    "combinations that no row has.",
                    rx_format_count(arena, (double)effects->rows));
    if (has_dropped_term(&gathering->results->models[model].inference))
        rx_analysis_say(
            gathering,
            "This fit dropped terms that are constant or follow from others. Where "
            "columns repeat each other, the earlier one's curve has their whole effect.");
}

static const char *why_no_curve(const rx_column *column, rx_wanted_columns of_model) {
    rx_column_kind wanted = column->kind;
    for (size_t i = 0; i < of_model.count; i++)
        if (strcmp(of_model.items[i].name, column->name) == 0)
            wanted = of_model.items[i].kind;
    if (wanted != column->kind && wanted != RX_COLUMN_TEXT)
        return "of another kind here than when the saved model was trained";
    if (wanted == RX_COLUMN_TEXT)
        return "free text";
    if (column->kind == RX_COLUMN_SPARSE)
        return "sparse input";
    return column->level_count > RX_EFFECT_MOST_LEVELS ? "over 1,000 levels"
                                                       : "one value in nearly all rows";
}

static void note_left_out(const rx_gathering *gathering) {
    const rx_results *results = gathering->results;
    bool *noted = RX_NEW(gathering->scratch, bool, results->dataset->column_count);
    const char **items = NULL;
    size_t count = 0;
    for (size_t model = 0; model < results->model_count; model++) {
        const rx_effects *effects = gathering->out->figure_data[model];
        for (size_t c = 0; effects && c < effects->left_out_count; c++) {
            const rx_column *column = effects->left_out[c];
            if (!noted[column - results->dataset->columns])
                *RX_PUSH(gathering->scratch, items, count) = rx_format(
                    gathering->scratch, "\"%s\" (%s)", column->name,
                    why_no_curve(column, rx_predictor_columns(gathering->scratch,
                                                              results->models[model].predictor)));
            noted[column - results->dataset->columns] = true;
        }
    }
    if (count)
        rx_analysis_say(gathering, "There is no curve for %s.",
                        rx_format_list(gathering->scratch, items, count));
}

static void note_no_limits(const rx_gathering *gathering, rx_effect_limits why) {
    const char **names = NULL;
    size_t count = 0;
    for (size_t model = 0; model < gathering->results->model_count; model++) {
        const rx_effects *effects = gathering->out->figure_data[model];
        if (effects && effects->count &&
            gathering->steps[model].final_fit.values[RX_EFFECT_AT_LIMITS] == why)
            *RX_PUSH(gathering->scratch, names, count) =
                rx_format(gathering->scratch, "'%s'", gathering->results->models[model].spec->name);
    }
    if (count)
        rx_analysis_say(gathering, "The curves of %s have no intervals: %s.",
                        rx_format_list(gathering->scratch, names, count), why_no_limits[why]);
}

/* The page describes one model: the one that ranks first, or else the first that has curves. */
static void gather(const rx_gathering *gathering) {
    size_t described = RX_NONE;
    for (size_t model = 0; model < gathering->results->model_count; model++) {
        const rx_effects *effects = gathering->out->figure_data[model];
        if (effects && effects->count &&
            (described == RX_NONE || model == gathering->results->verdict.best))
            described = model;
    }
    if (described != RX_NONE) {
        describe(gathering, described);
        gathering->out->method.text = "Effect curves showed the partial dependence of the final "
                                      "fit's predictions on each predictor";
    }
    note_left_out(gathering);
    for (rx_effect_limits why = RX_EFFECT_NO_INFERENCE; why <= RX_EFFECT_TOO_LARGE; why++)
        note_no_limits(gathering, why);
}

static bool applies(const rx_plan *plan, size_t model, const char **why_not) {
    const rx_model_type *type = plan->experiment->models[model].type;
    if (rx_model_can(type, RX_TAKES_COLUMNS))
        *why_not = "its scores are given, not computed from features";
    return rx_reads_features(type);
}

const rx_analysis rx_effects_analysis = {.name = "effects",
                                         .title = "Effects",
                                         .asked_for_by = RX_WANTS_EFFECTS,
                                         .applies = applies,
                                         .in_final_fit = rx_compute_effect_curves,
                                         .gather_model = gather_model,
                                         .gather = gather};
