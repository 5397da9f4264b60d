/* Turns the odds ratios into odds_ratios.csv, a table for a manuscript with its notes, and the rows
 * of the figure `coefficients`. It also says why a model has none. */
#include "run/analyses/odds_ratios/odds_ratios.h"

#include "features/transform/by_column.h"
#include "model/inference/coefficients.h"
#include "run/verdict/model_ranking.h"

enum { MOST_PAGE_ROWS = 200 };

/* One row of the step's numbers. */
typedef struct {
    rx_odds_numbers numbers;
    const rx_column *column;
    rx_odds_kind kind;
    bool is_first; /* of its column */
} odds_row;

typedef struct {
    const rx_gathering *gathering;
    rx_arena *arena;
    const rx_model_result *model;
    odds_row *rows;
    size_t count;
} odds_table;

static const char *name_of(const rx_column *column) {
    return column->label && *column->label ? column->label : column->name;
}

static const char *value_of(rx_arena *arena, const odds_row *row, double value) {
    if (row->column->kind == RX_COLUMN_LEVELS)
        return value < 0 ? "(missing)" : row->column->levels[(size_t)value];
    return rx_format(arena, fabs(value) < 1e5 || fabs(value) >= 1e15 ? "%.5g" : "%.0f", value);
}

/* "per 10", "55 vs 31" or "former vs never" */
static const char *contrast_of(rx_arena *arena, const odds_row *row) {
    const char *value = value_of(arena, row, row->numbers.value);
    if (row->kind == RX_ODDS_OF_FLAG)
        return "1 vs 0";
    if (row->kind == RX_ODDS_OF_MISSING)
        return "(missing) vs mean";
    if (row->kind == RX_ODDS_OF_STEP)
        return rx_format(arena, "per %s", value);
    return rx_format(arena, "%s vs %s", value, value_of(arena, row, row->numbers.base));
}

static bool is_step(const odds_row *row) {
    return row->kind == RX_ODDS_OF_STEP || row->kind == RX_ODDS_OF_FLAG;
}

static const char *level_of(rx_arena *arena, const odds_row *row) {
    if (row->column->kind == RX_COLUMN_LEVELS)
        return value_of(arena, row, row->numbers.value);
    if (row->kind == RX_ODDS_OF_MISSING)
        return "(missing)";
    if (is_step(row))
        return contrast_of(arena, row);
    return rx_format(arena, "%s (%s)", contrast_of(arena, row),
                     row->kind == RX_ODDS_OF_RANGE ? "highest vs lowest"
                                                   : "third vs first quartile");
}

/* ---- The three forms of the table ---- */

static void add_file_row(const odds_table *table, const odds_row *row) {
    static const char *const columns[] = {"model",  "column", "level",     "unit",       "rows",
                                          "events", "crude",  "crude_low", "crude_high", "adjusted",
                                          "low",    "high",   "p_value",   NULL};
    rx_add_result_row(table->arena, table->gathering->out, "odds_ratios", columns,
                      (rx_result_cell[]){{.text = table->model->spec->name},
                                         {.text = row->column->name},
                                         {.text = is_step(row) ? "" : level_of(table->arena, row)},
                                         {.number = is_step(row) ? row->numbers.value : NAN},
                                         {.number = row->numbers.rows},
                                         {.number = row->numbers.events},
                                         {.number = row->numbers.crude.value},
                                         {.number = row->numbers.crude.low},
                                         {.number = row->numbers.crude.high},
                                         {.number = row->numbers.adjusted.value},
                                         {.number = row->numbers.adjusted.low},
                                         {.number = row->numbers.adjusted.high},
                                         {.number = row->numbers.adjusted.p_value}});
}

static const char *ratio_in_words(rx_arena *arena, const odds_row *row, rx_odds_ratio ratio) {
    if (row->kind == RX_ODDS_OF_REFERENCE)
        return "1 (reference)";
    if (isnan(ratio.value))
        return "not estimable";
    if (ratio.value == 0 || isinf(ratio.value))
        return "needs a smaller unit";
    return rx_format_ratio_interval(arena, ratio.value, ratio.low, ratio.high);
}

