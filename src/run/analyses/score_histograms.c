/* Histograms of each class's held-out scores and margins in the first repeat. One pass over the
 * rows fills both. */
#include "run/analyses/sampling.h"

#include "metrics/measures/held_out_rows.h"

#include <gsl/gsl_sort.h>
#include <math.h>

enum { SAMPLE_ROWS = 4000 };

/* Probabilities nearer to 0 or 1 than about one in 100,000 go into the end bins. */
static const double widest_log_odds = 11.6;

static double clamp_log_odds(double log_odds) {
    return fmin(fmax(log_odds, -widest_log_odds), widest_log_odds);
}

static size_t first_repeat_folds(const rx_results *results) {
    size_t count = 0;
    while (count < results->fold_count && results->folds[count].repeat == 0)
        count++;
    return count;
}

/* The values that decide a row's class, on a scale without ends. */
static const double *deciding_scores(const rx_scores *scores) {
    return scores->probability ? scores->log_odds : scores->raw;
}

/* A threshold as people read it, on the scale of deciding_scores(). */
static double deciding_threshold(const rx_scores *scores, double threshold) {
    double rising = rx_mirror_threshold(scores, threshold);
    if (!scores->probability)
        return rising;
    rising = fmin(fmax(rising, 1e-15), 1 - 1e-15);
    return log(rising / (1 - rising));
}

/* Where nearly all the deciding scores of each class lie, estimated from a sample. */
typedef struct {
    double low, median, high;
    bool whole; /* they are whole numbers */
} score_spread;

static score_spread find_spread(rx_arena *scratch, const rx_results *results, size_t model) {
    const rx_dataset *dataset = results->dataset;
    double *values[2] = {NULL, NULL};
    size_t counts[2] = {0, 0}, stride = (dataset->rows / SAMPLE_ROWS) | 1;
    score_spread spread = {INFINITY, INFINITY, -INFINITY, true};
    for (size_t fold = 0, folds = first_repeat_folds(results); fold < folds; fold++) {
        const rx_scores *scores = &results->models[model].scores[fold];
        for (size_t i = 0; i < scores->rows; i += stride) {
            double value = deciding_scores(scores)[rx_scores_at(scores, 0, i)];
            size_t side = dataset->truth.labels[rx_row_at(results->folds[fold].test, i)] ==
                          dataset->outcome.positive;
            if (scores->probability)
                value = clamp_log_odds(value);
            if (fabs(value) < 1e100)
                *RX_PUSH(scratch, values[side], counts[side]) = value;
            spread.whole &= value == floor(value);
        }
    }
    for (size_t side = 0; side < 2; side++) {
        size_t count = counts[side];
        if (count == 0)
            continue;
        gsl_sort(values[side], 1, count);
        spread.low = fmin(spread.low, values[side][count / 200]);
        spread.high = fmax(spread.high, values[side][count - 1 - count / 200]);
        if (count >= counts[1 - side])
            spread.median = values[side][count / 2];
    }
    return spread.low <= spread.high ? spread : (score_spread){-1, 0, 1, false};
}

/* Chooses the scale, and returns the range to cover on it. */
static score_spread choose_scale(const rx_model_result *model, score_spread spread,
                                 rx_score_histogram *histogram) {
    const rx_scores *scores = model->scores;
    double threshold = model->predictor->threshold;
    double prevalence = rx_measure_of(&model->evaluation, "prevalence")->value;
    histogram->threshold = deciding_threshold(scores, threshold);
    /* On an even scale all the probabilities of a rare class would sit in the first few bins. But
     * 0 and 1 have no log-odds, so probabilities that reach both stay on it. */
    bool reach_both_ends = spread.high - spread.low == 2 * widest_log_odds;
    if (scores->probability && fabs(prevalence - 0.5) > 0.4 &&
        !(scores->stated && reach_both_ends)) {
        histogram->scale = RX_SCALE_LOG_ODDS;
        histogram->threshold = clamp_log_odds(histogram->threshold);
        return (score_spread){spread.low, 0, spread.high, false};
    }
    if (scores->probability) {
        histogram->threshold = rx_mirror_threshold(scores, threshold);
        return (score_spread){0, 0, 1, false};
    }
    /* A skewed marker, such as a concentration, would crowd into the first few bins too. */
    double sign = scores->flags_below ? -1 : 1;
    double least = fmin(sign * spread.low, sign * spread.high);
    double most = fmax(sign * spread.low, sign * spread.high);
    if (least > 0 && threshold > 0 && most > 15 * sign * spread.median) {
        histogram->scale = RX_SCALE_LOG;
        histogram->threshold = sign * log(threshold);
        return (score_spread){sign * log(sign * spread.low), 0, sign * log(sign * spread.high),
                              false};
    }
    /* Between two whole numbers the threshold flags the same rows, and bars centre on their values.
     */
    if (spread.whole)
        histogram->threshold = floor(histogram->threshold) + 0.5;
    return spread;
}

/* The threshold is an edge of the bins. Their width is a round number, so that rounded scores fill
 * them evenly. */
