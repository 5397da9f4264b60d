/* Numbers the terms of a transform, names them, and tells which column each comes from. */
#include "base/parallel.h"
#include "base/system/memory.h"
#include "features/transform/products.h"

#include <math.h>
#include <string.h>

/* Sets a product's kind and counts its terms, in a double because the count may overflow. */
static double count_terms(const rx_transform *transform, rx_product *product) {
    double width = 1;
    product->kind = RX_COLUMN_NUMBER;
    for (size_t f = 0; f < product->factor_count; f++) {
        const rx_feature_input *input = &transform->inputs[product->factors[f].input];
        if (input->kind == RX_COLUMN_NUMBER)
            continue;
        product->kind = input->kind;
        width *= (double)(input->kind == RX_COLUMN_LEVELS ? rx_level_terms(input) : input->count);
    }
    return width;
}

static void put_factor(rx_text *out, const rx_feature_input *input, const rx_term_factor *factor) {
    const rx_basis *basis = &rx_bases[factor->basis];
    if (basis->function)
        rx_text_printf(out, "%s(%s)", basis->function, input->name);
    else
        rx_text_put(out, input->name);
    for (size_t i = 0; basis->primed && i < factor->index; i++)
        rx_text_put(out, "'");
    if (factor->basis == RX_BASIS_MISSING)
        rx_text_put(out, "=(missing)");
    else if (!basis->primed && (basis->count || factor->index > 1))
        rx_text_printf(out, basis->count ? "%zu" : "^%zu", factor->index);
}

/* The name of the product's term at `offset`, or with RX_NONE of the product itself. */
static const char *product_name(rx_arena *arena, const rx_transform *transform,
                                const rx_product *product, size_t offset) {
    rx_text name = rx_text_new(arena);
    size_t combinations = product->width;
    for (size_t f = 0; f < product->factor_count; f++) {
        const rx_feature_input *input = &transform->inputs[product->factors[f].input];
        rx_text_put(&name, f ? "*" : "");
        put_factor(&name, input, &product->factors[f]);
        if (input->kind != RX_COLUMN_LEVELS || offset == RX_NONE)
            continue;
        combinations /= rx_level_terms(input);
        size_t level = offset / combinations % rx_level_terms(input);
        rx_text_printf(&name, "=%s", input->names[level + (level >= input->reference)]);
    }
    return name.chars;
}

/* The products of a single column are adjacent and share a source. Any other has its own. */
static void name_sources(rx_arena *arena, rx_transform *transform) {
    transform->sources = RX_NEW(arena, const char *, transform->product_count + 1);
    transform->sources[transform->source_count++] = "(intercept)";
    size_t previous = RX_NONE;
    for (size_t p = 0; p < transform->product_count; p++) {
        rx_product *product = &transform->products[p];
        size_t input = product->factor_count == 1 ? product->factors->input : RX_NONE;
        if (input == RX_NONE)
            transform->sources[transform->source_count++] =
                product_name(arena, transform, product, RX_NONE);
        else if (input != previous)
            transform->sources[transform->source_count++] = transform->inputs[input].name;
        product->source = transform->source_count - 1;
        previous = input;
    }
}

rx_status rx_lay_out(rx_arena *arena, rx_transform *transform, rx_error *error) {
    /* Even the leanest fit keeps about this much for each term. */
    enum { BYTES_PER_TERM = 256 };
    double width = 1;
    for (size_t p = 0; p < transform->product_count; p++) {
        rx_product *product = &transform->products[p];
        double added = count_terms(transform, product);
        if (width + added > INT32_MAX)
            return RX_INVALID_AT(error, RX_NOWHERE,
                                 "the design would have %.0f terms, too many for memory; cross "
                                 "columns with fewer levels",
                                 width + added);
        product->first_term = (size_t)width;
        product->width = (size_t)added;
        width += added;
    }
    RX_TRY(rx_require_memory(width * BYTES_PER_TERM, "the design", error));
    transform->width = (size_t)width;
    transform->centres = RX_NEW(arena, double, transform->width);
    transform->stretches = RX_NEW(arena, double, transform->width);
    transform->scales = RX_NEW(arena, double, transform->width);
    for (size_t term = 0; term < transform->width; term++)
        transform->scales[term] = 1;
    name_sources(arena, transform);
    return RX_OK;
}

const rx_product *rx_product_of(const rx_transform *transform, size_t term) {
    size_t low = 0, high = transform->product_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (term < transform->products[middle].first_term)
            high = middle;
        else
            low = middle;
    }
    return &transform->products[low];
}

size_t rx_transform_width(const rx_transform *transform) {
    return transform->width;
}

