/* The analysis `effects`: the final fit's mean prediction over the rows with one column set to each
 * of some values, known as partial dependence or predictive margins. Its limits come by the delta
 * method. The final fit's task computes the curves, as only it has the covariance. */
#include "run/analyses/effect_grid.h"
#include "run/analyses/sampling.h"

#include "base/parallel.h"
#include "model/what_if.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>
#include <string.h>

enum { MOST_ROWS = 10000, FEWEST_ROWS = 500, MOST_LEVELS = 1000, NAMED_COLUMNS = 3 };

/* A model with many columns or classes averages over fewer rows, so as to compute about this many
 * scores. */
static const double MOST_SCORES = 1e8;

typedef enum { HAS_LIMITS, NO_INFERENCE, CALIBRATED, SEPARATE_FITS, TOO_LARGE } limits_state;

static const char *const why_no_limits[] = {
    [NO_INFERENCE] = "they need a converged fit whose coefficients have Wald intervals",
    [CALIBRATED] = "they would leave out the uncertainty of the calibration",
    [SEPARATE_FITS] = "each class has a fit of its own, and those have no joint covariance",
    [TOO_LARGE] = "they would take too long for so many coefficients and classes"};

/* The step's numbers start with these. Each column then has its position in the dataset and its
 * count of values, and each value has itself, its share, and for each class a mean with limits. */
enum { AT_ROWS, AT_LIMITS, AT_PROBABILITIES, AT_COLUMNS };

/* ---- In the final fit's task ---- */

typedef struct {
    rx_arena *arena;
    const rx_predictor *predictor;
    size_t width; /* of the scores */
    rx_what_if *what_if;
    rx_rows rows;
    double *weights;                 /* of the rows; they add up to 1 */
    const rx_covariance *covariance; /* NULL without limits */
    double quantile;
    double *numbers;
    size_t count;
} curve_maker;

static void put(curve_maker *self, double number) {
    *RX_PUSH(self->arena, self->numbers, self->count) = number;
}

static bool is_plain(const rx_column *column) {
    return column->kind == RX_COLUMN_NUMBER || column->kind == RX_COLUMN_LEVELS;
}

static limits_state limits_of(const rx_step_input *input) {
    size_t covariances = input->result->inference.covariance_count;
    if (!covariances || !input->predictor->type->gradient || !input->result->training.converged)
        return NO_INFERENCE;
    if (input->predictor->calibration.method != RX_CALIBRATE_NONE)
        return CALIBRATED;
    return covariances > 1 ? SEPARATE_FITS : HAS_LIMITS;
}

/* How many rows the curves can afford at `points` values. A gradient costs two scorings for each
 * class, and about a tenth of a score for each coefficient. */
static size_t rows_to_average(const rx_step_input *input, size_t points, limits_state *limits) {
    double width = (double)rx_score_columns(&input->predictor->outcome);
    double rows = MOST_SCORES / ((double)points * width);
    if (*limits == HAS_LIMITS) {
        double order = (double)input->result->inference.covariances->information.order;
        double fewer = rows / (2 * width + 2 + order / 10);
        if (fewer >= fmin(FEWEST_ROWS, (double)input->plan->dataset->own_rows))
            rows = fewer;
        else
            *limits = TOO_LARGE;
    }
    return (size_t)fmin(fmax(rows, FEWEST_ROWS), MOST_ROWS);
}

/* A dataset of `rows` alone, whose cells lie side by side and so are fast to read many times. Only
 * the `chosen` columns, which are numbers or levels, may be read. */
static const rx_dataset *compact_copy(rx_arena *arena, const rx_dataset *from, rx_rows rows,
                                      const size_t *chosen, size_t count) {
    rx_dataset *copy = rx_copy(arena, from, 1, sizeof *from);
    copy->rows = copy->own_rows = rows.count;
    copy->truth = rx_dataset_truth(arena, from, rows);
    copy->columns = rx_copy(arena, from->columns, from->column_count, sizeof(rx_column));
    for (size_t c = 0; c < count; c++) {
        rx_column *column = &copy->columns[chosen[c]];
        if (column->kind == RX_COLUMN_LEVELS) {
            int32_t *codes = RX_NEW(arena, int32_t, rows.count);
            for (size_t i = 0; i < rows.count; i++)
                codes[i] = column->codes[rx_row_at(rows, i)];
            column->codes = codes;
            continue;
        }
        double *numbers = RX_NEW(arena, double, rows.count);
        for (size_t i = 0; i < rows.count; i++)
            numbers[i] = rx_number_at(column, rx_row_at(rows, i));
        column->numbers = numbers;
        column->bytes = NULL;
        column->fixed = NULL;
    }
    return copy;
}

