/* Warnings for studies in which the intervals and tests miss their level. The bounds come from the
 * simulations of `make calibrate`. */
#include "base/text.h"
#include "metrics/evaluation.h"

enum { ENOUGH_ROWS = 30 };

/* How many held-out groups, or rows of the rarest class, the study's methods need. */
static int enough_units(const rx_study *study) {
    return study->classic_intervals ? 75 : 20;
}

typedef struct {
    rx_arena *arena;
    const char **sentences;
    size_t count;
} caveats;

/* Takes a format and its arguments. */
#define ADD_CAVEAT(list, ...)                                                                      \
    (*RX_PUSH((list)->arena, (list)->sentences, (list)->count) =                                   \
         rx_format((list)->arena, __VA_ARGS__))

/* What the first repeat holds out. */
typedef struct {
    double rows, groups;
    size_t rarest; /* of the classes that have rows */
    double rarest_rows;
} sample_size;

static sample_size count_held_out(rx_arena *arena, const rx_study *study,
                                  const rx_evaluation *evaluation) {
    sample_size held = {.rarest_rows = INFINITY};
    size_t classes = study->outcome->classes;
    bool regression = study->outcome->kind == RX_REGRESSION;
    /* The confusion matrix counts rows, unless its weights come from a survey. */
    bool walks_rows = regression || study->group_count || study->sampling_weights;
    double *of_class = RX_NEW(arena, double, classes);
    bool *seen = RX_NEW(arena, bool, study->group_count);
    for (size_t fold = 0; walks_rows && fold < study->fold_count && study->folds[fold].repeat == 0;
         fold++) {
        const rx_truth *truth = &study->folds[fold].truth;
        for (size_t row = 0; row < truth->rows; row++) {
            held.rows += study->sampling_weights ? 1 : rx_row_weight(truth, row);
            if (!regression)
                of_class[truth->labels[row]]++;
            if (truth->groups && !study->rows_are_groups && !seen[truth->groups[row]]) {
                seen[truth->groups[row]] = true;
                held.groups++;
            }
        }
    }
    for (size_t k = 0; k < classes; k++) {
        double rows =
            study->sampling_weights ? of_class[k] : rx_held_out_rows_of(evaluation, classes, k);
        if (rows > 0 && rows < held.rarest_rows) {
            held.rarest = k;
            held.rarest_rows = rows;
        }
    }
    rx_release(seen);
    rx_release(of_class);
    return held;
}

static bool has_few_groups(const rx_study *study, sample_size held) {
    return held.groups > 0 && held.groups < enough_units(study);
}

static void warn_of_few_rows(caveats *list, const rx_study *study, sample_size held) {
    const char *harm =
        study->classic_intervals
            ? "some classic intervals are too narrow, and the tests find differences too readily. "
              "Leave report.intervals unset for methods that need fewer."
            : "the intervals and tests are only rough, and may miss their level. Treat a narrow "
              "lead as a tie.";
    if (held.rarest_rows < enough_units(study))
        ADD_CAVEAT(list, "The class '%s' has only %.0f held-out %s. With fewer than %d, %s",
                   study->outcome->labels[held.rarest], held.rarest_rows,
                   held.rarest_rows == 1 ? "row" : "rows", enough_units(study), harm);
    if (study->outcome->kind == RX_REGRESSION && held.rows < ENOUGH_ROWS)
        ADD_CAVEAT(list,
                   "Only %.0f rows are held out. With fewer than %d, the intervals of RMSE and "
                   "R² may be too narrow, the more so if large errors are common.",
                   held.rows, ENOUGH_ROWS);
    if (has_few_groups(study, held))
        ADD_CAVEAT(list,
                   "The intervals and tests rest on %.0f held-out %s, however many rows "
                   "those hold. With fewer than %d, %s",
                   held.groups, held.groups == 1 ? "group" : "groups", enough_units(study), harm);
}

/* Kish's effective number of rows, with what an error on a row would cost as its weight. Equal
 * costs leave the number of rows, which warn_of_few_rows() speaks of. */
