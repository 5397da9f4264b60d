/* The sentences of the methods text about each model: its type, terms, penalties, calibration,
 * threshold and inference. "It" is the model that the first of them names. */
#include "report/methods/sentences.h"

#include <string.h>

static const rx_reference chawla = {
    "Chawla et al. 2002",
    "Chawla NV, Bowyer KW, Hall LO, Kegelmeyer WP. SMOTE: synthetic minority over-sampling "
    "technique. Journal of Artificial Intelligence Research 2002;16:321-357."};
static const rx_reference firth = {
    "Firth 1993",
    "Firth D. Bias reduction of maximum likelihood estimates. Biometrika 1993;80:27-38."};
static const rx_reference harrell = {
    "Harrell 2015",
    "Harrell FE. Regression Modeling Strategies: With Applications to Linear Models, "
    "Logistic and Ordinal Regression, and Survival Analysis. 2nd ed. Springer; 2015."};
static const rx_reference platt = {
    "Platt 1999", "Platt JC. Probabilistic outputs for support vector machines and comparisons to "
                  "regularized likelihood methods. In: Advances in Large Margin Classifiers. MIT "
                  "Press; 1999:61-74."};
static const rx_reference youden = {
    "Youden 1950", "Youden WJ. Index for rating diagnostic tests. Cancer 1950;3:32-35."};

enum { MOST_DESCRIBED_MODELS = 20 };

typedef void model_maker(const rx_methods_draft *draft, const rx_model_result *model);

static rx_column_list columns_of(const rx_methods_draft *draft, const rx_model_result *model) {
    return rx_columns_read(draft->arena, draft->results->dataset, model, 1);
}

static const rx_training *final_fit(const rx_methods_draft *draft, const rx_model_result *model) {
    return &model->trainings[draft->results->fold_count];
}

static bool is_penalised(const rx_methods_draft *draft, const rx_model_result *model) {
    const rx_candidate *candidate = &final_fit(draft, model)->candidate;
    return rx_candidate_value(model->spec->type, candidate, "l2") > 0 ||
           rx_candidate_value(model->spec->type, candidate, "l1") > 0;
}

static void type_and_columns(const rx_methods_draft *draft, const rx_model_result *model) {
    rx_arena *arena = draft->arena;
    const rx_results *results = draft->results;
    const rx_model_type *type = model->spec->type;
    rx_column_list own = columns_of(draft, model);
    size_t all =
        rx_columns_read(arena, results->dataset, results->models, results->model_count).count;
    rx_phrases names = {0};
    for (size_t i = 0; i < own.count; i++)
        if (own.items[i]->kind == RX_COLUMN_SPARSE)
            rx_add_phrase(arena, &names, "the sparse features");
        else
            rx_add_phrase(arena, &names, "'%s'", own.items[i]->name);
    const char *what = type->description.text
                           ? rx_cite(draft, type->description.text, type->description.reference)
                           : rx_format(arena, "of the type %s", type->name);
    rx_add_method(draft, "The model '%s' was %s, %s %s", model->spec->name, what,
                  rx_model_can(type, RX_TAKES_COLUMNS) ? "read from" : "using",
                  !own.count                    ? "no predictor"
                  : own.count == all && all > 2 ? "all the predictors"
                                                : rx_join_phrases(arena, names));
    rx_phrases members = {0};
    for (size_t m = 0; m < model->spec->of.count; m++)
        rx_add_phrase(arena, &members, "'%s'", model->spec->of.items[m].text);
    if (model->spec->of.count)
        rx_add_method(draft, "It combined %s", rx_join_phrases(arena, members));
    if (model->spec->options.direction == RX_LOWER_IS_POSITIVE)
        rx_add_method(draft, "Lower values pointed to the outcome");
    if (model->spec->options.solver.firth)
        rx_add_method(draft, "It was fitted by %s",
                      rx_cite(draft, "Firth's penalised likelihood", &firth));
}

