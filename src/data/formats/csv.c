/* CSV and TSV: finds the separator, the header among any title rows, and the fields.
 * rx_read_delimited_row() reads the rows. */
#include "base/number.h"
#include "base/parallel.h"
#include "data/formats/format.h"
#include "data/table/column_index.h"

#include <string.h>

enum { SAMPLE_ROWS = 100, SEARCHED_BYTES = 1 << 20 };

/* Of two separators that fit equally well the earlier wins, since commas also occur in numbers and
 * sentences. */
static const char usual_separators[] = "\t;|,";

typedef struct {
    const char *start;
    char separator;
    size_t cells, filled, names_held;
    bool matches_next_row;
} candidate;

typedef struct {
    rx_arena *scratch;
    rx_dictionary *wanted; /* in folded case */
} search;

static void add_folded(rx_arena *arena, rx_dictionary *names, const char *name) {
    name = rx_fold_case(arena, name);
    rx_dictionary_add(names, name, strlen(name));
}

static candidate try_row(const search *self, rx_scanner scanner, char separator) {
    candidate row = {.start = scanner.at, .separator = separator};
    scanner.dialect.separator = separator;
    rx_arena *scratch = rx_arena_new(self->scratch);
    rx_dictionary *held = rx_dictionary_new(scratch);
    rx_scan scan = RX_SCAN_MORE;
    for (rx_cell_text cell; scan == RX_SCAN_MORE; row.cells++) {
        scan = rx_scan_cell(&scanner, &cell);
        row.filled += cell.length > 0;
        const char *name = rx_fold_case(scratch, rx_strndup(scratch, cell.chars, cell.length));
        if (scan <= RX_SCAN_LAST && rx_dictionary_find(self->wanted, name, strlen(name)) != RX_NONE)
            rx_dictionary_add(held, name, strlen(name));
    }
    row.names_held = rx_dictionary_count(held);
    rx_arena_free(scratch);
    if (row.names_held == rx_dictionary_count(self->wanted) && scan == RX_SCAN_LAST)
        row.matches_next_row = rx_scan_to_row(&scanner) && rx_skip_row(&scanner) == row.cells;
    return row;
}

static bool is_better(candidate a, candidate b) {
    if (a.names_held != b.names_held)
        return a.names_held > b.names_held;
    if (a.start != b.start) /* a title row may consist of the target's name alone */
        return a.names_held && b.cells == 1 && a.cells > 1;
    if ((a.cells > 1) != (b.cells > 1))
        return a.cells > 1;
    if (a.matches_next_row != b.matches_next_row)
        return a.matches_next_row;
    return a.cells >= b.cells;
}

/* The first row that holds all the names; else the one that holds the most. */
static candidate find_header(const search *self, rx_scanner scanner, const char *separators) {
    candidate best = {0};
    size_t names = rx_dictionary_count(self->wanted);
    for (const char *first = scanner.at;
         rx_scan_to_row(&scanner) && (!best.start || scanner.at - first < SEARCHED_BYTES);
         rx_skip_line(&scanner)) {
        for (const char *separator = separators; *separator; separator++) {
            candidate row = try_row(self, scanner, *separator);
            if (!best.start || is_better(row, best))
                best = row;
        }
        if (best.names_held == names && (best.cells > 1 || !names))
            break;
    }
    return best;
}

/* How many of the first rows have as many cells as the very first, which must have several. */
static size_t count_alike_rows(rx_scanner scanner, char separator) {
    size_t cells = 0, alike = 0;
    scanner.dialect.separator = separator;
    for (size_t row = 0; row < SAMPLE_ROWS && rx_scan_to_row(&scanner); row++) {
        size_t count = rx_skip_row(&scanner);
        cells = cells ? cells : count;
        alike += count == cells && count > 1;
    }
    return alike;
}

static char most_consistent_separator(rx_scanner scanner) {
    char best = ',';
    size_t most = 0;
    for (const char *separator = usual_separators; *separator; separator++) {
        size_t alike = count_alike_rows(scanner, *separator);
        if (alike > most) {
            best = *separator;
            most = alike;
        }
    }
    return best;
}