/* A probability's limits are set on the log-odds, which keeps them between 0 and 1. */
static void put_limits(curve_maker *self, double mean, double std_error, bool is_probability) {
    double reach = self->quantile * std_error;
    for (int side = -1; side <= 1; side += 2)
        put(self, is_probability
                      ? mean / (mean + (1 - mean) * exp(-side * reach / (mean * (1 - mean))))
                      : mean + side * reach);
}

static rx_status put_means(curve_maker *self, const rx_column *column, double value,
                           rx_error *error) {
    rx_replacement with = {.number = value};
    if (column->kind == RX_COLUMN_LEVELS)
        with.level = (int32_t)value;
    rx_arena *scratch = rx_arena_new(self->arena);
    const double *errors = NULL;
    if (self->covariance) {
        double *gradients =
            RX_NEW(scratch, double, (self->width * self->covariance->information.order));
        RX_TRY(rx_what_if_gradient(self->what_if, column, with, self->weights, gradients, error));
        errors = rx_contrast_errors(scratch, self->covariance, gradients, self->width);
    }
    rx_scores scores;
    RX_TRY(rx_what_if_scores(self->what_if, column, with, &scores, error));
    bool is_probability = scores.probability != NULL;
    self->numbers[AT_PROBABILITIES] = is_probability;
    const double *values = is_probability ? scores.probability : scores.raw;
    for (size_t k = 0; k < self->width; k++) {
        double mean = 0;
        for (size_t i = 0; i < self->rows.count; i++)
            mean += self->weights[i] * values[rx_scores_at(&scores, k, i)];
        put(self, is_probability ? mean : rx_shown_score(&scores, mean));
        put_limits(self, mean, errors ? errors[k] : NAN, is_probability);
    }
    rx_arena_free(scratch);
    return RX_OK;
}

static double *weight_shares(rx_arena *arena, const rx_truth *truth, rx_rows rows) {
    double *shares = RX_NEW(arena, double, rows.count), total = 0;
    for (size_t i = 0; i < rows.count; i++)
        total += shares[i] = rx_row_weight(truth, rx_row_at(rows, i));
    for (size_t i = 0; i < rows.count; i++)
        shares[i] /= total;
    return shares;
}

