/* What an analysis hands to the report: tables, sentences and the data of figures. The report
 * writes the tables and prints the sentences without knowing which analysis made them. */
#ifndef RX_RUN_ANALYSIS_RESULT_H
#define RX_RUN_ANALYSIS_RESULT_H

#include "base/arena.h"
#include "base/description.h"

typedef struct {
    const char *text; /* NULL if the cell is a number */
    double number;    /* NaN is an empty cell */
} rx_result_cell;

/* A table that becomes NAME.csv. Its cells stand row after row. */
typedef struct {
    const char *name;
    const char *const *columns; /* ended by NULL */
    size_t width, rows;
    rx_result_cell *cells;
} rx_result_table;

typedef struct {
    const char *text; /* any text, a user's too */
    bool of_numbers;
} rx_page_heading;

/* A short table for the page, whose cells are already in words. They stand row after row, and the
 * first of each row is its heading. */
typedef struct {
    const char *caption;
    const char *headings; /* as for rx_html_table_new(), so without users' text */
    const char **cells;
    size_t cell_count;
    rx_page_heading *more_headings; /* follow `headings` */
    size_t more_heading_count;
    const char *note; /* under the table; may be NULL */
} rx_page_table;

typedef struct {
    const char *name, *title;
    rx_result_table *tables;
    size_t table_count;
    const char **sentences; /* for the page, under the title */
    size_t sentence_count;
    rx_page_table *page_tables; /* under the sentences */
    size_t page_table_count;
    /* For each model, NULL or a structure of figure_data.h, which only its figure reads. */
    const void **figure_data;
    rx_description method; /* a sentence for the methods text, on what the analysis did */
} rx_analysis_result;

/* Appends one cell for each column to the table of that name, which its first row creates. The
 * strings are not copied. */
void rx_add_result_row(rx_arena *arena, rx_analysis_result *result, const char *table,
                       const char *const *columns, const rx_result_cell *cells);

/* The cell in the column of that name; NULL if there is no such column. */
const rx_result_cell *rx_result_cell_at(const rx_result_table *table, size_t row,
                                        const char *column);

#endif