const char *rx_separator_name(rx_arena *arena, char separator) {
    if (rx_is_space(separator))
        return separator == ' ' ? "space" : "tab";
    return rx_format(arena, "\"%c\"", separator);
}

static const char *advise_on_names(rx_arena *arena, const char *missing, const rx_field *fields,
                                   size_t count) {
    const char **names = RX_NEW(arena, const char *, count);
    size_t numbers = 0;
    for (size_t i = 0; i < count; i++) {
        double value;
        names[i] = fields[i].name;
        numbers += rx_parse_number(names[i], strlen(names[i]), '.', &value);
    }
    const char *near = rx_suggest(missing, names, count);
    if (3 * numbers >= count || !missing[strspn(missing, "0123456789")])
        return "if the file has no header, set `header: false`, which names the columns 1, 2, ...";
    if (near)
        return rx_format(arena, "did you mean \"%s\"?", near);
    return rx_format(arena, "this row has %s", rx_list_some(names, count).chars);
}

static candidate split_most(const search *self, rx_scanner scanner) {
    candidate widest = {0};
    for (const char *separator = usual_separators; *separator; separator++) {
        candidate row = try_row(self, scanner, *separator);
        if (row.cells > widest.cells)
            widest = row;
    }
    return widest;
}

/* The first row, unless one soon after is so much fuller that the first must be a title. A
 * spreadsheet pads its title with empty cells to the width of the table. */
static candidate likeliest_header(const search *self, rx_scanner rows) {
    candidate header = split_most(self, rows);
    for (size_t i = 0; i < 10 && rx_scan_to_row(&rows); i++, rx_skip_line(&rows)) {
        candidate row = split_most(self, rows);
        if (row.filled > 2 * header.filled || (header.cells < 3 && row.cells > header.cells))
            header = row;
    }
    return header;
}

static rx_status refuse_header(const search *self, rx_head *head, rx_names names, candidate best,
                               rx_error *error) {
    rx_arena *arena = self->scratch;
    rx_scanner *scanner = &head->scanner;
    /* Space stands first so that it loses a tie, since it also splits at tabs. */
    candidate other = find_header(self, *scanner, " \t;|,");
    if (other.names_held == rx_dictionary_count(self->wanted) && other.matches_next_row)
        return RX_INVALID_AT(error, rx_head_place(head, other.start),
                             "no column is named \"%s\" unless %s separates the cells; set "
                             "`separator: %s`",
                             names.items[0].text, rx_separator_name(arena, other.separator),
                             rx_separator_name(arena, other.separator));
    scanner->at = best.start;
    if (!best.names_held)
        best = likeliest_header(self, *scanner);
    scanner->dialect.separator = best.separator;
    const char *start = scanner->at = best.start;
    rx_field *fields = NULL;
    size_t count = 0, missing = 0;
    RX_TRY(rx_head_scan_fields(arena, head, &fields, &count, error));
    rx_dictionary *held = rx_dictionary_new(arena);
    for (size_t i = 0; i < count; i++)
        add_folded(arena, held, fields[i].name);
    for (; missing + 1 < names.count; missing++) {
        const char *name = rx_fold_case(arena, names.items[missing].text);
        if (rx_dictionary_find(held, name, strlen(name)) == RX_NONE)
            break;
    }
    const char *name = names.items[missing].text;
    return RX_INVALID_AT(error, rx_head_place(head, start), "no column is named \"%s\"; %s", name,
                         head->file->options->skip && !best.names_held
                             ? "if the header is among the lines passed over, set `skip` lower"
                             : advise_on_names(arena, name, fields, count));
}

static size_t count_without_empty_tail(const rx_field *fields, size_t count) {
    while (count && !*fields[count - 1].name)
        count--;
    return count;
}

/* Empty unnamed columns at the end may be missing from either the names or the rows, so the first
 * row decides how many there are. */
