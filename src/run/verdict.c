#include "run/verdict.h"

#include <math.h>
#include <string.h>

const char *rx_percent(rx_arena *arena, double share) {
    double margin = fmin(share, 1 - share);
    int decimals = margin > 0 ? (int)fmax(1, ceil(-log10(100 * margin))) : 0;
    return rx_format(arena, "%.*f%%", decimals, 100 * share);
}

static const char *with_digits(rx_arena *arena, double value, int digits) {
    if (isnan(value))
        return "undefined";
    if (fabs(value) >= 1000 && fabs(value) < 1e15)
        return rx_format_count(arena, value);
    return fabs(value) < 1 && (fabs(value) >= 0.001 || value == 0)
               ? rx_format(arena, "%.*f", digits, value)
               : rx_format(arena, "%#.*g", digits + 1, value);
}

const char *rx_versus(rx_arena *arena, double a, double b) {
    int digits = 3;
    while (digits < 6 && a != b &&
           strcmp(with_digits(arena, a, digits), with_digits(arena, b, digits)) == 0)
        digits++;
    return rx_format(arena, "%s against %s", with_digits(arena, a, digits),
                     with_digits(arena, b, digits));
}

static double value_of(const rx_results *results, size_t model, const rx_metric *metric) {
    return rx_measure_of(&results->models[model].evaluation, metric->name)->value;
}

static double significance_level(const rx_results *results) {
    return 1 - results->experiment->report.confidence;
}

bool rx_shows_skill(const rx_results *results, size_t model) {
    static const char *const telling[] = {"roc_auc", "log_loss", "accuracy", "rmse", "mae"};
    size_t baseline = results->model_count - 1;
    bool tested = false, ahead = false;
    for (size_t i = 0; i < RX_COUNT(telling); i++) {
        const rx_metric *metric = rx_metric_find(telling[i]);
        const rx_comparison *test = rx_comparison_of(results->comparisons, model, baseline, metric);
        double ours = value_of(results, model, metric),
               theirs = value_of(results, baseline, metric);
        bool better =
            rx_metric_better(metric, ours, theirs) && fabs(ours - theirs) > 1e-9 * fabs(ours);
        if (better && test && test->p_value < significance_level(results))
            return true;
        tested |= test && !isnan(test->p_value);
        ahead |= better;
    }
    return ahead && !tested;
}

typedef struct {
    rx_arena *arena;
    const rx_results *results;
    const rx_metric *metric;
    size_t baseline;
    rx_verdict verdict;
} judgement;

static void say(judgement *state, const char *sentence) {
    *RX_PUSH(state->arena, state->verdict.sentences, state->verdict.sentence_count) = sentence;
}

static const char *quoted(const judgement *state, size_t model) {
    if (model == state->baseline)
        return "the baseline";
    return rx_format(state->arena, "'%s'", state->results->models[model].spec->name);
}

/* The first model by `metric`, passing over `but`. A tie goes to the earlier, or to the baseline.
 */
static size_t leader(const judgement *state, const rx_metric *metric, size_t but) {
    size_t best = RX_NONE;
    double highest = NAN;
    for (size_t i = 0; i <= state->baseline; i++) {
        size_t model = i ? i - 1 : state->baseline;
        double value = value_of(state->results, model, metric);
        if (model != but && rx_metric_better(metric, value, highest)) {
            best = model;
            highest = value;
        }
    }
    return best;
}

/* Holm's p-value for the best model's lead over another; NaN where there is no test. */
static double p_of_lead(const judgement *state, size_t other) {
    const rx_comparison *test =
        rx_comparison_of(state->results->comparisons, state->verdict.best, other, state->metric);
    if (!test)
        return NAN;
    /* A test of the folds' means can point the other way than the pooled values do. */
    double lead = test->a == state->verdict.best ? test->difference : -test->difference;
    return rx_metric_better(state->metric, lead, 0) || isnan(test->p_adjusted) ? test->p_adjusted
                                                                               : 1;
}

static bool lead_is_real(const judgement *state, size_t other) {
    return p_of_lead(state, other) < significance_level(state->results);
}

