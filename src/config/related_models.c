/* Finds the comparator, the members of blends, and the models whose training can be shared. */
#include "config/related_models.h"

#include "base/dictionary.h"
#include "config/document.h"

#include <string.h>

/* ---- Models by name ---- */

static size_t index_of(const rx_model_spec *models, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(models[i].name, name) == 0)
            return i;
    return RX_NONE;
}

/* The remedy for a `wanted` name that no model has: "did you mean b? Otherwise THEY are a and b".
 */
static const char *offer_names(rx_arena *arena, const rx_model_spec *models, size_t count,
                               const char *wanted, const char *they) {
    const char **names = RX_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = models[i].name;
    const char *near = rx_suggest(wanted, names, count);
    return rx_format(arena, "%s%s are %s",
                     near ? rx_format(arena, "did you mean %s? Otherwise ", near) : "", they,
                     rx_format_list(arena, names, count));
}

rx_status rx_find_comparator(rx_arena *arena, rx_experiment *experiment, rx_error *error) {
    rx_report_options *report = &experiment->report;
    if (!report->against)
        return RX_OK;
    report->comparator = index_of(experiment->models, experiment->model_count, report->against);
    if (report->comparator != RX_NONE)
        return RX_OK;
    return RX_INVALID_AT(
        error, rx_place_of(rx_yaml_find(experiment->document, "report"), "against"),
        "`against` cannot be \"%.80s\", as no model has that name; %s", report->against,
        offer_names(arena, experiment->models, experiment->model_count, report->against,
                    "the models"));
}

/* ---- Members ---- */

/* A saved blend holds every member whole, as often as it is named. */
enum { MOST_LEVELS = 5, MOST_MEMBERS = 100 };

/* Visits all that lies below the blend path[level], and counts it in `visited`. */
static rx_status check_nesting(const rx_model_spec *models, size_t *path, size_t level,
                               size_t *visited, rx_error *error) {
    const rx_model_spec *blend = &models[path[level]];
    for (size_t m = 0; m < blend->of.count; m++) {
        size_t member = blend->members[m];
        for (size_t above = 0; above <= level; above++)
            if (path[above] == member)
                return RX_INVALID_AT(error, blend->of.items[m].place,
                                     "the blend '%s' would contain itself; remove \"%s\" from the "
                                     "`of` of '%s'",
                                     models[member].name, models[member].name, blend->name);
        if (++*visited > MOST_MEMBERS || level == MOST_LEVELS)
            return RX_INVALID_AT(error, models[*path].place,
                                 "the blend '%s' is too large; give it at most %d members in all, "
                                 "in at most %d levels of blends",
                                 models[*path].name, MOST_MEMBERS, MOST_LEVELS);
        path[level + 1] = member;
        RX_TRY(check_nesting(models, path, level + 1, visited, error));
    }
    return RX_OK;
}

rx_status rx_find_members(rx_arena *arena, rx_model_spec *models, size_t count, rx_error *error) {
    for (rx_model_spec *blend = models; blend < models + count; blend++) {
        size_t *members = RX_NEW(arena, size_t, blend->of.count);
        blend->members = members;
        for (size_t m = 0; m < blend->of.count; m++) {
            rx_name wanted = blend->of.items[m];
            members[m] = index_of(models, count, wanted.text);
            if (members[m] == RX_NONE)
                return RX_INVALID_AT(error, wanted.place,
                                     "`of` names \"%.80s\", which is not among the `models`; %s",
                                     wanted.text,
                                     offer_names(arena, models, count, wanted.text, "they"));
            for (size_t earlier = 0; earlier < m; earlier++)
                if (members[earlier] == members[m])
                    return RX_INVALID_AT(error, wanted.place, "`of` names \"%s\" twice; keep one",
                                         wanted.text);
        }
    }
    for (size_t i = 0; i < count; i++) {
        size_t path[MOST_LEVELS + 1] = {i}, visited = 0;
        RX_TRY(check_nesting(models, path, 0, &visited, error));
        /* The report counts a blend's inner folds as those of its first member. */
        const rx_model_spec *first = &models[i];
        while (first->of.count)
            first = &models[first->members[0]];
        models[i].tune_folds = first->tune_folds;
    }
    return RX_OK;
}

static rx_status check_probabilities(const rx_model_spec *models, const rx_model_spec *blend,
                                     rx_error *error) {
    for (size_t m = 0; m < blend->of.count; m++)
        if (!rx_spec_ends_in_probabilities(&models[blend->members[m]]))
            return RX_INVALID_AT(error, blend->of.items[m].place,
                                 "the blend '%s' needs probabilities, and '%s' gives only scores; "
                                 "add `calibrate: platt` to that model, or remove it from `of`",
                                 blend->name, models[blend->members[m]].name);
    return RX_OK;
}

/* ---- Shared fits ---- */

/* The keys that decide a model's fit, as they are written. The threshold and the calibration come
 * after the fit, unless tuning counts predicted classes. A pretrained model has no fit to share. */
static rx_text keys_of_fit(rx_arena *arena, const rx_model_spec *model) {
    rx_text text = rx_text_new(arena);
    if (!model->node || rx_model_can(model->type, RX_PRETRAINED)) {
        rx_text_printf(&text, "name: %s", model->name);
        return text;
    }
    bool counts = rx_spec_is_tuned(model) && rx_metric_needs_threshold(model->tune_metric);
    for (const rx_key *key = rx_keys_of(&rx_model_section); key->name; key++) {
        const rx_yaml *value = rx_yaml_find(model->node, key->name);
        bool decides = strcmp(key->name, "threshold") == 0 || strcmp(key->name, "calibrate") == 0;
        if (value && strcmp(key->name, "name") != 0 && (counts || !decides))
            rx_text_printf(&text, "\n%s: %s", key->name, rx_document_text(arena, value));
    }
    return text;
}

static void join_families(rx_model_spec *models, size_t count, size_t a, size_t b) {
    size_t one = models[a].family, other = models[b].family;
    for (size_t i = 0; one != other && i < count; i++)
        if (models[i].family == one || models[i].family == other)
            models[i].family = one < other ? one : other;
}

rx_status rx_relate_models(rx_arena *arena, rx_model_spec *models, size_t count,
                           const rx_outcome *outcome, rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_dictionary *fits = rx_dictionary_new(scratch);
    size_t *owners = RX_NEW(scratch, size_t, count), owner_count = 0;
    for (size_t i = 0; i < count; i++) {
        rx_text keys = keys_of_fit(scratch, &models[i]);
        size_t fit = rx_dictionary_add(fits, keys.chars, keys.length);
        if (fit == owner_count)
            owners[owner_count++] = i;
        models[i].fit_owner = models[i].family = owners[fit];
        models[owners[fit]].lends_inner_scores |= rx_spec_needs_inner_scores(&models[i]);
    }
    rx_arena_free(scratch);
    for (size_t i = 0; i < count; i++) {
        if (outcome->kind != RX_REGRESSION)
            RX_TRY(check_probabilities(models, &models[i], error));
        for (size_t m = 0; m < models[i].of.count; m++) {
            models[models[models[i].members[m]].fit_owner].lends_inner_scores = true;
            join_families(models, count, i, models[i].members[m]);
        }
    }
    return RX_OK;
}