static void choose_bins(score_spread range, rx_score_histogram *histogram) {
    double edge = fabs(histogram->threshold) < 1e100 ? histogram->threshold : range.low;
    double low = fmin(range.low, edge), high = fmax(range.high, edge);
    double least = fmax((high - low) / (RX_SCORE_BINS - 4), 1e-11 * fabs(high));
    least = least < 1e-100 ? 1 : range.whole ? fmax(least, 1) : least;
    double power = pow(10, floor(log10(least)));
    histogram->width = power * (least <= power       ? 1
                                : least <= 2 * power ? 2
                                : least <= 5 * power ? 5
                                                     : 10);
    double below = floor((edge - low) / histogram->width) + 1;
    histogram->low = edge - below * histogram->width;
    histogram->bins = (size_t)(below + fmax(ceil((high - edge) / histogram->width), 1));
}

/* Weighted rows by actual class, and the scores also by predicted class. */
typedef struct {
    double scores[2][2][RX_SCORE_BINS], margins[2][RX_MARGIN_BINS];
} bin_sums;

typedef struct {
    const rx_dataset *dataset;
    rx_rows rows;
    const rx_scores *scores;
    double threshold; /* the fold's own, on the scale of deciding_scores() */
    const rx_score_histograms *histograms;
} binning;

/* NaN goes into the first bin. */
static int clamp_bin(double place, int first, int last) {
    place = place > first ? place : first;
    return (int)(place < last ? place : last);
}

static void add_to_bins(const void *context, size_t first, size_t count, void *out) {
    const binning job = *(const binning *)context;
    const rx_score_histogram *bins = &job.histograms->scores;
    const double *deciding = deciding_scores(job.scores);
    const double *binned = bins->scale == RX_SCALE_EVEN && job.scores->probability
                               ? job.scores->probability
                               : deciding;
    const double low = bins->low, per_score = 1 / bins->width;
    const double sign = job.scores->flags_below ? -1 : 1;
    const double per_margin = RX_MARGIN_BINS / (2 * job.histograms->margins.reach);
    const double steps[2] = {-per_margin, per_margin};
    const int last = (int)bins->bins - 1, half = RX_MARGIN_BINS / 2;
    bin_sums *sums = out;
    for (size_t i = first; i < first + count; i++) {
        size_t row = rx_row_at(job.rows, i), at = rx_scores_at(job.scores, 0, i);
        bool positive = job.dataset->truth.labels[row] == job.dataset->outcome.positive;
        bool flagged = job.scores->predicted[at] == job.dataset->outcome.positive;
        double weight = rx_row_weight(&job.dataset->truth, row),
               score = rx_read_in_turn(&binned[at]);
        if (bins->scale == RX_SCALE_LOG)
            score = sign * log(fmax(sign * score, 0));
        /* A bin holds its upper edge, since a score must exceed the threshold to be flagged. */
        int bin = clamp_bin((score - low) * per_score - 1e-9, 0, last);
        sums->scores[positive][flagged][bin] += weight;
        /* A row that lies on the threshold has no margin, but it is still right or wrong. */
        int side = half * (flagged == positive);
        double margin = (deciding[at] - job.threshold) * steps[positive];
        sums->margins[positive][clamp_bin(margin + half, side, side + half - 1)] += weight;
    }
}

static void store_shares(const bin_sums *sums, rx_score_histograms *histograms) {
    for (size_t side = 0; side < 2; side++) {
        double total = 0;
        for (size_t bin = 0; bin < RX_MARGIN_BINS; bin++)
            total += sums->margins[side][bin];
        for (size_t bin = 0; bin < RX_MARGIN_BINS && total > 0; bin++)
            histograms->margins.shares[side][bin] = sums->margins[side][bin] / total;
        for (size_t flagged = 0; flagged < 2 && total > 0; flagged++)
            for (size_t bin = 0; bin < RX_SCORE_BINS; bin++)
                histograms->scores.shares[side][flagged][bin] =
                    sums->scores[side][flagged][bin] / total;
    }
}

static bool applies(const rx_plan *plan, size_t model, const char **why_not) {
    (void)why_not;
    return plan->dataset->outcome.kind == RX_TWO_CLASSES &&
           model != rx_baseline_index(plan->experiment);
}

static rx_status gather_model(const rx_gathering *gathering, size_t index, rx_error *error) {
    (void)error;
    const rx_results *results = gathering->results;
    const rx_model_result *model = &results->models[index];
    rx_score_histograms *histograms = RX_NEW(gathering->arena, rx_score_histograms, 1);
    score_spread spread = find_spread(gathering->scratch, results, index);
    choose_bins(choose_scale(model, spread, &histograms->scores), &histograms->scores);
    double centre = deciding_threshold(model->scores, model->predictor->threshold);
    double reach = fmax(spread.high - centre, centre - spread.low);
    histograms->margins.reach =
        fmin(fmax(ceil(reach), 2), model->scores->probability ? ceil(widest_log_odds) : 1e100);

    bin_sums sums = {0};
    for (size_t fold = 0, folds = first_repeat_folds(results); fold < folds; fold++) {
        const rx_scores *scores = &model->scores[fold];
        double threshold = model->trainings[fold].threshold;
        histograms->thresholds_differ |= threshold != model->predictor->threshold;
        binning job = {results->dataset, results->folds[fold].test, scores,
                       deciding_threshold(scores, threshold), histograms};
        rx_sum_blocks(gathering->scratch, scores->rows, add_to_bins, &job, &sums, sizeof sums);
    }
    store_shares(&sums, histograms);
    gathering->out->figure_data[index] = histograms;
    return RX_OK;
}

const rx_analysis rx_score_histograms_analysis = {"score_histograms", .applies = applies,
                                                  .gather_model = gather_model};