static void describe_lead(judgement *state, size_t other, const char *role) {
    rx_arena *arena = state->arena;
    double ours = value_of(state->results, state->verdict.best, state->metric);
    double theirs = value_of(state->results, other, state->metric), p = p_of_lead(state, other);
    const char *evidence = "has no test here";
    if (!isnan(p))
        evidence = rx_format(arena, "%s (%s)",
                             lead_is_real(state, other) ? "is more than noise" : "could be noise",
                             p < 0.001 ? "adjusted p < 0.001"
                                       : rx_format(arena, "adjusted p = %.*f", p < 0.1 ? 3 : 2, p));
    if (ours == theirs)
        say(state, rx_format(arena, "It is level with %s.", quoted(state, other)));
    else
        say(state, rx_format(arena, "Its lead over %s%s, %s, %s.", role, quoted(state, other),
                             rx_versus(arena, ours, theirs), evidence));
}

/* The strongest model that the best one does not clearly beat; RX_NONE if there is none. */
static size_t closest_rival(const judgement *state) {
    size_t rival = RX_NONE;
    double highest = NAN;
    for (size_t model = 0; model <= state->baseline; model++) {
        double value = value_of(state->results, model, state->metric);
        if (model != state->verdict.best && !lead_is_real(state, model) &&
            rx_metric_better(state->metric, value, highest)) {
            rival = model;
            highest = value;
        }
    }
    return rival;
}

static const char *headline(judgement *state, size_t runner_up, size_t rival) {
    rx_arena *arena = state->arena;
    const rx_results *results = state->results;
    size_t best = state->verdict.best;
    const char *name = quoted(state, best), *label = state->metric->label;
    const char *value = with_digits(arena, value_of(results, best, state->metric), 3);
    if (best == state->baseline)
        return rx_format(arena,
                         "No model beats the baseline, which ignores every feature, by %s (%s).",
                         label, value);
    const char *standing = rx_format(arena, "%s ranks first by %s (%s)", name, label, value);
    if (results->models[best].in_sample)
        return rx_format(arena, "No winner can be named: %s, but on the rows that it learned from.",
                         standing);
    if (!rx_shows_skill(results, best))
        return rx_format(arena, "No clear winner: %s, but does no better than guessing.", standing);
    if (runner_up == RX_NONE || (rival != RX_NONE && isnan(p_of_lead(state, rival))))
        return rx_format(arena, "No winner can be named: %s, but its lead cannot be tested.",
                         standing);
    if (rival != RX_NONE)
        return rx_format(arena, "No clear winner: %s, but %s may be just as good.", standing,
                         quoted(state, rival));
    state->verdict.decided = true;
    if (results->model_count == 2)
        return rx_format(arena, "%s beats the baseline by %s (%s).", name, label, value);
    return rx_format(arena, "%s is the best model by %s (%s).", name, label, value);
}

static const char *count_of(const judgement *state, size_t model, const char *cell) {
    return rx_format_count(state->arena, value_of(state->results, model, rx_metric_find(cell)));
}

static const char *in_rows(const judgement *state, size_t model) {
    const rx_results *results = state->results;
    const rx_outcome *outcome = &results->dataset->outcome;
    const double *confusion = results->models[model].evaluation.confusion;
    rx_arena *arena = state->arena;
    size_t classes = outcome->classes;
    if (!classes)
        return rx_format(arena, "misses '%s' by %s on average", outcome->name,
                         with_digits(arena, value_of(results, model, rx_metric_find("mae")), 3));
    if (classes == 2) {
        const double *positives = confusion + 2 * outcome->positive;
        return rx_format(
            arena, "finds %s of the %s rows where %s is '%s', misses %s and falsely flags %s",
            count_of(state, model, "tp"), rx_format_count(arena, positives[0] + positives[1]),
            outcome->name, outcome->labels[outcome->positive], count_of(state, model, "fn"),
            count_of(state, model, "fp"));
    }
    double right = 0, wrong = 0;
    for (size_t cell = 0; cell < classes * classes; cell++)
        *(cell % (classes + 1) ? &wrong : &right) += confusion[cell];
    return rx_format(arena, "puts %s rows in the right class and %s in a wrong one",
                     rx_format_count(arena, right), rx_format_count(arena, wrong));
}

