/* Warnings for studies in which the intervals and tests miss their level. The bounds come from the
 * simulations of `make calibrate`. */
#include "base/text.h"
#include "metrics/evaluation.h"

enum { ENOUGH_OF_A_CLASS = 75, ENOUGH_GROUPS = 75, ENOUGH_ROWS = 30 };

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
    for (size_t k = 0; k < classes; k++) {
        double rows = rx_held_out_rows_of(evaluation, classes, k);
        if (rows > 0 && rows < held.rarest_rows)
            held = (sample_size){.rarest = k, .rarest_rows = rows};
    }
    if (study->outcome->kind != RX_REGRESSION && !study->group_count)
        return held;
    bool *seen = RX_NEW(arena, bool, study->group_count);
    for (size_t fold = 0; fold < study->fold_count && study->folds[fold].repeat == 0; fold++) {
        const rx_truth *truth = &study->folds[fold].truth;
        for (size_t row = 0; row < truth->rows; row++) {
            held.rows += rx_row_weight(truth, row);
            if (truth->groups && !seen[truth->groups[row]]) {
                seen[truth->groups[row]] = true;
                held.groups++;
            }
        }
    }
    rx_release(seen);
    return held;
}

static void warn_of_few_rows(caveats *list, const rx_study *study, sample_size held) {
    if (held.rarest_rows < ENOUGH_OF_A_CLASS)
        ADD_CAVEAT(list,
                   "The class '%s' has only %.0f held-out %s. With fewer than %d, the intervals "
                   "of AUC, F1, MCC and balanced accuracy are too narrow, and the tests find "
                   "differences too readily; the intervals of accuracy, precision and recall "
                   "hold. Treat a narrow lead as a tie, or gather more rows of that class.",
                   study->outcome->labels[held.rarest], held.rarest_rows,
                   held.rarest_rows == 1 ? "row" : "rows", ENOUGH_OF_A_CLASS);
    if (study->outcome->kind == RX_REGRESSION && held.rows < ENOUGH_ROWS)
        ADD_CAVEAT(list,
                   "Only %.0f rows are held out. With fewer than %d, the intervals of RMSE and "
                   "R² may be too narrow, the more so if large errors are common.",
                   held.rows, ENOUGH_ROWS);
    if (study->group_count && held.groups < ENOUGH_GROUPS)
        ADD_CAVEAT(list,
                   "The intervals and tests rest on %.0f held-out %s, however many rows "
                   "those hold. With fewer than %d, intervals are too narrow and the "
                   "tests find differences too readily.",
                   held.groups, held.groups == 1 ? "group" : "groups", ENOUGH_GROUPS);
}

const char *rx_small_sample_phrase(rx_arena *arena, const rx_study *study,
                                   const rx_evaluation *evaluation) {
    sample_size held = count_held_out(arena, study, evaluation);
    if (study->group_count && held.groups < ENOUGH_GROUPS)
        return rx_format(arena, "%.0f held-out groups", held.groups);
    if (held.rarest_rows < ENOUGH_OF_A_CLASS)
        return rx_format(arena, "%.0f held-out %s of '%s'", held.rarest_rows,
                         held.rarest_rows == 1 ? "row" : "rows",
                         study->outcome->labels[held.rarest]);
    return NULL;
}

/* A bootstrap never draws a cell that is empty, and DeLong's variance is 0 at an AUC of 1. */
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
    bool collapsed = false;
    for (size_t model = 0; model < models; model++) {
        if (!isnan(rx_measure_of(&evaluations[model], always_has_limits)->low))
            with_intervals++;
        collapsed |= has_collapsed_interval(&evaluations[model]);
    }
    if (!study->whole_weights) {
        ADD_CAVEAT(&list,
                   "There are no intervals or tests, because weights that are not whole numbers do "
                   "not say how many rows were seen.");
        *count = list.count;
        return list.sentences;
    }
    sample_size held = count_held_out(arena, study, evaluations);
    if (with_intervals < models && held.groups != 1)
        ADD_CAVEAT(&list,
                   "A model that is scored on the rows that it learned from gets no intervals or "
                   "tests. Hold rows out to get them.");
    if (with_intervals > 0 || held.groups == 1)
        warn_of_few_rows(&list, study, held);
    if (collapsed)
        ADD_CAVEAT(&list,
                   "An interval of no width, as for an F1 of 0 or an AUC of 1, means that these "
                   "rows showed no exception, not that new rows never will.");
    if (with_intervals > 0 && evaluations->ranking_pooled)
        ADD_CAVEAT(&list,
                   "No fold holds two classes, so the ranking metrics pool the scores of different "
                   "fits. That tends to lower them, and their intervals do not allow for it.");
    *count = list.count;
    return list.sentences;
}
