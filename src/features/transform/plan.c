/* Checks a model's feature options against the dataset, and lists the products that they ask for in
 * the order of the model's terms. */
#include "base/system/memory.h"
#include "features/transform/spline.h"
#include "features/transform/term_syntax.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KNOTS = 1000 };

typedef struct {
    rx_product *items;
    size_t count;
} product_list;

/* The keys that curve a numeric column. RCS is read last, and checked against the others. */
typedef enum { DEGREE, KNOTS, RCS, CURVE_KEYS } curve_key;

static const struct {
    const char *name;
    int least, most;
} curve_keys[CURVE_KEYS] = {{"degree", 1, RX_MOST_POWER},
                            {"knots", 0, MOST_KNOTS},
                            {"rcs", RX_LEAST_RESTRICTED_KNOTS, RX_MOST_RESTRICTED_KNOTS}};

/* What is asked of one input. */
typedef struct {
    size_t asked[CURVE_KEYS];
    product_list added; /* by `terms`, of this input alone */
} expansion;

typedef struct {
    rx_arena *arena, *scratch;
    const rx_feature_options *options;
    rx_feature_plan *plan;
    size_t *input_of;     /* for each column, its input plus 1, or 0 if it has none */
    size_t feature_count; /* the first inputs; the rest occur in `terms` alone */
    expansion *expansions;
    product_list crossed; /* the other `terms` */
    rx_dictionary *written;
} planner;

static rx_status add_input(planner *p, const rx_column *column, rx_place place, size_t *input,
                           rx_error *error) {
    rx_feature_plan *plan = p->plan;
    const char *target = plan->dataset->outcome.name;
    if (target && strcmp(target, column->name) == 0)
        return RX_INVALID_AT(error, place,
                             "\"%s\" is the target and cannot be a feature; leave it out",
                             column->name);
    if (column->kind == RX_COLUMN_UNREAD)
        return RX_INVALID_AT(
            error, place,
            "the column \"%s\" cannot be a feature, since its role is: %s; leave it "
            "out or give it no other role",
            column->name, column->role ? column->role : "left out");
    size_t *known = &p->input_of[column - plan->dataset->columns];
    if (!*known) {
        plan->columns[plan->input_count] = column;
        plan->inputs[plan->input_count] =
            (rx_feature_input){.name = column->name, .kind = column->kind, .column = column};
        p->expansions[plan->input_count].asked[DEGREE] = 1;
        *known = ++plan->input_count;
    }
    *input = *known - 1;
    return RX_OK;
}

static rx_status add_features(planner *p, rx_error *error) {
    const rx_dataset *dataset = p->plan->dataset;
    bool by_default = p->options->columns.count == 0;
    rx_names named = by_default ? p->options->order : p->options->columns;
    size_t input;
    for (size_t i = 0; i < named.count; i++) {
        const rx_column *column;
        RX_TRY(rx_dataset_column(dataset, named.items[i], &column, error));
        if (!by_default || column->is_feature)
            RX_TRY(add_input(p, column, named.items[i].place, &input, error));
    }
    for (size_t c = 0; by_default && c < dataset->column_count; c++)
        if (dataset->columns[c].is_feature)
            RX_TRY(add_input(p, &dataset->columns[c], RX_NOWHERE, &input, error));
    p->feature_count = p->plan->input_count;
    return RX_OK;
}

static rx_status refuse_sparse(const planner *p, const char *key, rx_place place, rx_error *error) {
    for (size_t i = 0; i < p->feature_count; i++)
        if (p->plan->inputs[i].kind == RX_COLUMN_SPARSE)
            return RX_INVALID_AT(error, place,
                                 "the design would be too large for memory with `%s` of %zu sparse "
                                 "features; leave the key out",
                                 key, p->plan->columns[i]->sparse.width);
    return RX_OK;
}

/* Reads one entry of `degree`, `knots` or `rcs`. */
static rx_status add_expansion(planner *p, const rx_number_entry *entry, curve_key which,
                               rx_error *error) {
    const char *key = curve_keys[which].name;
    int least = curve_keys[which].least, most = curve_keys[which].most;
    rx_place place = entry->key.place;
    if (!(entry->value >= least && entry->value <= most) || entry->value != floor(entry->value))
        return RX_INVALID_AT(error, place, "`%s` is %g; use a whole number from %d to %d", key,
                             entry->value, least, most);
    size_t first = 0, end = p->feature_count;
    if (entry->key.text) {
        const rx_column *column;
        RX_TRY(rx_dataset_column(p->plan->dataset, entry->key, &column, error));
        end = p->input_of[column - p->plan->dataset->columns];
        if (!end || column->kind != RX_COLUMN_NUMBER)
            return RX_INVALID_AT(
                error, place,
                "`%s` names \"%s\", which is no numeric feature of this model; name "
                "one that is",
                key, column->name);
        first = end - 1;
    } else if (entry->value > least || which == RCS) {
        RX_TRY(refuse_sparse(p, key, place, error));
    }
    for (size_t i = first; i < end; i++) {
        size_t *asked = p->expansions[i].asked;
        if (p->plan->inputs[i].kind != RX_COLUMN_NUMBER)
            continue;
        if (which == RCS && (asked[KNOTS] || asked[DEGREE] > 1))
            return RX_INVALID_AT(error, place,
                                 "both `rcs` and `%s` curve \"%s\"; keep one of them, or give each "
                                 "its own columns, as in `rcs: {COLUMN: 4}`",
                                 asked[KNOTS] ? "knots" : "degree", p->plan->inputs[i].name);
        asked[which] = (size_t)entry->value;
    }
    return RX_OK;
}