rx_term rx_transform_term(const rx_transform *transform, size_t term) {
    double scale = transform->scales[term];
    return (rx_term){.centre = transform->centres[term],
                     .scale = isinf(scale) ? 1 : scale,
                     .stretch = transform->stretches[term],
                     .source = term ? rx_product_of(transform, term)->source : 0};
}

const char *rx_transform_term_name(rx_arena *arena, const rx_transform *transform, size_t term) {
    if (term == 0)
        return transform->sources[0];
    const rx_product *product = rx_product_of(transform, term);
    const rx_feature_input *input = &transform->inputs[product->factors->input];
    size_t offset = term - product->first_term;
    if (product->kind == RX_COLUMN_TEXT)
        return rx_format(arena, "%s:%s", input->name, input->names[offset]);
    if (product->kind == RX_COLUMN_SPARSE)
        return input->names ? input->names[offset] : rx_format(arena, "%zu", offset);
    return product_name(arena, transform, product, offset);
}

enum { ENTRIES_PER_JOB = 1 << 20 };

typedef struct {
    rx_arena *scratch;
    const uint32_t *indices;
    size_t entries, width;
    bool **met; /* by worker, NULL until it has a job, and then by index */
} index_search;

static void mark_indices(void *context, size_t job, size_t worker) {
    const index_search search = *(const index_search *)context;
    if (!search.met[worker])
        search.met[worker] = RX_NEW(search.scratch, bool, search.width);
    bool *met = search.met[worker];
    size_t end = rx_min(search.entries, (job + 1) * ENTRIES_PER_JOB);
    for (size_t entry = job * ENTRIES_PER_JOB; entry < end; entry++)
        met[search.indices[entry]] = true;
}

const bool *rx_transform_unused_terms(rx_arena *arena, const rx_transform *transform) {
    for (size_t p = 0; p < transform->product_count; p++) {
        const rx_product *product = &transform->products[p];
        const rx_feature_input *input = &transform->inputs[product->factors->input];
        if (product->kind != RX_COLUMN_SPARSE || input->names)
            continue;
        const rx_sparse *matrix = &input->column->sparse;
        rx_arena *scratch = rx_arena_new(arena);
        index_search search = {scratch, matrix->indices,
                               matrix->starts[transform->dataset->own_rows], product->width,
                               RX_NEW(scratch, bool *, rx_workers())};
        rx_parallel_for(rx_blocks(search.entries, ENTRIES_PER_JOB), mark_indices, &search);
        bool *unused = RX_NEW(arena, bool, transform->width), *own = unused + product->first_term;
        memset(own, true, product->width);
        for (size_t worker = 0; worker < rx_workers(); worker++)
            for (size_t index = 0; search.met[worker] && index < product->width; index++)
                own[index] &= !search.met[worker][index];
        rx_arena_free(scratch);
        return unused;
    }
    return NULL;
}

size_t rx_transform_source_count(const rx_transform *transform) {
    return transform->source_count;
}

const char *rx_transform_source_name(const rx_transform *transform, size_t source) {
    return transform->sources[source];
}

/* A product holds a lone column in any form, but another product's factors only as they are. */
bool rx_term_involves(const rx_transform *transform, size_t term, size_t source) {
    const rx_product *whole = rx_product_of(transform, term), *part = transform->products;
    if (whole->factor_count == 1)
        return whole->source == source;
    while (part->source != source)
        part++;
    for (size_t p = 0; p < part->factor_count; p++) {
        bool found = false;
        for (size_t w = 0; w < whole->factor_count; w++) {
            const rx_term_factor *a = &part->factors[p], *b = &whole->factors[w];
            found |= a->input == b->input &&
                     (part->factor_count == 1 || (a->basis == b->basis && a->index == b->index));
        }
        if (!found)
            return false;
    }
    return true;
}

rx_wanted_columns rx_transform_columns(rx_arena *arena, const rx_transform *transform) {
    rx_wanted_column *columns = RX_NEW(arena, rx_wanted_column, transform->input_count);
    for (size_t i = 0; i < transform->input_count; i++) {
        const rx_feature_input *input = &transform->inputs[i];
        columns[i] = (rx_wanted_column){.name = input->name, .kind = input->kind};
        if (input->kind == RX_COLUMN_LEVELS) {
            columns[i].levels = input->names;
            columns[i].level_count = input->count;
        } else if (input->kind == RX_COLUMN_SPARSE) {
            columns[i].feature_names = input->names;
            columns[i].width = input->count;
        }
    }
    return (rx_wanted_columns){.items = columns, .count = transform->input_count};
}
