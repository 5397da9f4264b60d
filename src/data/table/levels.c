/* Merges equal labels, such as 1 and 1.0, and sorts them into levels. */
#include "data/table/levels.h"

#include "base/number.h"
#include "base/spelling.h"
#include "data/table/respell.h"
#include "data/text/cell_shape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNUSED, ONLY_IN_SECOND_FILE, IN_OWN_ROWS };

typedef struct {
    const char *name;
    double value; /* NaN: no number */
    size_t key;   /* its number among the keys */
    int use;
} label;

/* Whole numbers beyond 2^53 differ even where their doubles are equal, so they count as text. */
static double label_value(const char *word, char decimal) {
    double value;
    bool is_number = rx_parse_number(word, strlen(word), decimal, &value) ||
                     (rx_parse_number(word, strlen(word), '.', &value) && rx_decimal_shown(word));
    return is_number && fabs(value) < 0x1p53 ? value + 0.0 : NAN;
}

typedef struct {
    rx_arena *scratch;
    rx_dictionary *keys; /* what equal labels share */
    label *labels;       /* per key */
    size_t count;
    char decimal;
    bool ignores_case;
    bool keeps_zeros;     /* 0420 is text */
    bool keeps_spellings; /* 1.1 is not 1.10 */
    bool has_fraction;
    const char *merged[2];
} label_set;

static size_t add_label(label_set *set, const char *word) {
    double value =
        set->keeps_zeros && rx_has_leading_zero(word) ? NAN : label_value(word, set->decimal);
    char bits[1 + sizeof value] = {0}; /* no word starts with a NUL */
    memcpy(bits + 1, &value, sizeof value);
    const char *text = set->ignores_case ? rx_lower_case(set->scratch, word) : word;
    size_t key = isnan(value) || set->keeps_spellings
                     ? rx_dictionary_add(set->keys, text, strlen(text))
                     : rx_dictionary_add(set->keys, bits, sizeof bits);
    if (key == set->count)
        *RX_PUSH(set->scratch, set->labels, set->count) = (label){word, value, key, UNUSED};
    set->has_fraction |= value > floor(value);
    if (!isnan(value) && !set->merged[0] && strcmp(word, set->labels[key].name) != 0) {
        set->merged[0] = set->labels[key].name;
        set->merged[1] = word;
    }
    return key;
}

static label_set new_label_set(rx_arena *scratch, char decimal) {
    return (label_set){.scratch = scratch,
                       .keys = rx_dictionary_new(scratch),
                       .labels = RX_NEW(scratch, label, 1),
                       .decimal = decimal,
                       .keeps_zeros = true};
}

static bool spell_one_number_twice(rx_arena *scratch, const char *const *levels, size_t count) {
    label_set set = new_label_set(scratch, '.');
    for (size_t i = 0; i < count; i++)
        add_label(&set, levels[i]);
    return set.merged[0];
}

bool rx_levels_need_format_2(rx_arena *arena, const char *const *levels, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!strcmp(levels[i], "?") ||
            (rx_has_leading_zero(levels[i]) &&
             !(isnan(label_value(levels[i], '.')) && isnan(label_value(levels[i], ',')))))
            return true;
    return spell_one_number_twice(arena, levels, count);
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(((const label *)a)->name, ((const label *)b)->name);
}

/* Text sorts last; it can only have come from the second file. */
static int by_value(const void *a, const void *b) {
    double x = ((const label *)a)->value, y = ((const label *)b)->value;
    if (isnan(x) || isnan(y))
        return isnan(x) && isnan(y) ? by_bytes(a, b) : isnan(x) ? 1 : -1;
    return x == y ? by_bytes(a, b) : (x > y) - (x < y);
}

static uint8_t *find_uses(rx_arena *arena, const rx_table *table, const rx_cells *cells) {
    uint8_t *uses = RX_NEW(arena, uint8_t, rx_dictionary_count(cells->words));
    for (size_t row = table->own_rows; row < table->rows; row++)
        uses[rx_word_at(cells, row)] = ONLY_IN_SECOND_FILE;
    const rx_cells own = *cells; /* a copy, which the writes below cannot alias */
    for (size_t row = 0, rows = table->own_rows; row < rows; row++)
        uses[rx_word_at(&own, row)] = IN_OWN_ROWS;
    return uses;
}