static void coding(const rx_methods_draft *draft, const rx_model_result *model) {
    if (!rx_model_can(model->spec->type, RX_TAKES_DESIGN))
        return;
    rx_column_list own = columns_of(draft, model);
    rx_phrases references = {0};
    bool has_text = false;
    for (size_t i = 0; i < own.count; i++) {
        const rx_column *column = own.items[i];
        has_text |= column->kind == RX_COLUMN_TEXT;
        if (column->kind == RX_COLUMN_LEVELS && column->level_count)
            rx_add_phrase(draft->arena, &references, "'%s' for '%s'",
                          column->levels[column->reference], column->name);
    }
    if (references.count && is_penalised(draft, model))
        rx_add_method(draft, "Every category had an indicator variable");
    else if (references.count)
        rx_add_method(draft, "Categories entered as indicator variables, with the reference %s",
                      rx_join_phrases(draft->arena, references));
    if (has_text)
        rx_add_method(draft, "Text entered as the tf-idf weights of its words");
}

/* Adds "BEFORE 4 UNITs for 'age'" for each entry of a key such as `knots` that is above `none`. */
static size_t add_expansions(rx_arena *arena, rx_phrases *terms, rx_number_map map, double none,
                             const char *before, const char *unit) {
    size_t known = terms->count;
    for (size_t i = 0; i < map.count; i++) {
        const char *column = map.items[i].key.text;
        if (map.items[i].value > none)
            rx_add_phrase(arena, terms, "%s %g%s%s for %s", before, map.items[i].value, unit,
                          *unit && map.items[i].value > 1 ? "s" : "",
                          column ? rx_format(arena, "'%s'", column) : "the numeric predictors");
    }
    return terms->count - known;
}

static void terms(const rx_methods_draft *draft, const rx_model_result *model) {
    rx_arena *arena = draft->arena;
    const rx_feature_options *features = &model->spec->features;
    rx_column_list own = columns_of(draft, model);
    size_t numeric = 0, restricted = 0, splines = 0;
    for (size_t i = 0; i < own.count; i++)
        numeric += own.items[i]->kind == RX_COLUMN_NUMBER;
    rx_phrases list = {0};
    if (numeric) {
        restricted = add_expansions(arena, &list, features->rcs, 0,
                                    "a restricted cubic spline with", " knot");
        splines = add_expansions(arena, &list, features->knots, 0, "a cubic B-spline with",
                                 " inner knot");
        add_expansions(arena, &list, features->degree, 1, "powers up to", "");
    }
    if (features->interactions && numeric > 1)
        rx_add_phrase(arena, &list, "the products of all pairs of numeric predictors");
    for (size_t i = 0; i < features->terms.count; i++)
        rx_add_phrase(arena, &list, "the term '%s'", features->terms.items[i].text);
    if (list.count)
        rx_add_method(draft, "It included %s", rx_join_phrases(arena, list));
    if (restricted + splines)
        rx_add_method(
            draft, "%s",
            rx_cite(draft,
                    "Knots lay at quantiles of the training rows, as far as tied values allowed",
                    restricted ? &harrell : NULL));
}

static const char *hyperparameter_label(rx_arena *arena, const char *name) {
    return strcmp(name, "l2") == 0   ? "ridge penalty"
           : strcmp(name, "l1") == 0 ? "lasso penalty"
                                     : rx_format(arena, "setting '%s'", name);
}

/* What sets trees apart. Their fixed settings are given by their keys, as they are many. */
static void trees(const rx_methods_draft *draft, const rx_model_result *model) {
    rx_arena *arena = draft->arena;
    const rx_model_spec *spec = model->spec;
    if (!spec->type->adds_trees)
        return;
    rx_phrases fixed = {0}, monotone = {0};
    for (size_t i = 0; i < rx_hyperparameter_count(spec->type); i++)
        if (spec->grids[i].count == 1 && !spec->grids[i].automatic)
            rx_add_phrase(arena, &fixed, "%s = %g", spec->type->hyperparameters[i]->name,
                          spec->grids[i].values[0]);
    if (fixed.count)
        rx_add_method(draft, "It had the settings %s", rx_join_phrases(arena, fixed));
    if (rx_spec_stops_early(spec))
        rx_add_method(draft,
                      "Trees were added in each fold of an inner %zu-fold cross-validation until "
                      "the held-out loss stopped falling, after %s in the final fit, and %s",
                      spec->tune_folds,
                      rx_counted(arena, final_fit(draft, model)->iterations, "round"),
                      draft->results->experiment->validation.method == RX_VALIDATE_TIME
                          ? "as many rounds were then fitted to all training rows"
                          : "the scores of those fits were averaged");
    rx_number_map signs = spec->options.monotone;
    for (size_t i = 0; i < signs.count; i++)
        rx_add_phrase(arena, &monotone, "%s with '%s'", signs.items[i].value > 0 ? "rise" : "fall",
                      signs.items[i].key.text);
    if (monotone.count)
        rx_add_method(draft, "Its score could only %s", rx_join_phrases(arena, monotone));
}