static void fit_to_first_row(rx_arena *arena, rx_head head) {
    rx_data_file *file = head.file;
    rx_arena *scratch = rx_arena_new(arena);
    rx_field *cells = NULL;
    size_t count = 0;
    rx_error reported_later;
    if (rx_scan_to_row(&head.scanner) &&
        rx_head_scan_fields(scratch, &head, &cells, &count, &reported_later) == RX_OK &&
        count >= count_without_empty_tail(file->fields, file->field_count) &&
        count_without_empty_tail(cells, count) <= file->field_count) {
        while (file->field_count < count)
            RX_PUSH(arena, file->fields, file->field_count)->name = "";
        file->field_count = count;
    }
    rx_arena_free(scratch);
}

/* R's write.table() starts each row with its name, for which the header has no cell. The names
 * differ from each other, which tells them from a stray separator in every row. */
static bool has_row_names(rx_arena *arena, rx_head head) {
    const rx_data_file *file = head.file;
    rx_arena *scratch = rx_arena_new(arena);
    rx_dictionary *names = rx_dictionary_new(scratch);
    size_t rows = 0, filled_to_the_end = 0;
    bool fits = true, is_quoted = false;
    while (fits && rows < SAMPLE_ROWS && rx_scan_to_row(&head.scanner)) {
        rx_field *cells = NULL;
        size_t count = 0;
        rx_error reported_later;
        is_quoted |= *head.scanner.at == head.scanner.dialect.quote;
        if (rx_head_scan_fields(scratch, &head, &cells, &count, &reported_later) != RX_OK ||
            (count == file->field_count && !strcmp(cells->name, file->fields->name)))
            break;
        fits = count == file->field_count + 1 &&
               rx_dictionary_add(names, cells->name, strlen(cells->name)) == rows++;
        filled_to_the_end += *cells[count - 1].name != '\0';
    }
    rx_arena_free(scratch);
    return fits && (rows > 1 || is_quoted) && filled_to_the_end > (is_quoted ? 0 : rows / 2);
}

static void add_row_names(rx_arena *arena, rx_data_file *file) {
    RX_PUSH(arena, file->fields, file->field_count)->name = "";
    memmove(file->fields + 1, file->fields, (file->field_count - 1) * sizeof *file->fields);
    file->fields[0] = (rx_field){.name = "", .offset = file->fields[1].offset};
}

/* Notes the shape of the rows above the header, since each of several joined files may have them.
 */
static void note_titles(const rx_head *head, const char *header) {
    rx_data_file *file = head->file;
    rx_scanner scanner = head->scanner;
    for (scanner.at = head->text; rx_scan_to_row(&scanner) && scanner.at < header;
         rx_skip_line(&scanner)) {
        size_t filled = 0;
        rx_scanner row = scanner;
        rx_cell_text cell;
        while (rx_scan_cell(&row, &cell) == RX_SCAN_MORE)
            filled += cell.length > 0;
        file->title_cells = rx_max(file->title_cells, filled + (cell.length > 0));
        file->title_rows += header - scanner.at > 3; /* more than a byte-order mark */
    }
}

static size_t count_full_rows(rx_scanner scanner, const char *end, size_t cells) {
    size_t count = 0;
    for (; rx_scan_to_row(&scanner) && scanner.at < end; rx_skip_line(&scanner)) {
        size_t filled = 0;
        rx_scanner row = scanner;
        rx_cell_text cell;
        while (rx_scan_cell(&row, &cell) == RX_SCAN_MORE)
            filled += cell.length > 0;
        count += cells > 1 && filled + (cell.length > 0) == cells;
    }
    return count;
}

static search search_for(rx_arena *arena, rx_names names) {
    search self = {.scratch = rx_arena_new(arena)};
    self.wanted = rx_dictionary_new(self.scratch);
    for (size_t i = 0; i < names.count; i++)
        add_folded(self.scratch, self.wanted, names.items[i].text);
    return self;
}