static void add_page_table(const odds_table *table, const char *note) {
    rx_arena *arena = table->arena;
    const rx_results *results = table->gathering->results;
    const rx_outcome *outcome = &results->dataset->outcome;
    const char *confidence = rx_format_confidence(arena, results->experiment->report.confidence);
    rx_page_table *page = rx_add_page_table(
        table->gathering,
        rx_format(arena, "Odds ratios (OR) of %s = %s in '%s'%s", outcome->name,
                  outcome->labels[outcome->positive], table->model->spec->name,
                  table->count > MOST_PAGE_ROWS
                      ? rx_format(arena, ": the first %d rows", MOST_PAGE_ROWS)
                      : ""),
        rx_format(arena,
                  "Predictor|Level or contrast|#N|#Events, n (%%)|#Crude OR (%s CI)|"
                  "#Adjusted OR (%s CI)|#p",
                  confidence, confidence));
    page->note = note;
    for (size_t i = 0; i < table->count && i < MOST_PAGE_ROWS; i++) {
        const odds_row *row = &table->rows[i];
        double rows = row->numbers.rows, p_value = row->numbers.adjusted.p_value;
        const char *cells[] = {row->is_first ? name_of(row->column) : "",
                               level_of(arena, row),
                               rx_format_rows(arena, rows),
                               rx_format_count_of(arena, row->numbers.events, rows),
                               ratio_in_words(arena, row, row->numbers.crude),
                               ratio_in_words(arena, row, row->numbers.adjusted),
                               isnan(p_value) ? "" : rx_format_p_value(arena, p_value)};
        for (size_t c = 0; c < RX_COUNT(cells); c++)
            rx_add_page_cell(table->gathering, cells[c]);
    }
}

/* The adjusted odds ratios in the form of coefficients, which is what the figure draws. */
static const rx_inference *figure_rows(const odds_table *table) {
    rx_arena *arena = table->arena;
    rx_inference *shown = RX_NEW(arena, rx_inference, 1);
    for (const odds_row *row = table->rows; row < table->rows + table->count; row++) {
        rx_odds_ratio ratio = row->numbers.adjusted;
        if (row->kind == RX_ODDS_OF_REFERENCE || ratio.state == RX_CONTRAST_DROPPED)
            continue;
        rx_coefficient *to = RX_PUSH(arena, shown->coefficients, shown->coefficient_count);
        *to = rx_bare_coefficient(
            "", rx_format(arena, "%s: %s", name_of(row->column), contrast_of(arena, row)), 0);
        to->odds_ratio = ratio.value;
        to->odds_low = ratio.low;
        to->odds_high = ratio.high;
        to->term_scale = row->numbers.spread;
    }
    return shown;
}

/* ---- The notes ---- */

/* Each of these names a row that its note is about, and is NULL for the other rows. */
typedef const char *(*row_namer)(const odds_table *table, const odds_row *row);

static const char *named_if(const odds_table *table, const odds_row *row, bool holds) {
    if (!holds)
        return NULL;
    if (row->column->kind != RX_COLUMN_LEVELS && row->kind != RX_ODDS_OF_MISSING)
        return name_of(row->column);
    return rx_format(table->arena, "%s = %s", name_of(row->column), level_of(table->arena, row));
}

static bool has_state(const odds_row *row, rx_contrast_state state) {
    return row->numbers.crude.state == state || row->numbers.adjusted.state == state;
}

static const char *if_diverging(const odds_table *table, const odds_row *row) {
    return named_if(table, row, has_state(row, RX_CONTRAST_DIVERGING));
}

static const char *if_dropped(const odds_table *table, const odds_row *row) {
    return named_if(table, row, has_state(row, RX_CONTRAST_DROPPED));
}

static const char *if_unfitted(const odds_table *table, const odds_row *row) {
    return named_if(table, row, has_state(row, RX_CONTRAST_UNFITTED));
}