static void hyperparameters(const rx_methods_draft *draft, const rx_model_result *model) {
    rx_arena *arena = draft->arena;
    const rx_model_spec *spec = model->spec;
    rx_phrases fixed = {0}, tuned = {0}, chosen = {0};
    for (size_t i = 0; i < rx_hyperparameter_count(spec->type); i++) {
        const char *label = hyperparameter_label(arena, spec->type->hyperparameters[i]->name);
        rx_grid grid = spec->grids[i];
        double value = final_fit(draft, model)->candidate.values[i];
        if (grid.count > 1) {
            double first = grid.values[0], last = grid.values[grid.count - 1];
            rx_add_phrase(arena, &tuned, "the %s among %zu values from %g to %g", label, grid.count,
                          fmin(first, last), fmax(first, last));
            rx_add_phrase(arena, &chosen, "%.4g", value);
        } else if (value > 0 && !spec->type->adds_trees) {
            rx_add_phrase(arena, &fixed, "a %s of %g", label, value);
        }
    }
    if (fixed.count)
        rx_add_method(draft, "It had %s", rx_join_phrases(arena, fixed));
    if (tuned.count)
        rx_add_method(draft,
                      "An inner %zu-fold cross-validation of the training rows chose, by %s, %s; "
                      "the final fit took %s",
                      spec->tune_folds, rx_metric_in_words(draft, spec->tune_metric),
                      rx_join_phrases(arena, tuned), rx_join_phrases(arena, chosen));
    if (!is_penalised(draft, model) || spec->type->adds_trees)
        return;
    rx_column_list own = columns_of(draft, model);
    bool scaled = false;
    for (size_t i = 0; i < own.count; i++)
        scaled |= own.items[i]->kind == RX_COLUMN_NUMBER && !own.items[i]->never_scaled;
    rx_add_method(draft, "The penalty was added to the summed loss%s",
                  scaled && spec->features.scale ? ", with the numeric terms standardised" : "");
}

static void balancing(const rx_methods_draft *draft, const rx_model_result *model) {
    const rx_model_spec *spec = model->spec;
    const rx_outcome *outcome = &draft->results->dataset->outcome;
    if (spec->resample != RX_RESAMPLE_NONE)
        rx_add_method(draft, "The classes of its training rows were made equally large by %s",
                      spec->resample == RX_RESAMPLE_SMOTE  ? rx_cite(draft, "SMOTE", &chawla)
                      : spec->resample == RX_RESAMPLE_OVER ? "random oversampling"
                                                           : "random undersampling");
    rx_phrases weights = {0};
    for (size_t k = 0; spec->class_weights && k < outcome->classes; k++)
        rx_add_phrase(draft->arena, &weights, "%g for '%s'", spec->class_weights[k],
                      outcome->labels[k]);
    if (spec->balanced)
        rx_add_method(draft, "In training, the classes were weighted inversely to their size");
    else if (weights.count)
        rx_add_method(draft, "The class weights in training were %s",
                      rx_join_phrases(draft->arena, weights));
}

/* The scores from which a calibration and a threshold are learned. */
static const char *inner_scores(rx_arena *arena, const rx_model_spec *spec) {
    return rx_model_can(spec->type, RX_PRETRAINED)
               ? "the training rows"
               : rx_format(arena, "the predictions of an inner %zu-fold cross-validation",
                           spec->tune_folds);
}

static void calibration(const rx_methods_draft *draft, const rx_model_result *model) {
    rx_calibrate method = model->spec->calibrate;
    if (method != RX_CALIBRATE_NONE)
        rx_add_method(draft, "It was calibrated by %s on %s",
                      method == RX_CALIBRATE_PLATT ? rx_cite(draft, "Platt scaling", &platt)
                                                   : "isotonic regression",
                      inner_scores(draft->arena, model->spec));
}

