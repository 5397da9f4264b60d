/* The parser of `terms`, against columns whose names look like its syntax. */
#include "data/table/column_index.h"
#include "features/transform/term_syntax.h"

#include <stdlib.h>
#include <string.h>

static const char *const names[] = {"a", "b", "a*b", "b^2", "log(a)", "(", "c d"};

static bool is_candidate(rx_arena *arena, const rx_column *column, rx_names candidates) {
    for (size_t i = 0; i < candidates.count; i++)
        if (strcmp(rx_fold_case(arena, candidates.items[i].text), column->name) == 0)
            return true;
    return false;
}

static rx_status parse(rx_arena *arena, void *context, rx_error *error) {
    const rx_text *input = context;
    rx_dataset dataset = {.columns = RX_NEW(arena, rx_column, RX_COUNT(names)),
                          .column_count = RX_COUNT(names),
                          .column_index = rx_column_index_new(arena)};
    for (size_t i = 0; i < RX_COUNT(names); i++) {
        dataset.columns[i] =
            (rx_column){.name = names[i], .kind = i == 1 ? RX_COLUMN_LEVELS : RX_COLUMN_NUMBER};
        rx_column_index_add(dataset.column_index, names[i]);
    }
    rx_name text = {.text = rx_strndup(arena, input->chars, input->length)};
    rx_feature_options options = {.terms = {&text, 1}};
    rx_names candidates;
    rx_written_term term;
    RX_TRY(rx_term_columns(arena, options.terms, &candidates, error));
    RX_TRY(rx_term_parse(arena, &dataset, text, &term, error));

    /* The reader keeps only the candidates, so they must cover what the parser finds. */
    for (size_t f = 0; f < term.count; f++)
        if (!is_candidate(arena, term.factors[f].column, candidates))
            abort();
    rx_feature_plan *plan;
    return rx_feature_plan_make(arena, &dataset, &options, &plan, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    rx_text input = {.chars = (char *)bytes, .length = size};
    rx_error error;
    if (rx_guarded(parse, &input, NULL, &error) == RX_FAILED)
        abort();
    return 0;
}