static const char *if_wald(const odds_table *table, const odds_row *row) {
    return named_if(table, row, has_state(row, RX_CONTRAST_WALD));
}

static bool lacks_limits(rx_odds_ratio ratio) {
    return !isnan(ratio.value) && isnan(ratio.low + ratio.high);
}

static const char *if_no_limits(const odds_table *table, const odds_row *row) {
    return named_if(table, row,
                    row->kind != RX_ODDS_OF_REFERENCE &&
                        (lacks_limits(row->numbers.crude) || lacks_limits(row->numbers.adjusted)));
}

static const char *if_curved(const odds_table *table, const odds_row *row) {
    return named_if(table, row, row->kind == RX_ODDS_OF_QUARTILES || row->kind == RX_ODDS_OF_RANGE);
}

static const char *if_crossed(const odds_table *table, const odds_row *row) {
    size_t input = (size_t)row->numbers.column;
    const rx_transform *transform = rx_predictor_transform(table->model->predictor);
    if (!row->is_first || !rx_use_of_column(transform, input).is_crossed)
        return NULL;
    return rx_format(table->arena, "%s = %s", name_of(row->column),
                     value_of(table->arena, row, row->numbers.held));
}

static const char *if_filled_in(const odds_table *table, const odds_row *row) {
    if (!row->is_first || row->numbers.missing == 0)
        return NULL;
    return rx_format(table->arena, "%s (%s)", name_of(row->column),
                     rx_format_rows(table->arena, row->numbers.missing));
}

static const char *if_indicated(const odds_table *table, const odds_row *row) {
    if (row->kind != RX_ODDS_OF_MISSING)
        return NULL;
    return rx_format(table->arena, "%s (%s)", name_of(row->column),
                     value_of(table->arena, row, row->numbers.base));
}

/* A note is its start, the list of its rows, and its end. */
static const struct {
    row_namer name;
    const char *start, *end;
} notes[] = {
    {if_diverging, "No finite odds ratio exists for ",
     ": the classes are separated, as when a level or its reference has no events or only events. "
     "Merge rare levels, or set `firth: true`."},
    {if_dropped, "No odds ratio can be estimated for ",
     ". Such a predictor is constant, enters through an interaction alone, or follows from earlier "
     "ones, whose odds ratios then hold its effect too."},
    {if_unfitted, "The crude fit stopped short of its optimum for ", "."},
    {if_no_limits, "An interval is missing for ",
     ": there are too few groups or rows to measure it, or its profile could not be followed."},
    {if_wald, "The intervals and p-values are Wald's for ", ", where several terms act together."},
    {if_curved, "The effect is curved for ",
     ", so an odds ratio holds only for the two values shown."},
    {if_crossed, "In an interaction, an adjusted odds ratio holds with the other factors at ",
     " (reference level or median)."},
    {if_indicated, "A missing number is compared with the mean of ", "."},
    {if_filled_in, "Missing values were filled in with the mean or the commonest level for ",
     ". N includes those rows, and the intervals treat the filled values as observed."},
};

static const char *table_note(const odds_table *table) {
    rx_text text = rx_text_new(table->arena);
    rx_text_put(&text, "A crude odds ratio is from that predictor alone. An adjusted one is from "
                       "the whole model, and p is its test.");
    if (table->model->spec->options.solver.firth)
        rx_text_put(&text, " All fits have Firth's penalty, with intervals and p-values from its "
                           "profile likelihood.");
    else if (table->model->inference.method)
        rx_text_put(&text, " All intervals and p-values rest on a sandwich covariance.");
    if (table->gathering->results->dataset->sampling_weights)
        rx_text_put(&text, " The odds ratios are weighted; N and events are not.");
    const char **names = RX_NEW(table->gathering->scratch, const char *, table->count);
    for (size_t n = 0; n < RX_COUNT(notes); n++) {
        size_t count = 0;
        for (size_t i = 0; i < table->count; i++) {
            names[count] = notes[n].name(table, &table->rows[i]);
            count += names[count] != NULL;
        }
        if (count)
            rx_text_printf(&text, " %s%s%s", notes[n].start,
                           rx_format_list(table->arena, names, count), notes[n].end);
    }
    return text.chars;
}

