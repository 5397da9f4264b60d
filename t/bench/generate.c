/* Writes the benchmark's data to standard output: generate SHAPE ROWS COLUMNS SEED
 * The seed picks the rows; the truth behind them is the same for every seed. */
#include "base/number.h"
#include "base/random.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FACTORS = 6, CLASSES = 10, WORDS_PER_ROW = 60, LEVELS = 1000 };

typedef struct {
    size_t rows, columns;
    gsl_rng *random;
    double *truth; /* standard normal numbers: CLASSES + FACTORS for each column */
} source;

static double normal(const source *from) {
    return gsl_ran_gaussian_ziggurat(from->random, 1);
}

static double truth(const source *from, size_t column, size_t which) {
    return from->truth[column * (CLASSES + FACTORS) + which];
}

static int label(const source *from, double log_odds) {
    return gsl_rng_uniform(from->random) < 1 / (1 + exp(-log_odds));
}

static void put_cell(double value, double steps) {
    char text[RX_NUMBER_SIZE];
    size_t length = rx_format_number(round(value * steps) / steps, text);
    text[length] = ',';
    fwrite(text, 1, length + 1, stdout);
}

/* A column's draw, sharing a few factors with the others. */
static double correlated(const source *from, size_t column, const double *factors) {
    double value = 0.7 * normal(from);
    for (size_t f = 0; f < FACTORS; f++)
        value += factors[f] * truth(from, column, CLASSES + f);
    return value;
}

static int numbers(const source *from, const double *factors) {
    double margin = 0;
    for (size_t j = 0; j < from->columns; j++) {
        double value = correlated(from, j, factors);
        margin += value * truth(from, j, 0);
        put_cell((value + (double)(j % 5)) * pow(10, (double)(j % 4) - 1), 1e4);
    }
    return label(from, 0.8 * margin / sqrt((double)from->columns) - 4);
}

static int pixels(const source *from, const double *factors) {
    size_t class_index = gsl_rng_uniform_int(from->random, CLASSES);
    for (size_t j = 0; j < from->columns; j++) {
        double value = correlated(from, j, factors) + 0.07 * truth(from, j, class_index);
        put_cell(fmin(255, fmax(0, 60 + 40 * value)), 1);
    }
    return (int)class_index;
}

static int levels(const source *from, const double *factors) {
    (void)factors;
    double margin = -2;
    for (size_t j = 0; j < from->columns; j++) {
        size_t level = (size_t)pow(LEVELS, gsl_rng_uniform(from->random));
        margin += 0.6 * sin((double)(level * (j + 1)));
        printf("l%zu,", level);
    }
    return label(from, margin);
}

static int scores(const source *from, const double *factors) {
    double log_odds = 2 * factors[0] - 6;
    put_cell(fmax(1e-9, 1 / (1 + exp(-log_odds))), 1e9);
    return label(from, log_odds);
}

static void write_table(const source *from, int (*write_cells)(const source *, const double *)) {
    for (size_t j = 0; j < from->columns; j++)
        printf("x%zu,", j);
    puts("y,fold");
    for (size_t row = 0; row < from->rows; row++) {
        double factors[FACTORS];
        for (size_t f = 0; f < FACTORS; f++)
            factors[f] = normal(from);
        int answer = write_cells(from, factors);
        printf("%d,%zu\n", answer, row % 5 + 1);
    }
}

static int compare_words(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

/* libsvm rows whose words follow Zipf's law. */
static void write_words(const source *from) {
    for (size_t row = 0; row < from->rows; row++) {
        int words[WORDS_PER_ROW + 1] = {0};
        double margin = 0;
        for (size_t i = 0; i < WORDS_PER_ROW; i++) {
            words[i] = (int)pow((double)from->columns, gsl_rng_uniform(from->random));
            margin += words[i] > 20 ? 0.4 * truth(from, (size_t)words[i], 0) : 0;
        }
        qsort(words, WORDS_PER_ROW, sizeof *words, compare_words);
        printf("%d", label(from, margin - 3.5));
        for (size_t i = 0, count = 1; i < WORDS_PER_ROW; i++, count++)
            if (words[i] != words[i + 1]) {
                printf(" %d:0.%04ld", words[i], lround(2000 * log1p((double)count)));
                count = 0;
            }
        putchar('\n');
    }
}

static rx_status generate(rx_arena *arena, void *context, rx_error *error) {
    static const struct {
        const char *name;
        int (*write_cells)(const source *, const double *);
    } shapes[] = {{"numbers", numbers}, {"pixels", pixels}, {"levels", levels}, {"scores", scores}};
    char **arguments = context;
    source from = {.rows = strtoul(arguments[2], NULL, 10),
                   .columns = strtoul(arguments[3], NULL, 10),
                   .random = rx_random_new(arena, rx_random_key(0, "truth", 0, 0))};
    from.truth = RX_NEW(arena, double, (CLASSES + FACTORS) * from.columns);
    for (size_t i = 0; i < (CLASSES + FACTORS) * from.columns; i++)
        from.truth[i] = normal(&from);
    from.random =
        rx_random_new(arena, rx_random_key(strtoul(arguments[4], NULL, 10), "rows", 0, 0));

    size_t shape = 0;
    while (shape < RX_COUNT(shapes) && strcmp(arguments[1], shapes[shape].name) != 0)
        shape++;
    if (shape < RX_COUNT(shapes))
        write_table(&from, shapes[shape].write_cells);
    else if (strcmp(arguments[1], "words") == 0)
        write_words(&from);
    else
        return RX_FAIL(error, "there is no shape '%s'", arguments[1]);
    return fflush(stdout) || ferror(stdout) ? RX_FAIL(error, "cannot write the data") : RX_OK;
}

int main(int count, char **arguments) {
    rx_error error = {"usage: generate numbers|pixels|levels|scores|words ROWS COLUMNS SEED"};
    if (count == 5 && rx_guarded(generate, arguments, NULL, &error) == RX_OK)
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
