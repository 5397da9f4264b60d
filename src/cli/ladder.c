/* Chooses the ladder's models and how much work to spend on them, and writes them with their
 * comments. docs/init.md states the rules, and docs/performance.md how well they predict. */
#include "cli/ladder.h"

#include "base/parallel.h"
#include "base/yaml/yaml.h"
#include "model/scores.h"

#include <math.h>

enum {
    USUAL_FOLDS = 5,
    MANY_ROWS = 100000,
    FEWEST_FOR_HOLDOUT = 1000, /* rows of the smallest class */
    FEWEST_TO_TUNE = 10,
    FEWEST_FOR_TREES = 100,
    ROWS_PER_TERM = 10, /* of the smallest class: the usual rule of events per variable */
    MOST_FREE_TERMS = 25,
    TERMS_PER_SPLINE = 4,
    MOST_SPLINE_TERMS = 500,  /* over all classes */
    MOST_TREE_COLUMNS = 2000, /* likewise */
    MOST_SPLINE_CELLS = 30000000,
    RARE_PERCENT = 30
};

static const rx_effort efforts[] = {
    {1.5e5, 2, "column_share: 0.5", 0},
    {1.5e6, 2, "column_share: 0.5, learning_rate: 0.12", 0},
    {6e6, 1, "column_share: 0.5, learning_rate: 0.2", 3},
    {2e7, 1, "column_share: 0.5, learning_rate: 0.3, subsample: 0.5", 3},
    {INFINITY, 1, "column_share: 0.5, learning_rate: 0.5, subsample: 0.4", 2},
};

/* Searching a column's split points costs as much as some two thousand rows do, and a holdout
 * needs a third of the work of five folds. */
static const rx_effort *effort_for(double rows, double tree_columns, bool is_holdout) {
    double work = (rows + 2000) * tree_columns / (is_holdout ? 3 : 1);
    const rx_effort *effort = efforts;
    while (work > effort->most_work)
        effort++;
    return effort;
}

rx_ladder rx_plan_ladder(const rx_dataset *dataset, const rx_advice *advice) {
    const rx_outcome *outcome = &dataset->outcome;
    size_t rows = dataset->rows, outputs = rx_score_columns(outcome);
    size_t tree_columns = advice->tree_column_count * outputs, numbers = advice->number_count;
    bool is_holdout = rows > MANY_ROWS && advice->smallest >= FEWEST_FOR_HOLDOUT;
    bool can_tune = advice->largest >= FEWEST_TO_TUNE;
    bool has_trees =
        rows >= FEWEST_FOR_TREES && tree_columns > 0 && tree_columns <= MOST_TREE_COLUMNS;
    return (rx_ladder){
        .folds = is_holdout ? 0 : rx_max(2, rx_min(USUAL_FOLDS, advice->smallest)),
        .effort = effort_for((double)rows, has_trees ? (double)tree_columns : 0, is_holdout),
        /* With very many rows the penalty matters little, and tuning it is slow. */
        .tunes_penalty = can_tune && (rows <= MANY_ROWS || advice->has_text),
        .has_splines = can_tune && !advice->has_text && !advice->has_sparse && numbers > 0 &&
                       numbers * TERMS_PER_SPLINE * outputs <= MOST_SPLINE_TERMS &&
                       numbers * rows <= MOST_SPLINE_CELLS,
        .has_trees = has_trees,
        .has_threshold = outcome->kind == RX_TWO_CLASSES && advice->smallest >= FEWEST_TO_TUNE &&
                         100 * advice->smallest < RARE_PERCENT * rows};
}

/* Why a fit without a penalty would go astray; NULL if it would not. */
static const char *reason_for_penalty(rx_arena *arena, const rx_dataset *dataset,
                                      const rx_advice *advice) {
    if (advice->has_text)
        return "text makes a term of every word";
    if (advice->terms > MOST_FREE_TERMS)
        return "there are many terms to fit";
    if (advice->terms * ROWS_PER_TERM > advice->smallest)
        return dataset->outcome.kind == RX_REGRESSION ? "there are few rows for each term"
                                                      : "a class has few rows for each term";
    if (advice->separation)
        return rx_format(arena, "some values of %s lack a class",
                         rx_yaml_quoted(arena, advice->separating_column));
    return dataset->outcome.kind == RX_MANY_CLASSES ? "one of several classes is often separated"
                                                    : NULL;
}

/* The list of models while it is written. */
typedef struct {
    rx_text *out;
    const char *tune, *threshold; /* keys that end each model's line, or "" */
    const char *members[5];       /* of the blend */
    size_t member_count;
} model_list;

static void put_comment(model_list *list, const char *comment) {
    rx_text_printf(list->out, "  # %s\n", comment);
}