/* ---- The analysis ---- */

static const char *why_no_inference(const rx_results *results, size_t model) {
    const rx_model_spec *spec = results->models[model].spec;
    if (rx_final_fit_is_penalised(results, model))
        return "Its penalty shrinks the odds ratios toward 1, and leaves them no valid intervals. "
               "Add a logistic model without `l2` and `l1`, with `firth: true` if events are few.";
    if (spec->balanced || spec->class_weights || spec->resample != RX_RESAMPLE_NONE)
        return "Class weights and resampling change the sample, so intervals would not describe "
               "the data. Add a logistic model without them, and give it a `threshold` instead.";
    const char *note = results->models[model].inference.note;
    return note ? note : "It has over 2,000 coefficients. Name fewer `features`.";
}

static rx_status gather_model(const rx_gathering *gathering, size_t model, rx_error *error) {
    (void)error;
    rx_numbers numbers = gathering->steps[model].final_fit;
    odds_table table = {gathering, gathering->arena, &gathering->results->models[model],
                        .count = numbers.count / RX_ODDS_FIELDS};
    if (!table.count) {
        rx_analysis_say(gathering, "'%s' is left out. %s", table.model->spec->name,
                        why_no_inference(gathering->results, model));
        return RX_OK;
    }
    size_t column_count;
    const rx_column *const *columns =
        rx_feature_plan_columns(table.model->spec->plan, &column_count);
    table.rows = RX_NEW(gathering->scratch, odds_row, table.count);
    for (size_t i = 0; i < table.count; i++) {
        rx_odds_numbers own = ((const rx_odds_numbers *)numbers.values)[i];
        const rx_column *column = columns[(size_t)own.column];
        table.rows[i] = (odds_row){own, column, (rx_odds_kind)own.kind,
                                   i == 0 || table.rows[i - 1].column != column};
        add_file_row(&table, &table.rows[i]);
    }
    add_page_table(&table, table_note(&table));
    gathering->out->method.text =
        "Crude odds ratios were estimated by logistic regression on each predictor alone, and "
        "adjusted ones from the model fitted to all rows";
    gathering->out->figure_data[model] = figure_rows(&table);
    return RX_OK;
}

static const char *why_not_suited(const rx_outcome *outcome, const rx_model_spec *spec) {
    if (outcome->kind == RX_REGRESSION)
        return "a regression has no odds, and its effects are in coefficients.csv";
    if (outcome->kind == RX_MANY_CLASSES)
        return "the table needs two classes; name one in `data.positive` to set it against the "
               "rest";
    if (spec->type != &rx_logistic_type)
        return "the table needs a model of `type: logistic`; add one with the columns of interest";
    size_t count;
    const rx_column *const *columns = rx_feature_plan_columns(spec->plan, &count);
    for (size_t c = 0; c < count; c++)
        if (columns[c]->kind != RX_COLUMN_NUMBER && columns[c]->kind != RX_COLUMN_LEVELS)
            return "free text and sparse input have no odds ratio as a whole; add a model whose "
                   "`features` are numeric or categorical";
    return count ? NULL : "it has no features";
}

static bool applies(const rx_plan *plan, size_t model, const char **why_not) {
    if (model == rx_baseline_index(plan->experiment))
        return false;
    *why_not = why_not_suited(&plan->dataset->outcome, &plan->experiment->models[model]);
    return !*why_not;
}

const rx_analysis rx_odds_ratios_analysis = {.name = "odds_ratios",
                                             .title = "Odds ratios",
                                             .asked_for_by = RX_WANTS_ODDS_RATIOS,
                                             .applies = applies,
                                             .in_final_fit = rx_estimate_odds_ratios,
                                             .gather_model = gather_model};
