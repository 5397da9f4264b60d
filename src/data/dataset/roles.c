/* Gives each column the roles that the experiment names: target, weight, feature and so on. */
#include "data/dataset/loader.h"

static rx_names single(const rx_name *name) {
    return (rx_names){(rx_name *)name, name->text != NULL};
}

/* Roles that one column cannot have together. */
static rx_status check_roles(unsigned roles, rx_name name, rx_error *error) {
    if (roles & RX_IS_TARGET && roles & (RX_NEEDS_NUMBERS | RX_IS_LISTED | RX_IS_TEXT))
        return RX_INVALID_AT(error, name.place,
                             "\"%s\" is the target, so it cannot also be a feature, a weight, a "
                             "cost or a score; name another column",
                             name.text);
    unsigned types = (roles & RX_IS_CATEGORICAL ? 1u : 0) + (roles & RX_IS_TEXT ? 1u : 0) +
                     (roles & RX_NEEDS_NUMBERS ? 1u : 0);
    if (types > 1)
        return RX_INVALID_AT(error, name.place,
                             "\"%s\" can be only one of categorical, text and the numbers of a "
                             "weight, cost or score; remove it from one list",
                             name.text);
    return RX_OK;
}

static rx_status set_named_roles(rx_loader *loader, rx_error *error) {
    const rx_data_options *options = loader->options;
    const struct {
        rx_names names;
        unsigned role;
    } lists[] = {{single(&options->weight), RX_IS_WEIGHT},
                 {options->score_columns, RX_IS_SCORE},
                 {single(&options->costs.tp.column), RX_IS_COST},
                 {single(&options->costs.fp.column), RX_IS_COST},
                 {single(&options->costs.fn.column), RX_IS_COST},
                 {single(&options->costs.tn.column), RX_IS_COST},
                 {single(&options->group), RX_IS_GROUP},
                 {single(&options->fold), RX_IS_FOLD},
                 {options->time, RX_IS_TIME},
                 {options->id, RX_IS_ID},
                 {options->ignore, RX_IS_IGNORED},
                 {options->features, RX_IS_LISTED},
                 {options->categorical, RX_IS_CATEGORICAL},
                 {options->text, RX_IS_TEXT},
                 {options->by, RX_IS_BY}};
    loader->roles[loader->target] = RX_IS_TARGET;
    for (size_t list = 0; list < RX_COUNT(lists); list++)
        for (size_t i = 0; i < lists[list].names.count; i++) {
            rx_name name = lists[list].names.items[i];
            size_t column;
            RX_TRY(rx_column_index_require(loader->index, name, &column, error));
            loader->roles[column] |= lists[list].role;
            RX_TRY(check_roles(loader->roles[column], name, error));
        }
    /* These are only candidates: "a*b" may be a column or a product. */
    for (size_t i = 0; i < options->model_features.count; i++) {
        size_t column = rx_column_index_find(loader->index, options->model_features.items[i].text);
        if (column != RX_NONE && column != loader->target)
            loader->roles[column] |= RX_IS_NAMED_BY_MODEL;
    }
    return RX_OK;
}

static void describe_role(const rx_data_options *options, unsigned roles, rx_column *column) {
    static const struct {
        unsigned bit;
        const char *role, *reason;
    } others[] = {{RX_IS_TARGET, "target", "what is predicted"},
                  {RX_IS_WEIGHT, "weight", "named by `weight`"},
                  {RX_IS_SCORE, "score", "named by a `scores` model"},
                  {RX_IS_COST, "cost", "named by `report.costs`"},
                  {RX_IS_GROUP, "group", "named by `validation.group`"},
                  {RX_IS_FOLD, "fold", "named by `validation.column`"},
                  {RX_IS_TIME, "time", "named by `validation.column`"},
                  {RX_IS_ID, "id", "named by `id`"}};
    bool is_offered = options->features.count ? roles & RX_IS_LISTED : !(roles & RX_HAS_OTHER_ROLE);
    column->is_feature = is_offered && !(roles & RX_IS_IGNORED) && !options->features_unused;
    for (size_t i = 0; i < RX_COUNT(others); i++)
        if (roles & others[i].bit) {
            column->role = others[i].role;
            column->reason = others[i].reason;
            return;
        }
    if (column->is_feature || roles & RX_IS_NAMED_BY_MODEL) {
        column->role = "feature";
        column->reason = "a number"; /* until its cells are seen */
    } else if (roles & RX_IS_IGNORED) {
        column->role = "ignored";
        column->reason = "named by `ignore`";
    } else {
        column->role = "unused";
        column->reason = is_offered ? "no model names it" : "not among `features`";
    }
}