static const char *goal_of(const rx_methods_draft *draft, rx_threshold_rule rule) {
    rx_arena *arena = draft->arena;
    switch (rule.kind) {
    case RX_THRESHOLD_F1:
        return "maximise F1";
    case RX_THRESHOLD_YOUDEN:
        return rx_cite(draft, "maximise Youden's index", &youden);
    case RX_THRESHOLD_MCC:
        return "maximise the Matthews correlation";
    case RX_THRESHOLD_RECALL:
        return rx_format(arena, "aim at a sensitivity of at least %g", rule.value);
    case RX_THRESHOLD_PRECISION:
        return rx_format(arena, "aim at a positive predictive value of at least %g", rule.value);
    case RX_THRESHOLD_SPECIFICITY:
        return rx_format(arena, "aim at a specificity of at least %g", rule.value);
    case RX_THRESHOLD_TOP:
        return rx_format(arena, "flag at most %g%% of the rows", 100 * rule.value);
    case RX_THRESHOLD_COST:
        return rx_format(
            arena, "minimise the cost, at %g for a false positive and %g for a false negative,",
            rule.cost_fp, rule.cost_fn);
    case RX_THRESHOLD_ROW_COSTS:
        return "minimise the stated costs";
    case RX_THRESHOLD_DEFAULT:
    case RX_THRESHOLD_FIXED:
        break;
    }
    return NULL;
}

static void threshold(const rx_methods_draft *draft, const rx_model_result *model) {
    const rx_model_spec *spec = model->spec;
    if (draft->results->dataset->outcome.kind != RX_TWO_CLASSES)
        return;
    const char *scale = rx_spec_ends_in_probabilities(spec) ? "a probability" : "a score";
    const char *goal = goal_of(draft, spec->threshold);
    double value = final_fit(draft, model)->threshold;
    if (goal)
        rx_add_method(draft,
                      "Its threshold was chosen to %s on %s, and was %s of %.4g in the final fit",
                      goal, inner_scores(draft->arena, spec), scale, value);
    else
        rx_add_method(draft, "Its threshold was fixed at %s of %g", scale, value);
}

static void inference(const rx_methods_draft *draft, const rx_model_result *model) {
    const rx_inference *of = &model->inference;
    bool has_limits = false;
    rx_phrases dropped = {0};
    for (const rx_coefficient *row = of->coefficients;
         row && row < of->coefficients + of->coefficient_count; row++) {
        has_limits |= !isnan(row->low);
        bool of_first_class = strcmp(row->class_name, of->coefficients->class_name) == 0;
        if (isnan(row->estimate) && of_first_class)
            rx_add_phrase(draft->arena, &dropped, "'%s'", row->term);
    }
    if (dropped.count && !is_penalised(draft, model))
        rx_add_method(
            draft,
            "Its final fit had no estimate for %s, as the data held no separate information on %s",
            rx_join_phrases(draft->arena, dropped), dropped.count > 1 ? "them" : "it");
    const char *method = model->spec->options.solver.firth
                             ? "profile penalised-likelihood intervals"
                         : !of->method ? "Wald intervals"
                         : draft->results->dataset->group_count
                             ? "Wald intervals from a cluster-robust sandwich variance"
                             : "Wald intervals from a sandwich variance";
    if (has_limits)
        rx_add_method(draft, "Its coefficients were given %s", method);
    if (!final_fit(draft, model)->converged)
        rx_add_method(draft, "Its final fit did not converge");
}

void rx_methods_models(const rx_methods_draft *draft) {
    static model_maker *const makers[] = {type_and_columns, coding,    terms,       trees,
                                          hyperparameters,  balancing, calibration, threshold,
                                          inference};
    size_t count = rx_baseline_of(draft->results);
    for (size_t m = 0; m < count && m < MOST_DESCRIBED_MODELS; m++) {
        rx_start_paragraph(draft);
        for (size_t i = 0; i < RX_COUNT(makers); i++)
            makers[i](draft, &draft->results->models[m]);
    }
    if (count > MOST_DESCRIBED_MODELS)
        rx_add_method(draft, "The file experiment.yaml defines %s",
                      rx_counted(draft->arena, count - MOST_DESCRIBED_MODELS, "further model"));
}

void rx_methods_baseline(const rx_methods_draft *draft) {
    rx_add_method(draft, "A baseline without predictors gave every row the %s of the training rows",
                  draft->results->dataset->outcome.kind == RX_REGRESSION ? "mean outcome"
                                                                         : "class shares");
}