static void find_similar(rx_arena *scratch, rx_levels *levels, char decimal) {
    rx_dictionary *folded = rx_dictionary_new(scratch);
    const char **first = RX_NEW(scratch, const char *, levels->count);
    for (size_t i = 0; i < levels->count && !levels->similar[0]; i++) {
        if (!isnan(label_value(levels->names[i], decimal)))
            continue;
        const char *name = rx_lower_case(scratch, levels->names[i]);
        size_t number = rx_dictionary_add(folded, name, strlen(name));
        if (first[number]) {
            levels->similar[0] = first[number];
            levels->similar[1] = levels->names[i];
        }
        first[number] = levels->names[i];
    }
}

static bool is_same_but_for_case(const char *a, const char *b) {
    const char *a_end = a + strlen(a), *b_end = b + strlen(b);
    while (a < a_end && b < b_end) {
        uint32_t x, y;
        size_t a_width = rx_utf8_decode(a, (size_t)(a_end - a), &x);
        size_t b_width = rx_utf8_decode(b, (size_t)(b_end - b), &y);
        if (!a_width || !b_width || rx_lower(x) != rx_lower(y))
            return false;
        a += a_width;
        b += b_width;
    }
    return a == a_end && b == b_end;
}

static void find_alike(rx_arena *scratch, rx_levels *levels, bool minds_case) {
    size_t plain = 0;
    while (plain < levels->count && rx_is_own_outline(levels->names[plain]))
        plain++;
    if (plain == levels->count)
        return;
    rx_dictionary *outlines = rx_dictionary_new(scratch);
    const char **first = RX_NEW(scratch, const char *, levels->count);
    for (size_t i = 0; i < levels->count && !levels->alike[0]; i++) {
        const char *name = levels->names[i];
        char *outline = rx_label_outline(scratch, name, minds_case);
        size_t number = rx_dictionary_add(outlines, outline, strlen(outline));
        rx_release(outline);
        if (!first[number]) {
            first[number] = name;
        } else if (!is_same_but_for_case(first[number], name)) {
            levels->alike[0] = first[number];
            levels->alike[1] = name;
        }
    }
}

static rx_cell_error find_undeclared(const rx_table *table, const rx_cells *cells,
                                     const int32_t *key_of_word, size_t declared) {
    for (size_t row = 0; row < table->own_rows; row++) {
        size_t word = rx_word_at(cells, row);
        if (key_of_word[word] >= (int32_t)declared)
            return (rx_cell_error){
                rx_format(table->arena,
                          "\"%.60s\" is not among the values declared for \"%s\"; "
                          "mend it, or add it to the @attribute line",
                          rx_dictionary_word(cells->words, word), cells->field.name),
                row, cells};
    }
    return (rx_cell_error){0};
}

/* Drops the unused labels and sorts those that are not declared. */
static void put_in_order(label_set *set, size_t declared) {
    size_t count = 0, in_place = 0;
    bool all_numbers = true;
    for (size_t i = 0; i < set->count; i++) {
        label next = set->labels[i];
        if (next.use == UNUSED)
            continue;
        all_numbers &= next.use != IN_OWN_ROWS || !isnan(next.value);
        in_place += i < declared;
        set->labels[count++] = next;
    }
    set->count = count;
    if (count > in_place)
        qsort(set->labels + in_place, count - in_place, sizeof(label),
              all_numbers ? by_value : by_bytes);
}

