/* Writes a transform into a saved model and reads it back. docs/model-format.md gives the format.
 */
#include "features/transform/products.h"

#include "base/spelling.h"

#include <math.h>
#include <string.h>

static const char *const kind_names[] = {[RX_COLUMN_NUMBER] = "number",
                                         [RX_COLUMN_LEVELS] = "levels",
                                         [RX_COLUMN_TEXT] = "text",
                                         [RX_COLUMN_SPARSE] = "sparse"};

enum { LIST_INDENT = 8 };

static rx_text *put_key(rx_text *out, const char *key) {
    rx_text_printf(out, "\n      %s: ", key);
    return out;
}

static void save_input(const rx_feature_input *input, rx_text *out) {
    rx_text_put(out, "\n    - name: ");
    rx_yaml_put_text(out, input->name);
    rx_text_put(put_key(out, "kind"), kind_names[input->kind]);
    if (input->kind == RX_COLUMN_NUMBER) {
        rx_yaml_put_number(put_key(out, "mean"), input->mean);
        if (input->knot_count)
            rx_yaml_put_numbers(put_key(out, "knots"), input->knots, input->knot_count,
                                LIST_INDENT);
    } else if (input->kind == RX_COLUMN_LEVELS) {
        rx_yaml_put_texts(put_key(out, "levels"), input->names, input->count, LIST_INDENT);
        rx_yaml_put_text(put_key(out, "gap"), input->names[input->imputed_level]);
        if (input->reference != RX_NONE)
            rx_yaml_put_text(put_key(out, "reference"), input->names[input->reference]);
    } else if (input->kind == RX_COLUMN_TEXT) {
        rx_yaml_put_texts(put_key(out, "words"), input->names, input->count, LIST_INDENT);
        rx_yaml_put_numbers(put_key(out, "idf"), input->idf, input->count, LIST_INDENT);
    } else {
        rx_text_printf(put_key(out, "width"), "%zu", input->count);
        if (input->names)
            rx_yaml_put_texts(put_key(out, "names"), input->names, input->count, LIST_INDENT);
    }
}

static void save_product(const rx_transform *transform, const rx_product *product, rx_text *out) {
    rx_text_put(out, "\n    - factors: [");
    for (size_t f = 0; f < product->factor_count; f++) {
        const rx_term_factor *factor = &product->factors[f];
        rx_text_put(out, f ? ", {column: " : "{column: ");
        rx_yaml_put_text(out, transform->inputs[factor->input].name);
        rx_text_printf(out, ", %s: %zu}", rx_bases[factor->basis].saved_key, factor->index);
    }
    rx_text_put(out, "]");
    if (product->kind == RX_COLUMN_NUMBER)
        rx_yaml_put_number(put_key(out, "centre"), transform->centres[product->first_term]);
    const double *scales = transform->scales + product->first_term;
    size_t ones = 0;
    while (ones < product->width && scales[ones] == 1)
        ones++;
    rx_yaml_put_numbers(put_key(out, "scales"), scales, ones == product->width ? 0 : product->width,
                        LIST_INDENT);
}

/* Format 1 would misread the input's training cells, or another spelling of its levels or words. */
static bool needs_standard_spelling(const rx_feature_input *input) {
    if ((input->column && input->column->is_respelled) ||
        (input->bags && input->bags->needs_format_2))
        return true;
    for (size_t k = 0; input->kind == RX_COLUMN_LEVELS && k < input->count; k++)
        if (rx_has_composed(input->names[k]))
            return true;
    return false;
}

unsigned rx_transform_saved_format(const rx_transform *transform) {
    for (size_t i = 0; i < transform->input_count; i++)
        if (needs_standard_spelling(&transform->inputs[i]))
            return 2;
    for (size_t p = 0; p < transform->product_count; p++)
        for (size_t f = 0; f < transform->products[p].factor_count; f++)
            if (rx_bases[transform->products[p].factors[f].basis].needs_format_2)
                return 2;
    return 1;
}

void rx_transform_save(const rx_transform *transform, rx_text *out) {
    rx_text_printf(out, "  columns:%s", transform->input_count ? "" : " []");
    for (size_t i = 0; i < transform->input_count; i++)
        save_input(&transform->inputs[i], out);
    rx_text_printf(out, "\n  terms:%s", transform->product_count ? "" : " []");
    for (size_t p = 0; p < transform->product_count; p++)
        save_product(transform, &transform->products[p], out);
    rx_text_put(out, "\n");
}