static void warn_of_uneven_costs(caveats *list, const rx_study *study) {
    double rows[2] = {0}, sum[2] = {0}, squares[2] = {0};
    for (size_t fold = 0; fold < study->fold_count && study->folds[fold].repeat == 0; fold++) {
        const rx_truth *truth = &study->folds[fold].truth;
        for (size_t row = 0; truth->costs && row < truth->rows; row++) {
            const double *costs = truth->costs[row].if_flagged;
            double stake = fabs(costs[1] - costs[0]);
            double copies = study->sampling_weights ? 1 : rx_row_weight(truth, row);
            rows[truth->labels[row]] += copies;
            sum[truth->labels[row]] += copies * stake;
            squares[truth->labels[row]] += copies * stake * stake;
        }
    }
    for (size_t label = 0; label < 2; label++) {
        double effective = squares[label] > 0 ? sum[label] * sum[label] / squares[label] : INFINITY;
        if (effective < ENOUGH_ROWS && effective < 0.75 * rows[label])
            ADD_CAVEAT(list,
                       "The costs of the %.0f held-out rows of '%s' are so uneven that they count "
                       "as about %.0f. New rows may hold dearer cases than any of these, so the "
                       "upper limit of the cost may be too low.",
                       rows[label], study->outcome->labels[label], effective);
    }
}

const char *rx_small_sample_phrase(rx_arena *arena, const rx_study *study,
                                   const rx_evaluation *evaluation) {
    sample_size held = count_held_out(arena, study, evaluation);
    if (has_few_groups(study, held))
        return rx_format(arena, "%.0f held-out groups", held.groups);
    if (held.rarest_rows < enough_units(study))
        return rx_format(arena, "%.0f held-out %s of '%s'", held.rarest_rows,
                         held.rarest_rows == 1 ? "row" : "rows",
                         study->outcome->labels[held.rarest]);
    return NULL;
}

/* A plain bootstrap never draws a cell that is empty, and DeLong's variance is 0 at an AUC of 1. */
static bool has_collapsed_interval(const rx_evaluation *evaluation) {
    const rx_measure *auc = rx_measure_of(evaluation, "roc_auc");
    const rx_measure *f1 = rx_measure_of(evaluation, "f1");
    bool ranks = auc->value != 0.5; /* a constant model is rightly sure of its values */
    return ranks && (auc->low == auc->high || f1->low == f1->high);
}

const char **rx_study_caveats(rx_arena *arena, const rx_study *study,
                              const rx_evaluation *evaluations, size_t models, size_t *count) {
    caveats list = {.arena = arena};
    const char *always_has_limits = study->outcome->kind == RX_REGRESSION ? "mae" : "accuracy";
    size_t with_intervals = 0;
    bool collapsed = false, infinite_loss = false;
    for (size_t model = 0; model < models; model++) {
        if (!isnan(rx_measure_of(&evaluations[model], always_has_limits)->low))
            with_intervals++;
        collapsed |= has_collapsed_interval(&evaluations[model]);
        infinite_loss |= isinf(rx_measure_of(&evaluations[model], "log_loss")->value) != 0;
    }
    if (infinite_loss)
        ADD_CAVEAT(&list, "A log loss is infinite, and has no interval, where a held-out row's "
                          "class was given a probability of 0. Isotonic calibration can do that, "
                          "and 'calibrate: platt' cannot. The Brier score stays finite.");
    if (!study->whole_weights && !study->sampling_weights) {
        ADD_CAVEAT(&list,
                   "There are no intervals or tests, because weights that are not whole numbers do "
                   "not say how many rows were seen. If they come from a survey, set "
                   "data.weight_kind to sampling.");
        *count = list.count;
        return list.sentences;
    }
    sample_size held = count_held_out(arena, study, evaluations);
    if (with_intervals < models && held.groups != 1)
        ADD_CAVEAT(&list,
                   "A model that is scored on the rows that it learned from gets no intervals or "
                   "tests. If it learned only a threshold, the metrics that need none, such as the "
                   "AUC, keep theirs. Hold rows out to get them all.");
    if (with_intervals > 0 || held.groups == 1)
        warn_of_few_rows(&list, study, held);
    if (with_intervals > 0 && study->outcome->has_costs)
        warn_of_uneven_costs(&list, study);
    if (collapsed)
        ADD_CAVEAT(&list, "An interval of no width means that these "
                          "rows showed no exception, not that new rows never will.");
    if (with_intervals > 0 && evaluations->ranking_pooled)
        ADD_CAVEAT(&list,
                   "No fold holds two classes, so the ranking metrics pool the scores of different "
                   "fits. That tends to lower them, and their intervals do not allow for it.");
    *count = list.count;
    return list.sentences;
}
