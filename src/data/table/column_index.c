/* The index of column names, and the matching of a further file's fields to a table's columns. */
#include "data/table/column_index.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    rx_dictionary *names;
    size_t *columns; /* per name */
} name_map;

struct rx_column_index {
    rx_arena *arena;
    name_map exact, folded;
    const char **names;
    size_t count;
};

rx_column_index *rx_column_index_new(rx_arena *arena) {
    rx_column_index *index = RX_NEW(arena, rx_column_index, 1);
    index->arena = arena;
    index->exact.names = rx_dictionary_new(arena);
    index->folded.names = rx_dictionary_new(arena);
    return index;
}

/* The name's entry, which is `column` if the name is new. */
static size_t *enter(rx_arena *arena, name_map *list, const char *name, size_t column) {
    size_t count = rx_dictionary_count(list->names);
    size_t number = rx_dictionary_add(list->names, name, strlen(name));
    if (number == count)
        *RX_PUSH(arena, list->columns, count) = column;
    return &list->columns[number];
}

static size_t look_up(const name_map *list, const char *name) {
    size_t number = rx_dictionary_find(list->names, name, strlen(name));
    return number == RX_NONE ? RX_NONE : list->columns[number];
}

size_t rx_column_index_add(rx_column_index *index, const char *name) {
    size_t column = index->count;
    *RX_PUSH(index->arena, index->names, index->count) = name;
    size_t first = *enter(index->arena, &index->exact, name, column);
    size_t *loose = enter(index->arena, &index->folded, rx_fold_case(index->arena, name), column);
    if (*loose != first)
        *loose = RX_NONE;
    return first;
}

size_t rx_column_index_find(const rx_column_index *index, const char *name) {
    size_t column = look_up(&index->exact, name);
    if (column != RX_NONE)
        return column;
    rx_arena *scratch = rx_arena_new(index->arena);
    column = look_up(&index->folded, rx_fold_case(scratch, name));
    rx_arena_free(scratch);
    return column;
}

rx_status rx_column_index_require(const rx_column_index *index, rx_name name, size_t *column,
                                  rx_error *error) {
    *column = rx_column_index_find(index, name.text);
    if (*column != RX_NONE)
        return RX_OK;
    if (strchr(name.text, ','))
        return RX_INVALID_AT(error, name.place,
                             "no column is named \"%s\"; write a list of columns as [%s]",
                             name.text, name.text);
    const char *near = rx_suggest(name.text, index->names, index->count);
    if (near)
        return RX_INVALID_AT(error, name.place, "no column is named \"%s\"; did you mean \"%s\"?",
                             name.text, near);
    return RX_INVALID_AT(error, name.place, "no column is named \"%s\"; the data has %s%s",
                         name.text, rx_list_some(index->names, index->count).chars,
                         index->count == 1 ? " alone, so check `separator` and `skip`" : "");
}

rx_word_list rx_list_some(const char *const *words, size_t count) {
    enum { ROOM_FOR_ONE = 80 };
    rx_word_list list = {""};
    size_t shown = 0, length = 0;
    for (; shown < count && length + ROOM_FOR_ONE < sizeof list.chars; shown++)
        length += (size_t)snprintf(list.chars + length, ROOM_FOR_ONE, "%s\"%.40s\"",
                                   shown ? ", " : "", words[shown]);
    if (shown < count)
        snprintf(list.chars + length, sizeof list.chars - length, " and %zu more", count - shown);
    return list;
}

rx_status rx_dataset_column(const rx_dataset *dataset, rx_name name, const rx_column **column,
                            rx_error *error) {
    size_t found;
    RX_TRY(rx_column_index_require(dataset->column_index, name, &found, error));
    *column = &dataset->columns[found];
    return RX_OK;
}

rx_status rx_refuse_repeated_name(const rx_data_file *file, const rx_field *field,
                                  rx_error *error) {
    return RX_INVALID_AT(error, rx_data_file_place(file, field->offset),
                         "a second column is named \"%s\"; rename one or `ignore` both, or set "
                         "`header: false` if this row is data",
                         field->name);
}

rx_status rx_table_match(rx_table *table, rx_data_file *file, rx_error *error) {
    rx_arena *scratch = rx_arena_new(table->arena);
    rx_column_index *index = rx_column_index_new(scratch);
    const rx_field **repeats = RX_NEW(scratch, const rx_field *, file->field_count);
    for (size_t i = 0; i < file->field_count; i++) {
        size_t first = rx_column_index_add(index, file->fields[i].name);
        if (first != i && !file->fields[i].unnamed)
            repeats[first] = &file->fields[i];
        file->fields[i].column = RX_NONE;
    }
    /* Exact names first, so that a loose match takes no other column's field. */
    for (int loosely = 0; loosely < 2; loosely++)
        for (size_t column = 0; column < table->column_count; column++) {
            rx_cells *cells = &table->columns[column];
            size_t field = loosely ? rx_column_index_find(index, cells->field.name)
                                   : look_up(&index->exact, cells->field.name);
            if (field == RX_NONE || file->fields[field].column != RX_NONE)
                continue;
            if (repeats[field] && cells->storage != RX_STORAGE_NONE)
                return rx_refuse_repeated_name(file, repeats[field], error);
            file->fields[field].column = column;
            cells->in_second_file = true;
        }
    rx_arena_free(scratch);
    return RX_OK;
}

rx_status rx_table_add_missing_codes(rx_table *table, const rx_column_index *index, bool strict,
                                     rx_error *error) {
    rx_name_map added = table->options->missing_values, exempt = table->options->not_missing;
    for (size_t i = 0; i < added.count + exempt.count; i++) {
        rx_name_entry entry = i < added.count ? added.items[i] : exempt.items[i - added.count];
        if (!entry.key.text || (!strict && rx_column_index_find(index, entry.key.text) == RX_NONE))
            continue;
        size_t column;
        RX_TRY(rx_column_index_require(index, entry.key, &column, error));
        rx_missing_codes *codes = &table->columns[column].missing_codes;
        if (i < added.count)
            rx_missing_codes_add(table->arena, codes, entry.values);
        else
            rx_missing_codes_exempt(table->arena, codes, entry.values);
    }
    return RX_OK;
}