static void describe_costs(judgement *state) {
    const rx_results *results = state->results;
    size_t best = state->verdict.best;
    say(state, rx_format(state->arena, "%s, %s %s.",
                         results->dataset->outcome.classes ? "In rows" : "In the data's units",
                         quoted(state, best), in_rows(state, best)));
    if (results->dataset->outcome.classes != 2)
        return;
    const rx_metric *accuracy = rx_metric_find("accuracy"), *recall = rx_metric_find("recall");
    size_t accurate = leader(state, accuracy, RX_NONE);
    if (value_of(results, accurate, recall) < fmin(0.5, value_of(results, best, recall)))
        say(state,
            rx_format(state->arena, "Accuracy would pick %s (%s), which finds %s of those rows.",
                      quoted(state, accurate),
                      rx_percent(state->arena, value_of(results, accurate, accuracy)),
                      value_of(results, accurate, recall) > 0
                          ? rx_format(state->arena, "only %s", count_of(state, accurate, "tp"))
                          : "none"));
}

/* The models, or else the columns, that have such a finding; NULL if none has. */
static const char *subjects_of(const judgement *state, rx_finding_code code) {
    enum { MOST = 4 };
    const rx_findings *findings = &state->results->findings;
    rx_text names = rx_text_new(state->arena);
    const char *latest = NULL;
    for (size_t i = 0, named = 0; i < findings->count && named <= MOST; i++) {
        const rx_finding *finding = &findings->items[i];
        const char *name = *finding->model ? finding->model : finding->column;
        if (finding->code != code || (latest && strcmp(name, latest) == 0))
            continue;
        if (named++ < MOST)
            rx_text_printf(&names, "%s'%s'", latest ? ", " : "", name);
        else
            rx_text_put(&names, " and others");
        latest = name;
    }
    return latest ? names.chars : NULL;
}

static void describe_doubts(judgement *state) {
    static const struct {
        rx_finding_code code;
        const char *before, *after;
    } doubts[] = {
        {RX_FINDING_LEAKAGE_SUSPECTED,
         "These results may be too good to be true: ", " alone gives the target away."},
        {RX_FINDING_SEPARATION, "The classes are separated for ",
         ", so those losses depend on where the solver stopped."},
        {RX_FINDING_NOT_CONVERGED, "The fit of ", " did not converge, so those numbers may move."},
    };
    for (size_t i = 0; i < RX_COUNT(doubts); i++) {
        const char *subjects = subjects_of(state, doubts[i].code);
        if (subjects)
            say(state,
                rx_format(state->arena, "%s%s%s", doubts[i].before, subjects, doubts[i].after));
    }
}

rx_verdict rx_judge(rx_arena *arena, const rx_results *results) {
    judgement state = {arena, results, results->experiment->report.rank_by,
                       .baseline = results->model_count - 1};
    size_t best = state.verdict.best = leader(&state, state.metric, RX_NONE);
    if (best == RX_NONE) {
        state.verdict.headline = rx_format(
            arena, "No winner can be named: %s is undefined for every model.", state.metric->label);
        return state.verdict;
    }
    size_t runner_up = leader(&state, state.metric, best), rival = closest_rival(&state);
    state.verdict.headline = headline(&state, runner_up, rival);
    if (results->models[best].in_sample) {
        say(&state, "Such scores flatter a model, the more so the more terms it has; choose a "
                    "validation method to compare models on rows that they have not seen.");
    } else if (runner_up != RX_NONE) {
        describe_lead(&state, runner_up, runner_up == state.baseline ? "" : "the runner-up ");
        if (rival != RX_NONE && rival != runner_up && rival != state.baseline)
            describe_lead(&state, rival, "");
        if (best != state.baseline && runner_up != state.baseline)
            describe_lead(&state, state.baseline, "");
    }
    describe_costs(&state);
    describe_doubts(&state);
    return state.verdict;
}
