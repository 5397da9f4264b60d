#include "base/number.h"
#include "data/dataset/loader.h"

#include <math.h>
#include <string.h>

/* Numbers that count up, such as years, are names. */
static bool has_numbers_for_names(const rx_table *table) {
    size_t numbers = 0, named = 0;
    double value, previous = NAN;
    bool counts_up = true;
    for (size_t i = 0; i < table->column_count; i++) {
        const rx_field *field = &table->columns[i].field;
        named += !field->unnamed;
        if (field->unnamed ||
            !rx_parse_number(field->name, strlen(field->name), rx_table_decimal(table), &value))
            continue;
        counts_up &= !numbers++ || value == previous + 1;
        previous = value;
    }
    return 2 * numbers >= named && !counts_up;
}

static const char *doubt_about_header(const rx_loader *loader) {
    enum { MOST_HEADER_ROWS = 3 };
    const rx_table *table = &loader->table;
    const rx_cells *target = &table->columns[loader->target];
    if (table->sheets[0].full_rows_above >= MOST_HEADER_ROWS)
        return rx_format(loader->scratch,
                         "%zu rows of its shape stand above it and were passed over",
                         table->sheets[0].full_rows_above);
    if (has_numbers_for_names(table))
        return "half or more of its cells are numbers";
    if (target->words && rx_dictionary_find(target->words, target->field.name,
                                            strlen(target->field.name)) != RX_NONE)
        return "the target's name is also among its labels";
    return NULL;
}

void rx_check_header(rx_loader *loader) {
    const rx_table *table = &loader->table;
    bool has_header = table->sheet_count && table->sheets[0].dialect.format == RX_FORMAT_CSV &&
                      table->options->header != RX_NO;
    const char *doubt = has_header ? doubt_about_header(loader) : NULL;
    if (doubt)
        rx_findings_add(loader->findings, RX_FINDING_HEADER_LOOKS_LIKE_DATA, NULL, NULL,
                        "the row taken for the header looks like data, as %s; if the file has no "
                        "header, set `header: false`",
                        doubt);
}

void rx_report_sentinel(rx_loader *loader, const char *name, rx_profile profile) {
    char value[RX_NUMBER_SIZE];
    if (!profile.sentinel_count)
        return;
    rx_format_number(profile.sentinel, value);
    rx_findings_add(
        loader->findings, RX_FINDING_SENTINEL_SUSPECTED, NULL, name,
        "column \"%s\" has the value %s in %s rows, far from all its others; if it marks "
        "a gap, list it under `missing_values`",
        name, value, rx_format_count(loader->scratch, (double)profile.sentinel_count));
}

void rx_report_similar(rx_loader *loader, const char *name, const rx_levels *levels) {
    if (levels->similar[0])
        rx_findings_add(loader->findings, RX_FINDING_SIMILAR_LABELS, NULL, name,
                        "column \"%s\" has both \"%s\" and \"%s\", which count as two levels; set "
                        "`ignore_case: true` to make them one, or `false` to keep them apart",
                        name, levels->similar[0], levels->similar[1]);
}

void rx_report_unknown_mark(rx_loader *loader, const char *name, rx_tally tally) {
    enum { FEW_WORDS = 3, FEW_NUMBERS = 10 };
    if (!tally.first_word || tally.distinct_words > FEW_WORDS || 2 * tally.numbers < tally.filled)
        return;
    if (tally.distinct - tally.distinct_words > FEW_NUMBERS || strchr("#-.", *tally.first_word))
        rx_findings_add(
            loader->findings, RX_FINDING_SENTINEL_SUSPECTED, NULL, name,
            "column \"%s\" is mostly numbers, but cells such as \"%s\" make it text; if "
            "they mark gaps, list them under `missing_values`",
            name, tally.first_word);
}