static void put_model(model_list *list, const char *name, const char *type, const char *keys) {
    rx_text_printf(list->out, "  - {name: %s, type: %s%s%s%s%s}\n", name, type, *keys ? ", " : "",
                   keys, list->tune, list->threshold);
}

static void put_member(model_list *list, const char *name, const char *type, const char *keys) {
    put_model(list, name, type, keys);
    list->members[list->member_count++] = name;
}

static void put_linear_models(model_list *list, const rx_dataset *dataset, const rx_advice *advice,
                              const rx_ladder *ladder) {
    static const char *const types[] = {
        [RX_REGRESSION] = "linear", [RX_TWO_CLASSES] = "logistic", [RX_MANY_CLASSES] = "softmax"};
    rx_arena *arena = list->out->arena;
    const char *type = types[dataset->outcome.kind];
    const char *penalty = ladder->tunes_penalty ? "l2: auto" : "l2: 1";
    const char *reason = reason_for_penalty(arena, dataset, advice);
    if (reason) {
        put_comment(list, rx_format(arena, "The model to read. It has a penalty, as %s.", reason));
        put_member(list, "plain", type, penalty);
    } else {
        put_comment(list, "The model to read. Without a penalty, its coefficients get p-values.");
        put_model(list, "plain", type, "");
    }
    if (ladder->has_splines) {
        put_comment(list, "Splines let each number's effect bend, and a penalty restrains them.");
        put_member(list, "curved", type, rx_format(arena, "rcs: 5, %s", penalty));
    } else if (!reason) {
        put_comment(list, "A penalty on large coefficients may predict better.");
        put_member(list, "ridge", type, penalty);
    }
}

/* Numeric columns are left out. A 0/1 column that never varies within a class would make the model
 * so sure of itself that calibration could not mend it. */
static void put_naive_bayes(model_list *list, const rx_advice *advice) {
    rx_text keys = rx_text_new(list->out->arena);
    rx_text_put(&keys, "calibrate: platt");
    if (advice->number_count) {
        rx_text_put(&keys, ", features: ");
        rx_yaml_put_texts(&keys, advice->counted_columns, advice->counted_column_count, 6);
    }
    put_comment(list, "Naive Bayes counts the words, and often does well on short texts.");
    put_member(list, "bayes", "naive_bayes", keys.chars);
}

static void put_trees(model_list *list, const rx_advice *advice, const rx_effort *effort) {
    rx_text keys = rx_text_new(list->out->arena);
    rx_text_put(&keys, effort->tree_keys);
    bool takes_some = advice->has_text || advice->has_sparse;
    if (takes_some) {
        rx_text_put(&keys, ", features: ");
        rx_yaml_put_texts(&keys, advice->tree_columns, advice->tree_column_count, 6);
    }
    put_comment(list, "Boosted trees find steps and interactions by themselves.");
    put_member(list, "trees", "boosting", keys.chars);
    if (effort->tree_models < 2 || takes_some || !advice->number_count)
        return;
    put_comment(list, "Splits at random points are smoother, which suits noisy data.");
    rx_text_put(&keys, ", split_points: 1");
    put_member(list, "smooth", "boosting", keys.chars);
}

void rx_put_ladder(rx_text *out, const rx_dataset *dataset, const rx_advice *advice,
                   const rx_ladder *ladder) {
    model_list list = {.out = out, .tune = "", .threshold = ""};
    if (ladder->effort->inner_folds)
        list.tune = rx_format(out->arena, ", tune: {folds: %zu}", ladder->effort->inner_folds);
    if (ladder->has_threshold) {
        list.threshold =
            advice->positives == advice->smallest ? ", threshold: f1" : ", threshold: youden";
        rx_text_put(out, "# One class is rare, so each model chooses its threshold on its training "
                         "rows.\n");
    }
    rx_text_put(out, "models:\n");
    put_linear_models(&list, dataset, advice, ladder);
    if (advice->has_text && dataset->outcome.kind != RX_REGRESSION && !advice->has_sparse &&
        ladder->tunes_penalty)
        put_naive_bayes(&list, advice);
    if (ladder->has_trees)
        put_trees(&list, advice, ladder->effort);
    if (list.member_count < 2 || dataset->rows < FEWEST_FOR_TREES)
        return;
    rx_text keys = rx_text_new(out->arena);
    rx_text_put(&keys, "of: ");
    rx_yaml_put_texts(&keys, list.members, list.member_count, 0);
    put_comment(&list, "A weighted mix of those, which often predicts best.");
    list.tune = ""; /* a blend has its members' inner folds */
    put_model(&list, "blend", "blend", keys.chars);
}