static void add_product(planner *p, product_list *list, const rx_term_factor *factors,
                        size_t count) {
    *RX_PUSH(p->arena, list->items, list->count) = (rx_product){
        .factors = rx_copy(p->arena, factors, count, sizeof *factors), .factor_count = count};
}

/* A cubic spline already spans the powers up to 3. */
static size_t highest_power(const expansion *w) {
    return w->asked[KNOTS] && w->asked[DEGREE] < RX_SPLINE_DEGREE ? RX_SPLINE_DEGREE
                                                                  : w->asked[DEGREE];
}

static bool is_numeric_feature(const planner *p, size_t input) {
    return input < p->feature_count && p->plan->inputs[input].kind == RX_COLUMN_NUMBER;
}

static int by_input(const void *left, const void *right) {
    const rx_term_factor *a = left, *b = right;
    if (a->input != b->input)
        return a->input > b->input ? 1 : -1;
    return (int)a->basis - (int)b->basis;
}

/* Whether the other keys, or an earlier term in any order of factors, give this product too. */
static bool is_repeated(planner *p, const rx_term_factor *f, size_t count) {
    if (count == 1 && f->input < p->feature_count && f->basis == RX_BASIS_POWER &&
        f->index <= highest_power(&p->expansions[f->input]))
        return true;
    bool is_interaction = count == 2 && p->options->interactions;
    rx_term_factor *sorted = rx_copy(p->scratch, f, count, sizeof *f);
    qsort(sorted, count, sizeof *sorted, by_input);
    rx_text key = rx_text_new(p->scratch);
    for (size_t i = 0; i < count; i++) {
        is_interaction &=
            is_numeric_feature(p, f[i].input) && f[i].basis == RX_BASIS_POWER && f[i].index == 1;
        rx_text_printf(&key, "%zu %d %zu,", sorted[i].input, (int)sorted[i].basis, sorted[i].index);
    }
    size_t earlier = rx_dictionary_count(p->written);
    return is_interaction || rx_dictionary_add(p->written, key.chars, key.length) < earlier;
}

static rx_status check_factor(const rx_written_factor *factor, size_t count, rx_name term,
                              rx_error *error) {
    rx_column_kind kind = factor->column->kind;
    bool bare = factor->basis == RX_BASIS_POWER && factor->power == 1;
    if (kind == RX_COLUMN_NUMBER || (bare && (kind == RX_COLUMN_LEVELS || count == 1)))
        return RX_OK;
    return RX_INVALID_AT(error, term.place,
                         "the term \"%s\" computes with \"%s\", which %s; use %s", term.text,
                         factor->column->name,
                         kind == RX_COLUMN_LEVELS ? "is categorical" : "holds text or sparse input",
                         bare ? "numeric or categorical columns" : "a numeric column");
}

static rx_status add_term(planner *p, rx_name text, rx_error *error) {
    rx_written_term term;
    RX_TRY(rx_term_parse(p->scratch, p->plan->dataset, text, &term, error));
    rx_term_factor factors[RX_MOST_FACTORS] = {0};
    size_t count = 0;
    for (const rx_written_factor *w = term.factors; w < term.factors + term.count; w++) {
        rx_term_factor factor = {.basis = w->basis, .index = w->power};
        RX_TRY(add_input(p, w->column, text.place, &factor.input, error));
        RX_TRY(check_factor(w, term.count, text, error));
        if (rx_bases[w->basis].needs_positive)
            p->plan->inputs[factor.input].log_place = text.place;
        /* a*a is a^2, and a level times itself is that level. */
        size_t same = 0;
        while (same < count && by_input(&factors[same], &factor) != 0)
            same++;
        if (same == count)
            factors[count++] = factor;
        else if (w->column->kind == RX_COLUMN_NUMBER)
            factors[same].index += factor.index;
    }
    if (!is_repeated(p, factors, count))
        add_product(p, count == 1 ? &p->expansions[factors->input].added : &p->crossed, factors,
                    count);
    return RX_OK;
}