/* Unless `holds`, reports a damaged file at the key's value, or at the map if the key is absent. */
static rx_status require(bool holds, const rx_yaml *map, const char *key, const char *what,
                         rx_error *error) {
    if (holds)
        return RX_OK;
    const rx_yaml *value = rx_yaml_find(map, key);
    return RX_INVALID_AT(error, (value ? value : map)->place,
                         "`%s` must be %s; the file is damaged, so run its experiment again", key,
                         what);
}

static rx_status load_finite(const rx_yaml *map, const char *key, double *value, rx_error *error) {
    RX_TRY(rx_yaml_get_number(map, key, value, error));
    return require(isfinite(*value), map, key, "finite", error);
}

static rx_status load_position(const rx_yaml *map, const char *key, const rx_dictionary *known,
                               size_t *place, rx_error *error) {
    const char *text;
    RX_TRY(rx_yaml_get_text(map, key, &text, error));
    *place = rx_dictionary_find(known, text, strlen(text));
    return require(*place != RX_NONE, map, key, "one that is listed", error);
}

rx_status rx_load_input_names(rx_arena *arena, const rx_yaml *map, const char *key,
                              rx_feature_input *input, rx_error *error) {
    const char **names;
    RX_TRY(rx_yaml_get_texts(arena, map, key, &names, &input->count, error));
    rx_dictionary *dictionary = rx_dictionary_new(arena);
    for (size_t k = 0; k < input->count; k++)
        names[k] = rx_dictionary_word(dictionary,
                                      rx_dictionary_add(dictionary, names[k], strlen(names[k])));
    input->names = names;
    input->dictionary = dictionary;
    return require(rx_dictionary_count(dictionary) == input->count, map, key, "distinct", error);
}

static rx_status load_number(rx_arena *arena, const rx_yaml *map, rx_feature_input *input,
                             rx_error *error) {
    RX_TRY(load_finite(map, "mean", &input->mean, error));
    if (!rx_yaml_find(map, "knots"))
        return RX_OK;
    RX_TRY(rx_yaml_get_numbers(arena, map, "knots", &input->knots, &input->knot_count, error));
    const double *knots = input->knots;
    size_t count = input->knot_count;
    bool valid = count >= 2 && isfinite(knots[count - 1] - knots[0]);
    for (size_t k = 1; valid && k < count; k++)
        valid = knots[k - 1] <= knots[k] &&
                (k == count - 1 || (knots[0] < knots[k] && knots[k] < knots[count - 1]));
    return require(valid, map, "knots", "two or more rising numbers", error);
}

static rx_status load_levels(rx_arena *arena, const rx_yaml *map, rx_feature_input *input,
                             rx_error *error) {
    RX_TRY(rx_load_input_names(arena, map, "levels", input, error));
    input->reference = RX_NONE;
    if (rx_yaml_find(map, "reference"))
        RX_TRY(load_position(map, "reference", input->dictionary, &input->reference, error));
    return load_position(map, "gap", input->dictionary, &input->imputed_level, error);
}

static rx_status load_words(rx_arena *arena, const rx_yaml *map, rx_feature_input *input,
                            rx_error *error) {
    size_t count;
    RX_TRY(rx_load_input_names(arena, map, "words", input, error));
    RX_TRY(rx_yaml_get_numbers(arena, map, "idf", &input->idf, &count, error));
    bool valid = count == input->count;
    for (size_t k = 0; k < count; k++)
        valid &= isfinite(input->idf[k]) && input->idf[k] > 0;
    return require(valid, map, "idf", "one positive number for each word", error);
}

static rx_status load_sparse(rx_arena *arena, const rx_yaml *map, rx_feature_input *input,
                             rx_error *error) {
    size_t width;
    RX_TRY(rx_yaml_get_integer(map, "width", INT32_MAX, &width, error));
    input->count = width;
    if (rx_yaml_find(map, "names"))
        RX_TRY(rx_load_input_names(arena, map, "names", input, error));
    return require(input->count == width, map, "names", "as many as `width`", error);
}

static rx_status load_input(rx_arena *arena, const rx_yaml *map, rx_dictionary *known,
                            rx_feature_input *input, rx_error *error) {
    const char *name, *kind;
    RX_TRY(rx_yaml_get_text(map, "name", &name, error));
    RX_TRY(rx_yaml_get_text(map, "kind", &kind, error));
    size_t number = rx_dictionary_count(known);
    RX_TRY(require(rx_dictionary_add(known, name, strlen(name)) == number, map, "name",
                   "unlike the other columns'", error));
    input->name = rx_dictionary_word(known, number);
    for (size_t k = RX_COLUMN_NUMBER; k < RX_COUNT(kind_names); k++)
        if (strcmp(kind, kind_names[k]) == 0)
            input->kind = (rx_column_kind)k;
    switch (input->kind) {
    case RX_COLUMN_NUMBER:
        return load_number(arena, map, input, error);
    case RX_COLUMN_LEVELS:
        return load_levels(arena, map, input, error);
    case RX_COLUMN_TEXT:
        return load_words(arena, map, input, error);
    case RX_COLUMN_SPARSE:
        return load_sparse(arena, map, input, error);
    default:
        return require(false, map, "kind", "number, levels, text or sparse", error);
    }
}

