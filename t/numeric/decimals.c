/* A kernel's reader of decimal numbers, against the C library. */
#include "base/random.h"
#include "base/text.h"
#include "numeric/kernels/kernel.h"
#include "tap.h"

#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS = RX_DECIMALS_AT_ONCE, ROUNDS = 1500, LONGEST = 18 };

/* Digits, mostly with a mark and often with a sign, and now and then with a stray character. */
static void write_cell(gsl_rng *random, char *cell) {
    static const char strays[] = "-.+e /:0,";
    size_t length = gsl_rng_uniform_int(random, LONGEST);
    bool mostly_zeros = !gsl_rng_uniform_int(random, 4);
    for (size_t i = 0; i < length; i++)
        cell[i] = (char)('0' + (mostly_zeros && i > 2 ? 0 : gsl_rng_uniform_int(random, 10)));
    cell[length] = '\0';
    if (length && gsl_rng_uniform_int(random, 4))
        cell[gsl_rng_uniform_int(random, length)] = '.';
    if (length && gsl_rng_uniform_int(random, 2))
        cell[0] = '-';
    if (length && !gsl_rng_uniform_int(random, 5))
        cell[gsl_rng_uniform_int(random, length)] = strays[gsl_rng_uniform_int(random, 9)];
}

typedef struct {
    size_t read, wrong, missed;
} tally;

/* With `decimals` below 0 the cells are read as doubles. */
static void read_round(rx_arena *arena, rx_decimal_reader reader, const regex_t *plain,
                       gsl_rng *random, int decimals, tally *counts) {
    char cells[CELLS][LONGEST + 1];
    uint16_t starts[CELLS + 1] = {0};
    rx_text text = rx_text_new(arena);
    for (size_t i = 0; i < CELLS; i++) {
        write_cell(random, cells[i]);
        rx_text_printf(&text, "%s;", cells[i]);
        starts[i + 1] = (uint16_t)text.length;
    }
    rx_text_printf(&text, "%16s", "");
    union {
        double numbers[CELLS];
        int32_t fixed[CELLS];
    } out;
    double divisor = decimals < 0 ? 0 : pow(10, decimals);
    uint64_t unread = reader((rx_text_cells){text.chars, starts, 1, CELLS}, '.', divisor, &out);
    for (size_t i = 0; i < CELLS; i++) {
        double want = strtod(cells[i], NULL), count = rint(want * divisor);
        bool suits = strlen(cells[i]) <= 15 && regexec(plain, cells[i], 0, NULL, 0) == 0 &&
                     (!divisor || (fabs(count) <= INT32_MAX && count / divisor == want));
        if (unread >> i & 1) {
            counts->missed += suits;
            continue;
        }
        counts->read++;
        counts->wrong += !suits || (divisor ? out.fixed[i] != count
                                            : out.numbers[i] != want ||
                                                  !signbit(out.numbers[i]) != !signbit(want));
    }
}

static void test_reader(rx_arena *arena, const rx_kernel *kernel) {
    regex_t plain;
    regcomp(&plain, "^-?(0|[1-9][0-9]*)(\\.[0-9]*)?$", REG_EXTENDED | REG_NOSUB);
    gsl_rng *random = rx_random_new(arena, 1);
    tally counts[2] = {0};
    for (int round = 0; round < ROUNDS; round++)
        read_round(arena, kernel->read_decimals, &plain, random, round % 2 ? round / 2 % 10 : -1,
                   &counts[round % 2]);
    regfree(&plain);
    for (size_t fixed = 0; fixed < 2; fixed++) {
        const char *kind = fixed ? "fixed point" : "doubles";
        ok(counts[fixed].read > 5000 && !counts[fixed].wrong, "%s: %zu cells as %s are exact",
           kernel->name, counts[fixed].read, kind);
        ok(!counts[fixed].missed, "%s: and no plain cell is left unread", kernel->name);
    }

    const char text[32] = "1,5;2,25;-3;4.5;6,5;";
    double numbers[5];
    uint64_t unread = kernel->read_decimals(
        (rx_text_cells){text, (uint16_t[]){0, 4, 9, 12, 16, 20}, 1, 5}, ',', 0, numbers);
    ok(unread == (1 << 3 | 1 << 4) && numbers[0] == 1.5 && numbers[1] == 2.25 && numbers[2] == -3,
       "%s: under a decimal comma it leaves a point, and a cell past the last four", kernel->name);
}

void run_tests(rx_arena *arena) {
    const rx_kernel *fastest = rx_kernel_choose(NULL);
    if (fastest->read_decimals)
        test_reader(arena, fastest);
    else
        skip("no kernel for this processor reads decimals");
}