static rx_status read_header(rx_arena *arena, rx_head *head, rx_names names, rx_error *error) {
    rx_data_file *file = head->file;
    char given[] = {file->options->separator, '\0'};
    const char *separators = *given ? given : usual_separators;
    search self = search_for(arena, names);
    candidate best = find_header(&self, head->scanner, separators);
    if (!names.count) {
        search former = search_for(self.scratch, file->options->training.header);
        candidate alike = find_header(&former, head->scanner, separators);
        best = alike.names_held == rx_dictionary_count(former.wanted) ? alike : best;
    }
    if (best.names_held < rx_dictionary_count(self.wanted) && !*given) {
        candidate spaced = find_header(&self, head->scanner, " "); /* as write.table() saves */
        if (spaced.start && spaced.names_held == names.count &&
            *spaced.start == head->scanner.dialect.quote)
            best = spaced;
    }
    if (best.names_held < rx_dictionary_count(self.wanted))
        return refuse_header(&self, head, names, best, error);
    rx_arena_free(self.scratch);
    head->scanner.dialect.separator = best.separator;
    file->full_rows_above = count_full_rows(head->scanner, best.start, best.cells);
    note_titles(head, best.start);
    head->scanner.at = best.start;
    RX_TRY(rx_head_scan_fields(arena, head, &file->fields, &file->field_count, error));
    if (head->scanner.at - best.start > RX_MAX_ROW_BYTES)
        return RX_INVALID_AT(error, rx_head_place(head, best.start), RX_ROW_TOO_LONG);
    return RX_OK;
}

static rx_status name_without_header(rx_arena *arena, rx_head *head, rx_error *error) {
    rx_data_file *file = head->file;
    rx_names columns = file->options->columns;
    if (!file->options->separator)
        head->scanner.dialect.separator = most_consistent_separator(head->scanner);
    rx_head first = *head;
    rx_scan_to_row(&first.scanner);
    const char *start = first.scanner.at;
    RX_TRY(rx_head_scan_fields(arena, &first, &file->fields, &file->field_count, error));
    size_t filled = count_without_empty_tail(file->fields, file->field_count);
    if (file->needed_columns && file->field_count >= file->needed_columns)
        columns.count = rx_min(columns.count, file->field_count);
    if (columns.count && (columns.count > file->field_count || columns.count < filled))
        return RX_INVALID_AT(
            error, rx_head_place(head, start),
            "this row has %zu cells, but `columns` names %zu; %s", file->field_count, columns.count,
            file->needed_columns
                ? "give it the cells of the model's data, the target's too, or set "
                  "`columns` to the names or former positions of those that are here"
                : "name each column, and check `separator` and `skip`");
    for (size_t i = 0; i < file->field_count; i++)
        if (columns.count)
            file->fields[i].name = i < columns.count ? columns.items[i].text : "";
        else
            file->fields[i].name = rx_format(arena, "%zu", i + 1);
    return RX_OK;
}

rx_status rx_read_csv_head(rx_arena *arena, rx_head *head, rx_error *error) {
    rx_data_file *file = head->file;
    const rx_read_options *options = file->options;
    rx_dialect *dialect = &head->scanner.dialect;
    rx_place whole_file = {.file = file->input.name};
    dialect->separator = (char)(options->separator ? options->separator : ',');
    if (!options->no_quote)
        dialect->quote = (char)(options->quote ? options->quote : '"');
    if (dialect->separator == dialect->quote || strchr("0123456789-\r\n", dialect->separator))
        return RX_INVALID_AT(error, whole_file,
                             "a quote, a digit, a minus or a line end cannot separate cells; set "
                             "`separator` to another character");
    rx_scanner first = head->scanner;
    if (!rx_scan_to_row(&first))
        return RX_INVALID_AT(error, whole_file, "the file has no rows; check the path%s",
                             options->skip ? " and `skip`" : "");
    if (options->header == RX_NO) {
        RX_TRY(name_without_header(arena, head, error));
    } else if (options->columns.count) {
        return RX_INVALID_AT(error, options->columns.items[0].place,
                             "`columns` names the columns of a file without a header; set "
                             "`header: false`, with `skip: 1` to replace a header");
    } else {
        RX_TRY(read_header(arena, head, head->names, error));
        if (has_row_names(arena, *head))
            add_row_names(arena, file);
        fit_to_first_row(arena, *head);
    }
    for (size_t i = 0; i < file->field_count; i++) {
        rx_field *field = &file->fields[i];
        field->unnamed = !*field->name;
        if (field->unnamed)
            field->name = rx_format(arena, "%zu", i + 1);
    }
    return RX_OK;
}