bool rx_feeds_models(const rx_loader *loader, size_t column) {
    return loader->dataset->columns[column].is_feature ||
           loader->roles[column] & RX_IS_NAMED_BY_MODEL;
}

size_t rx_loader_column(const rx_loader *loader, rx_name name) {
    return rx_column_index_find(loader->index, name.text);
}

/* Of two columns with one name only the first can be named, so the second is unused if the first
 * is, and an error otherwise. */
static rx_status check_repeats(rx_loader *loader, const size_t *firsts, rx_error *error) {
    const rx_table *table = &loader->table;
    for (size_t i = 0; i < table->column_count; i++) {
        const rx_field *field = &table->columns[i].field;
        if (firsts[i] == i || field->unnamed || table->columns[firsts[i]].field.unnamed)
            continue;
        if (rx_feeds_models(loader, firsts[i]) ||
            loader->roles[firsts[i]] & (RX_HAS_OTHER_ROLE | RX_IS_BY))
            return rx_refuse_repeated_name(&table->files[0], field, error);
        loader->dataset->columns[i] = loader->dataset->columns[firsts[i]];
    }
    return RX_OK;
}

rx_status rx_assign_roles(rx_loader *loader, rx_error *error) {
    const rx_data_options *options = loader->options;
    rx_table *table = &loader->table;
    rx_dataset *dataset = loader->dataset;
    size_t count = table->column_count, *firsts = RX_NEW(loader->scratch, size_t, count);
    dataset->columns = RX_NEW(loader->arena, rx_column, count + 1); /* and a sparse one */
    dataset->column_count = count;
    dataset->column_index = loader->index = rx_column_index_new(loader->arena);
    for (size_t i = 0; i < count; i++) {
        dataset->columns[i].name = table->columns[i].field.name;
        firsts[i] = rx_column_index_add(loader->index, dataset->columns[i].name);
    }
    if (options->target.text)
        RX_TRY(rx_column_index_require(loader->index, options->target, &loader->target, error));
    loader->roles = RX_NEW(loader->scratch, unsigned, count);
    RX_TRY(set_named_roles(loader, error));
    for (size_t i = 0; i < count; i++)
        describe_role(options, loader->roles[i], &dataset->columns[i]);
    RX_TRY(check_repeats(loader, firsts, error));
    return rx_table_add_missing_codes(table, loader->index, true, error);
}

void rx_request_columns(rx_loader *loader) {
    const unsigned spelled =
        RX_IS_GROUP | RX_IS_FOLD | RX_IS_TIME | RX_IS_ID | RX_IS_CATEGORICAL | RX_IS_TEXT;
    for (size_t i = 0; i < loader->table.column_count; i++) {
        rx_cells *cells = &loader->table.columns[i];
        unsigned roles = loader->roles[i];
        bool in_use = rx_feeds_models(loader, i) || roles & RX_HAS_OTHER_ROLE;
        cells->only_divides = !in_use && roles & RX_IS_BY;
        if (in_use)
            rx_cells_request(cells,
                             roles & spelled || cells->field.type > RX_DECLARED_NUMERIC ||
                                 (roles & RX_IS_TARGET && !rx_wants_values(loader->options)));
        else if (rx_may_name_subjects(loader, i) &&
                 rx_column_index_find(loader->index, cells->field.name) == i)
            rx_cells_request(cells, true);
        else if (roles & RX_IS_BY)
            rx_cells_request(cells, roles & spelled || cells->field.type > RX_DECLARED_NUMERIC);
    }
}