/* Checks the design's size before the products are listed, since even the list may be too large. */
static rx_status require_memory(const planner *p, rx_error *error) {
    enum { BYTES_TO_DESCRIBE = 400 }; /* a product, in the plan, a transform and a design */
    double numeric = 0, derived = 0;
    for (size_t i = 0; i < p->feature_count; i++) {
        const expansion *w = &p->expansions[i];
        numeric += is_numeric_feature(p, i);
        derived += (double)(w->asked[KNOTS] + (w->asked[RCS] ? w->asked[RCS] - 2 : 0) +
                            highest_power(w) - 1);
    }
    if (p->options->interactions) {
        RX_TRY(refuse_sparse(p, "interactions", RX_NOWHERE, error));
        derived += numeric * (numeric - 1) / 2;
    }
    double column = (double)p->plan->dataset->own_rows * sizeof(double) + BYTES_TO_DESCRIBE;
    const char *what = rx_format(p->scratch, "the design of %s terms",
                                 rx_format_count(p->scratch, numeric + derived));
    return rx_require_memory(derived * column, what, error);
}

static void append_all(planner *p, product_list *to, product_list from) {
    for (size_t i = 0; i < from.count; i++)
        *RX_PUSH(p->arena, to->items, to->count) = from.items[i];
}

static void list_products(planner *p) {
    product_list list = {0};
    for (size_t i = 0; i < p->plan->input_count; i++) {
        const expansion *w = &p->expansions[i];
        rx_feature_input *input = &p->plan->inputs[i];
        input->restricted = w->asked[RCS] > 0;
        input->curved = input->restricted || highest_power(w) > 1;
        input->knot_count = w->asked[KNOTS] ? w->asked[KNOTS] + 2 : w->asked[RCS];
        size_t power = 1;
        if (w->asked[KNOTS]) {
            for (size_t k = 1; k <= rx_bases[RX_BASIS_BSPLINE].count(input); k++)
                add_product(p, &list, &(rx_term_factor){i, RX_BASIS_BSPLINE, k}, 1);
            power = RX_SPLINE_DEGREE + 1;
        }
        for (; i < p->feature_count && power <= w->asked[DEGREE]; power++)
            add_product(p, &list, &(rx_term_factor){i, RX_BASIS_POWER, power}, 1);
        for (size_t k = 1; input->restricted && k <= rx_bases[RX_BASIS_RESTRICTED].count(input);
             k++)
            add_product(p, &list, &(rx_term_factor){i, RX_BASIS_RESTRICTED, k}, 1);
        append_all(p, &list, w->added);
        if (p->options->indicators && input->kind == RX_COLUMN_NUMBER &&
            input->column->missing_count)
            add_product(p, &list, &(rx_term_factor){i, RX_BASIS_MISSING, 1}, 1);
    }
    for (size_t a = 0; p->options->interactions && a < p->feature_count; a++)
        for (size_t b = a + 1; is_numeric_feature(p, a) && b < p->feature_count; b++)
            if (is_numeric_feature(p, b))
                add_product(p, &list,
                            (rx_term_factor[]){{a, RX_BASIS_POWER, 1}, {b, RX_BASIS_POWER, 1}}, 2);
    append_all(p, &list, p->crossed);
    p->plan->products = list.items;
    p->plan->product_count = list.count;
}

rx_status rx_feature_plan_make(rx_arena *arena, const rx_dataset *dataset,
                               const rx_feature_options *options, rx_feature_plan **plan,
                               rx_error *error) {
    size_t columns = dataset->column_count;
    planner p = {.arena = arena, .scratch = rx_arena_new(arena), .options = options};
    p.plan = RX_NEW(arena, rx_feature_plan, 1);
    *p.plan = (rx_feature_plan){.dataset = dataset,
                                .scale = options->scale,
                                .inputs = RX_NEW(arena, rx_feature_input, columns),
                                .columns = RX_NEW(arena, const rx_column *, columns)};
    p.input_of = RX_NEW(p.scratch, size_t, columns);
    p.expansions = RX_NEW(p.scratch, expansion, columns);
    p.written = rx_dictionary_new(p.scratch);

    RX_TRY(add_features(&p, error));
    const rx_number_map curves[CURVE_KEYS] = {options->degree, options->knots, options->rcs};
    for (size_t key = 0; key < CURVE_KEYS; key++)
        for (size_t i = 0; i < curves[key].count; i++)
            RX_TRY(add_expansion(&p, &curves[key].items[i], (curve_key)key, error));
    for (size_t i = 0; i < options->terms.count; i++)
        RX_TRY(add_term(&p, options->terms.items[i], error));
    RX_TRY(require_memory(&p, error));
    list_products(&p);
    for (rx_feature_input *input = p.plan->inputs; input < p.plan->inputs + p.plan->input_count;
         input++)
        if (input->kind == RX_COLUMN_TEXT)
            input->bags = rx_bags_make(arena, input->column, false);
    rx_arena_free(p.scratch);
    *plan = p.plan;
    return RX_OK;
}

const rx_feature_plan *rx_feature_plan_reweighted(rx_arena *arena, const rx_feature_plan *plan,
                                                  const rx_dataset *dataset) {
    rx_feature_plan *copy = rx_copy(arena, plan, 1, sizeof *plan);
    copy->dataset = dataset;
    return copy;
}

const rx_column *const *rx_feature_plan_columns(const rx_feature_plan *plan, size_t *count) {
    *count = plan->input_count;
    return plan->columns;
}