rx_levels rx_levels_of_labels(const rx_table *table, rx_cells *cells) {
    rx_cells_to_words(table, cells);
    rx_arena *scratch = rx_arena_new(table->arena);
    const rx_read_options *options = table->options;
    label_set set = new_label_set(scratch, rx_table_decimal(table));
    set.ignores_case = options->ignore_case == RX_YES;
    set.keeps_zeros = !options->as_format_1;
    set.keeps_spellings =
        options->exact_labels == RX_YES ||
        (!options->as_format_1 &&
         spell_one_number_twice(scratch, cells->field.levels, cells->field.level_count));
    for (size_t i = 0; i < cells->field.level_count; i++)
        add_label(&set, cells->field.levels[i]);
    size_t declared = set.count, words = rx_dictionary_count(cells->words);
    const uint8_t *uses = find_uses(scratch, table, cells);
    rx_levels levels = {.of_word = RX_NEW(cells->words_arena, int32_t, words)};
    for (size_t word = 0; word < words; word++) {
        levels.of_word[word] = RX_MISSING_LEVEL;
        if (cells->word_is_missing[word] || uses[word] == UNUSED)
            continue;
        size_t key = add_label(&set, rx_dictionary_word(cells->words, word));
        levels.of_word[word] = (int32_t)key;
        if (set.labels[key].use < uses[word])
            set.labels[key].use = uses[word];
    }
    if (cells->field.type == RX_DECLARED_NOMINAL && set.count > declared)
        levels.undeclared = find_undeclared(table, cells, levels.of_word, declared);

    if (options->exact_labels == RX_UNSET && set.has_fraction)
        memcpy((void *)levels.merged, (const void *)set.merged, sizeof set.merged);

    int32_t *level_of_key = RX_NEW(scratch, int32_t, set.count);
    put_in_order(&set, declared);
    levels.names = RX_NEW(table->arena, const char *, set.count);
    for (; levels.count < set.count; levels.count++) {
        levels.names[levels.count] = set.labels[levels.count].name;
        level_of_key[set.labels[levels.count].key] = (int32_t)levels.count;
    }
    for (size_t word = 0; word < words; word++)
        if (levels.of_word[word] != RX_MISSING_LEVEL)
            levels.of_word[word] = level_of_key[levels.of_word[word]];
    if (table->options->ignore_case == RX_UNSET)
        find_similar(scratch, &levels, set.decimal);
    if (table->options->exact_labels == RX_UNSET)
        find_alike(scratch, &levels, table->options->ignore_case == RX_NO);
    rx_arena_free(scratch);
    return levels;
}

static rx_levels levels_of_words(const rx_table *table, rx_cells *cells, bool with_missing) {
    rx_cells_to_words(table, cells);
    size_t words = rx_dictionary_count(cells->words);
    const uint8_t *uses = find_uses(table->arena, table, cells);
    rx_levels levels = {.names = RX_NEW(table->arena, const char *, words),
                        .of_word = RX_NEW(cells->words_arena, int32_t, words)};
    for (size_t word = 0; word < words; word++) {
        bool is_level = uses[word] != UNUSED && (with_missing || !cells->word_is_missing[word]);
        levels.of_word[word] = is_level ? (int32_t)levels.count : RX_MISSING_LEVEL;
        if (is_level)
            levels.names[levels.count++] = rx_dictionary_word(cells->words, word);
    }
    rx_release(uses);
    return levels;
}

rx_levels rx_column_set_levels(const rx_table *table, rx_cells *cells, bool verbatim,
                               rx_column *column) {
    column->is_respelled = cells->original_words != NULL;
    if (column->is_respelled && column->kind == RX_COLUMN_TEXT && verbatim) {
        rx_column_set_originals(table, cells, column);
        return (rx_levels){0};
    }
    rx_levels levels = column->kind == RX_COLUMN_TEXT ? levels_of_words(table, cells, verbatim)
                                                      : rx_levels_of_labels(table, cells);
    int32_t *codes = RX_NEW(table->arena, int32_t, table->rows);
    size_t missing = 0;
    for (size_t row = 0; row < table->rows; row++) {
        codes[row] = levels.of_word[rx_word_at(cells, row)];
        missing += codes[row] == RX_MISSING_LEVEL;
    }
    column->codes = codes;
    column->levels = levels.names;
    column->level_count = levels.count;
    column->missing_count = missing;
    return levels;
}

static double value_by_either_mark(const char *text) {
    double value = label_value(text, '.');
    return isnan(value) ? label_value(text, ',') : value;
}

size_t rx_find_label(const char *const *labels, size_t count, const char *label) {
    double value = value_by_either_mark(label);
    size_t loose = RX_NONE, loose_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!strcmp(labels[i], label))
            return i;
        if (isnan(value) ? is_same_but_for_case(labels[i], label)
                         : value_by_either_mark(labels[i]) == value) {
            loose = i;
            loose_count++;
        }
    }
    return loose_count == 1 ? loose : RX_NONE;
}

rx_name rx_label_for_code(const rx_field *field, rx_name name) {
    if (!field->level_codes ||
        rx_find_label(field->levels, field->level_count, name.text) != RX_NONE)
        return name;
    size_t level = rx_find_label(field->level_codes, field->level_count, name.text);
    name.text = level == RX_NONE ? name.text : field->levels[level];
    return name;
}