static rx_status load_factor(const rx_yaml *map, const rx_dictionary *known,
                             const rx_feature_input *inputs, bool alone, rx_term_factor *factor,
                             rx_error *error) {
    RX_TRY(load_position(map, "column", known, &factor->input, error));
    for (size_t s = 0; s < RX_BASIS_KINDS; s++)
        if (rx_yaml_find(map, rx_bases[s].saved_key))
            factor->basis = (rx_basis_kind)s;
    const char *key = rx_bases[factor->basis].saved_key;
    RX_TRY(rx_yaml_get_integer(map, key, INT32_MAX, &factor->index, error));

    const rx_feature_input *input = &inputs[factor->input];
    size_t most = (size_t)RX_MOST_POWER * RX_MOST_FACTORS;
    if (input->kind != RX_COLUMN_NUMBER)
        most = factor->basis == RX_BASIS_POWER && (alone || input->kind == RX_COLUMN_LEVELS);
    else if (rx_bases[factor->basis].count)
        most = rx_bases[factor->basis].count(input);
    return require(factor->index >= 1 && factor->index <= most && map->count == 2, map, key,
                   "one that its column allows", error);
}

static rx_status load_product(rx_arena *arena, const rx_yaml *map, const rx_dictionary *known,
                              const rx_feature_input *inputs, rx_product *product,
                              rx_error *error) {
    const rx_yaml *list;
    RX_TRY(rx_yaml_get(map, "factors", RX_YAML_LIST, &list, error));
    RX_TRY(require(list->count >= 1 && list->count <= RX_MOST_FACTORS, map, "factors",
                   "a short list", error));
    rx_term_factor *factors = RX_NEW(arena, rx_term_factor, list->count);
    *product = (rx_product){.factors = factors, .factor_count = list->count};
    for (size_t f = 0; f < list->count; f++)
        RX_TRY(load_factor(list->items[f], known, inputs, list->count == 1, &factors[f], error));
    return RX_OK;
}

static rx_status load_scales(rx_arena *scratch, const rx_yaml *map, const rx_product *product,
                             rx_transform *transform, rx_error *error) {
    if (product->kind == RX_COLUMN_NUMBER)
        RX_TRY(load_finite(map, "centre", &transform->centres[product->first_term], error));
    double *scales;
    size_t count;
    RX_TRY(rx_yaml_get_numbers(scratch, map, "scales", &scales, &count, error));
    bool valid = count == 0 || count == product->width;
    for (size_t j = 0; valid && j < count; j++) {
        transform->scales[product->first_term + j] = scales[j];
        valid = scales[j] > 0;
    }
    return require(valid, map, "scales", "empty, or one positive number for each term", error);
}

rx_status rx_transform_load(rx_arena *arena, const rx_yaml *node, rx_transform **transform,
                            rx_error *error) {
    const rx_yaml *columns, *terms;
    RX_TRY(rx_yaml_get(node, "columns", RX_YAML_LIST, &columns, error));
    RX_TRY(rx_yaml_get(node, "terms", RX_YAML_LIST, &terms, error));
    rx_transform *t = RX_NEW(arena, rx_transform, 1);
    *t = (rx_transform){.inputs = RX_NEW(arena, rx_feature_input, columns->count),
                        .input_count = columns->count,
                        .products = RX_NEW(arena, rx_product, terms->count),
                        .product_count = terms->count};
    rx_dictionary *known = rx_dictionary_new(arena);
    for (size_t i = 0; i < columns->count; i++)
        RX_TRY(load_input(arena, columns->items[i], known, &t->inputs[i], error));
    for (size_t p = 0; p < terms->count; p++)
        RX_TRY(load_product(arena, terms->items[p], known, t->inputs, &t->products[p], error));
    RX_TRY(rx_lay_out(arena, t, error));
    rx_arena *scratch = rx_arena_new(arena);
    for (size_t p = 0; p < terms->count; p++)
        RX_TRY(load_scales(scratch, terms->items[p], &t->products[p], t, error));
    rx_arena_free(scratch);
    *transform = t;
    return RX_OK;
}