static rx_status in_final_fit(const rx_step_input *input, rx_numbers *numbers, rx_error *error) {
    rx_arena *arena = input->arena;
    const rx_dataset *dataset = input->plan->dataset;
    rx_wanted_columns wanted = rx_predictor_columns(arena, input->predictor);
    size_t *positions = RX_NEW(arena, size_t, wanted.count), points = 1;
    rx_effect_grid *grids = RX_NEW(arena, rx_effect_grid, wanted.count);
    rx_rows sample = rx_sample_rows(arena, dataset, MOST_ROWS, false);
    bool all_plain = true;
    for (size_t c = 0; c < wanted.count; c++) {
        const rx_column *column;
        RX_TRY(rx_dataset_column(dataset, (rx_name){.text = wanted.items[c].name}, &column, error));
        positions[c] = (size_t)(column - dataset->columns);
        all_plain &= is_plain(column);
        /* A saved model may take for levels what is read as numbers here, or the reverse. */
        if (is_plain(column) && column->level_count <= MOST_LEVELS &&
            column->kind == wanted.items[c].kind)
            grids[c] = rx_effect_grid_of(arena, dataset, column, sample);
        points += grids[c].count;
    }

    limits_state limits = limits_of(input);
    curve_maker self = {
        arena, input->predictor, rx_score_columns(&dataset->outcome),
        .rows = rx_sample_rows(arena, dataset, rows_to_average(input, points, &limits), false)};
    self.weights = weight_shares(arena, &dataset->truth, self.rows);
    if (self.rows.index && all_plain) {
        dataset = compact_copy(arena, dataset, self.rows, positions, wanted.count);
        self.rows = (rx_rows){.count = dataset->rows};
    }
    RX_TRY(rx_what_if_make(arena, self.predictor, dataset, self.rows, &self.what_if, error));
    if (limits == HAS_LIMITS) {
        self.covariance = input->result->inference.covariances;
        double tail = (1 - input->plan->experiment->report.confidence) / 2;
        double df = self.covariance->df;
        self.quantile = isinf(df) ? gsl_cdf_ugaussian_Qinv(tail) : gsl_cdf_tdist_Qinv(tail, df);
    }
    while (self.count < AT_COLUMNS)
        put(&self, 0);
    self.numbers[AT_ROWS] = (double)self.rows.count;
    self.numbers[AT_LIMITS] = limits;
    for (size_t c = 0; c < wanted.count; c++) {
        put(&self, (double)positions[c]);
        put(&self, (double)grids[c].count);
        for (size_t i = 0; i < grids[c].count; i++) {
            put(&self, grids[c].values[i]);
            put(&self, grids[c].shares[i]);
            RX_TRY(put_means(&self, &dataset->columns[positions[c]], grids[c].values[i], error));
        }
    }
    *numbers = (rx_numbers){self.numbers, self.count};
    return RX_OK;
}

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
    effects->rows = (size_t)numbers.values[AT_ROWS];
    effects->width = rx_score_columns(&dataset->outcome);
    effects->are_probabilities = numbers.values[AT_PROBABILITIES] != 0;
    effects->quantity = quantity_of(arena, &dataset->outcome, effects->are_probabilities);
    for (const double *at = numbers.values + AT_COLUMNS; at < numbers.values + numbers.count;) {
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

static void say(const rx_gathering *gathering, const char *sentence) {
    rx_analysis_result *out = gathering->out;
    *RX_PUSH(gathering->arena, out->sentences, out->sentence_count) = sentence;
}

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
    say(gathering, count ? rx_format(arena, "In '%s', the mean %s moves most with %s.", name,
                                     effects->quantity, rx_format_list(arena, named, count))
                         : rx_format(arena, "No column moves the predictions of '%s'.", name));
    say(gathering,
        rx_format(arena,
                  "Each number is the mean over %s rows with that one column set and the others "
                  "left as they are. It describes the model, and is no proof that changing the "
                  "column would change the outcome. Where columns go together, it includes "
                  "combinations that no row has.",
                  rx_format_count(arena, (double)effects->rows)));
    if (has_dropped_term(&gathering->results->models[model].inference))
        say(gathering,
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
    return column->level_count > MOST_LEVELS ? "over 1,000 levels" : "one value in nearly all rows";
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
        say(gathering, rx_format(gathering->arena, "There is no curve for %s.",
                                 rx_format_list(gathering->scratch, items, count)));
}

static void note_no_limits(const rx_gathering *gathering, limits_state why) {
    const char **names = NULL;
    size_t count = 0;
    for (size_t model = 0; model < gathering->results->model_count; model++) {
        const rx_effects *effects = gathering->out->figure_data[model];
        if (effects && effects->count && gathering->steps[model].final_fit.values[AT_LIMITS] == why)
            *RX_PUSH(gathering->scratch, names, count) =
                rx_format(gathering->scratch, "'%s'", gathering->results->models[model].spec->name);
    }
    if (count)
        say(gathering,
            rx_format(gathering->arena, "The curves of %s have no intervals: %s.",
                      rx_format_list(gathering->scratch, names, count), why_no_limits[why]));
}

/* The page describes one model: the one that ranks first, or else the first that has curves. */
static rx_status gather(const rx_gathering *gathering, rx_error *error) {
    (void)error;
    size_t described = RX_NONE;
    for (size_t model = 0; model < gathering->results->model_count; model++) {
        const rx_effects *effects = gathering->out->figure_data[model];
        if (effects && effects->count &&
            (described == RX_NONE || model == gathering->results->verdict.best))
            described = model;
    }
    if (described != RX_NONE)
        describe(gathering, described);
    note_left_out(gathering);
    for (limits_state why = NO_INFERENCE; why <= TOO_LARGE; why++)
        note_no_limits(gathering, why);
    return RX_OK;
}

static bool wanted(const rx_experiment *experiment) {
    return experiment->report.analyses & RX_WANTS_EFFECTS;
}

static bool applies(const rx_plan *plan, size_t model, const char **why_not) {
    const rx_model_type *type = plan->experiment->models[model].type;
    if (!rx_model_can(type, RX_TAKES_COLUMNS))
        return type->columns != NULL;
    *why_not = "its scores are given, not computed from features";
    return false;
}

const rx_analysis rx_effects_analysis = {"effects",
                                         "Effects",
                                         wanted,
                                         applies,
                                         .in_final_fit = in_final_fit,
                                         .gather_model = gather_model,
                                         .gather = gather};
