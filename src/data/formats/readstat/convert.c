/* Start here for readstat/. Turns a Stata, SPSS or SAS file into fields and rows. A first pass
 * reads the variables and the value labels, a second finds the variables whose values all have
 * labels, and a third writes the rows. */
#include "base/number.h"
#include "data/formats/format.h"
#include "data/formats/readstat/dates.h"
#include "data/table/column_index.h"

#include <string.h>

bool rx_starts_like_dta(const char *bytes, size_t length) {
    /* Up to Stata 12, a file starts with its version, its byte order and a 1. */
    enum { OLDEST = 104, NEWEST = 115 };
    return !strncmp(bytes, "<stata_dta>", 11) ||
           (length > 3 && bytes[0] >= OLDEST && bytes[0] <= NEWEST &&
            (bytes[1] == 1 || bytes[1] == 2) && bytes[2] == 1);
}

bool rx_starts_like_sav(const char *bytes, size_t length) {
    return length > 4 && (!memcmp(bytes, "$FL2", 4) || !memcmp(bytes, "$FL3", 4));
}

bool rx_starts_like_sas7bdat(const char *bytes, size_t length) {
    return length > 16 && !memcmp(bytes, "\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60", 16);
}

#ifdef HAVE_READSTAT
#include "data/formats/readstat/value_labels.h"

typedef struct {
    const char *label_set_name;
    const rx_label_set *labels; /* NULL: the codes are written */
    bool has_value, has_unlabelled_value;
    const rx_time_scale *time_scale;
    rx_missing_codes missing_codes; /* the experiment's, for a variable with value labels */
} variable;

typedef struct {
    rx_arena *arena;
    rx_data_file *file;
    rx_stat_file source;
    rx_label_sets label_sets;
    variable *variables; /* per field */
    size_t count, rows;
    rx_converted *out;
} conversion;

static rx_status add_variable(void *context, const rx_stat_item *item, rx_error *error) {
    conversion *self = context;
    const readstat_variable_t *found = item->variable;
    const char *name = readstat_variable_get_name(found);
    const char *label = readstat_variable_get_label(found);
    const char *format = readstat_variable_get_format(found);
    if (!name || rx_find_bad_byte(name, strlen(name), strlen(name)) != RX_NONE)
        return RX_INVALID_AT(error, (rx_place){.file = self->source.name},
                             "the name of variable %zu cannot be read; unless the file is damaged, "
                             "set `encoding` to the one that it was saved in",
                             self->count + 1);
    variable *own = RX_PUSH(self->arena, self->variables, self->count);
    own->label_set_name = rx_strdup(self->arena, item->label_set ? item->label_set : "");
    rx_field *field = RX_PUSH(self->arena, self->file->fields, self->file->field_count);
    field->name = rx_strdup(self->arena, name);
    field->label = label ? rx_printable(self->arena, label) : NULL;
    if (readstat_variable_get_type_class(found) == READSTAT_TYPE_CLASS_NUMERIC) {
        own->time_scale = rx_time_scale_of(self->source.format, format ? format : "");
        field->type = own->time_scale ? RX_DECLARED_DATE : RX_DECLARED_NUMERIC;
    }
    return RX_OK;
}

static rx_status add_value_label(void *context, const rx_stat_item *item, rx_error *error) {
    (void)error;
    rx_label_sets_add(&((conversion *)context)->label_sets, item);
    return RX_OK;
}

/* Once a code has become its label, the table could not tell that `missing_values` lists it. */
static void take_missing_codes(conversion *self, const rx_column_index *names) {
    rx_name_map given = self->file->options->missing_values;
    for (const rx_name_entry *entry = given.items; given.count--; entry++) {
        size_t named = entry->key.text ? rx_column_index_find(names, entry->key.text) : RX_NONE;
        for (size_t i = 0; i < self->count; i++)
            if (self->variables[i].labels && (!entry->key.text || i == named))
                rx_missing_codes_add(self->arena, &self->variables[i].missing_codes, entry->values);
    }
}

static rx_status attach_label_sets(conversion *self, bool *any, rx_error *error) {
    rx_label_sets_sort(&self->label_sets);
    for (size_t i = 0; i < self->count; i++) {
        variable *own = &self->variables[i];
        own->labels = rx_label_set_named(&self->label_sets, own->label_set_name);
        *any |= own->labels != NULL;
        if (!own->labels && *own->label_set_name && rx_is_untagged_dta(&self->source))
            return RX_INVALID_AT(error, (rx_place){.file = self->source.name},
                                 "the value labels of \"%s\" are absent, so the file seems to be "
                                 "cut short; fetch it again, or if it is whole, save it in the "
                                 "format of Stata 13 or later",
                                 self->file->fields[i].name);
    }
    return RX_OK;
}

static bool is_missing(const variable *own, const rx_stat_item *item) {
    if (readstat_value_is_missing(item->value, item->variable))
        return true;
    if (readstat_value_type_class(item->value) == READSTAT_TYPE_CLASS_NUMERIC) {
        double number = readstat_double_value(item->value);
        return isnan(number) || rx_is_missing_number(&own->missing_codes, number);
    }
    const char *string = readstat_string_value(item->value);
    return !string || !*string || rx_is_missing_text(&own->missing_codes, string, strlen(string));
}

static rx_status note_cell(void *context, const rx_stat_item *item, rx_error *error) {
    (void)error;
    variable *own = &((conversion *)context)->variables[item->variable->index];
    if (own->labels && !own->has_unlabelled_value && !is_missing(own, item)) {
        own->has_value = true;
        own->has_unlabelled_value = !rx_label_of(own->labels, item->value);
    }
    return RX_OK;
}

/* A variable in a second file or in new rows must be read as it was at first, whichever of its
 * values happen to occur. `expected` may be NULL. */
static bool goes_by_labels(rx_arena *arena, const variable *own, const rx_field *expected) {
    if (expected && expected->type && expected->type != RX_DECLARED_NOMINAL)
        return false;
    if (expected && expected->level_count) {
        rx_dictionary *levels = rx_dictionary_new(arena);
        for (size_t i = 0; i < expected->level_count; i++)
            rx_dictionary_add(levels, expected->levels[i], strlen(expected->levels[i]));
        const char **spellings[] = {own->labels->labels, own->labels->codes};
        for (size_t kind = 0; kind < RX_COUNT(spellings); kind++)
            for (size_t i = 0; i < own->labels->count; i++)
                if (rx_dictionary_find(levels, spellings[kind][i], strlen(spellings[kind][i])) !=
                    RX_NONE)
                    return kind == 0;
    }
    return own->has_value && !own->has_unlabelled_value;
}

static rx_status choose_labelled(conversion *self, rx_error *error) {
    rx_data_file *file = self->file;
    rx_arena *scratch = rx_arena_new(self->arena);
    rx_column_index *names = rx_column_index_new(scratch);
    for (size_t i = 0; i < self->count; i++)
        rx_column_index_add(names, file->fields[i].name);
    take_missing_codes(self, names);
    RX_TRY(rx_stat_file_visit(&self->source, (rx_stat_visitor){.cell = note_cell, self}, error));
    const rx_field **expected = RX_NEW(scratch, const rx_field *, self->count);
    for (size_t i = 0; i < file->expected_count; i++) {
        size_t field = rx_column_index_find(names, file->expected[i].name);
        if (field != RX_NONE)
            expected[field] = &file->expected[i];
    }
    for (size_t i = 0; i < self->count; i++) {
        variable *own = &self->variables[i];
        if (own->labels && goes_by_labels(scratch, own, expected[i])) {
            file->fields[i].type = RX_DECLARED_NOMINAL;
            file->fields[i].levels = own->labels->labels;
            file->fields[i].level_codes = own->labels->codes;
            file->fields[i].level_count = own->labels->count;
        } else if (own->labels) {
            /* Strings with value labels are codes, even where they are digits. */
            file->fields[i].type = file->fields[i].type ? file->fields[i].type : RX_DECLARED_STRING;
            own->labels = NULL;
        }
    }
    rx_arena_free(scratch);
    return RX_OK;
}

static void write_value(rx_converted *out, const variable *own, readstat_value_t value) {
    const char *text = own->labels ? rx_label_of(own->labels, value) : NULL;
    if (!text && readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING)
        text = readstat_string_value(value);
    if (text)
        rx_write_text(out, text, strlen(text));
    else if (own->time_scale)
        rx_write_scaled_time(out, own->time_scale, readstat_double_value(value));
    else if (readstat_value_type(value) == READSTAT_TYPE_FLOAT)
        rx_write_number(out, rx_shortest_decimal(readstat_float_value(value)));
    else
        rx_write_number(out, readstat_double_value(value));
}

static rx_status write_cell(void *context, const rx_stat_item *item, rx_error *error) {
    conversion *self = context;
    size_t index = (size_t)item->variable->index;
    if (is_missing(&self->variables[index], item))
        rx_write_missing(self->out);
    else
        write_value(self->out, &self->variables[index], item->value);
    return index + 1 < self->count ? RX_OK : rx_end_row(self->out, ++self->rows, error);
}

rx_status rx_convert_stat_file(rx_arena *arena, rx_data_file *file, rx_names names,
                               rx_error *error) {
    (void)names;
    RX_TRY(rx_read_all_bytes(file, error));
    conversion self = {
        arena, file,
        .source = {file->input.name, (rx_data_format)(file->format - rx_file_formats),
                   file->text.chars, file->text.length, file->options->encoding.text},
        .label_sets = {arena, rx_dictionary_new(arena)}, .out = rx_converted_new(arena)};
    RX_TRY(rx_stat_file_visit(
        &self.source, (rx_stat_visitor){add_variable, add_value_label, .context = &self}, error));
    bool has_labels = false;
    RX_TRY(attach_label_sets(&self, &has_labels, error));
    if (has_labels)
        RX_TRY(choose_labelled(&self, error));
    RX_TRY(rx_stat_file_visit(&self.source, (rx_stat_visitor){.cell = write_cell, &self}, error));
    rx_use_converted(file, self.out);
    return RX_OK;
}
#else
rx_status rx_convert_stat_file(rx_arena *arena, rx_data_file *file, rx_names names,
                               rx_error *error) {
    (void)arena, (void)names;
    return RX_INVALID_AT(error, (rx_place){.file = file->input.name},
                         "this build cannot read the %s format, since it lacks ReadStat; install "
                         "libreadstat-dev and build again, or save the table as CSV",
                         file->format->name);
}
#endif
