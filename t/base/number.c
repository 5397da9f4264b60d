/* Tests the parsing and formatting of numbers against the C library. */
#include "base/number.h"

#include "base/random.h"
#include "tap.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double parsed(const char *text, char point) {
    double value;
    return rx_parse_number(text, strlen(text), point, &value) ? value : NAN;
}

static void test_against_the_c_library(gsl_rng *random) {
    size_t misread = 0, misprinted = 0, inexact = 0;
    for (int i = 0; i < 100000; i++) {
        int decades = i % 10 ? 14 : 305;
        double value =
            (gsl_rng_uniform(random) - 0.5) * pow(10, decades * (2 * gsl_rng_uniform(random) - 1));
        char theirs[64], ours[RX_NUMBER_SIZE];
        snprintf(theirs, sizeof theirs, "%.*g", 1 + i % 21, value);
        misread += parsed(theirs, '.') != strtod(theirs, NULL);
        snprintf(theirs, sizeof theirs, "%.12g", value);
        rx_format_number(value, ours);
        misprinted += strcmp(ours, theirs) != 0;
        rx_format_exact(value, ours);
        inexact += strtod(ours, NULL) != value;
    }
    ok(misread == 0, "random numbers read as strtod reads them");
    ok(misprinted == 0, "and print as %%.12g prints them");
    ok(inexact == 0, "and their exact form reads back");
}

void run_tests(rx_arena *arena) {
    const char *const no_numbers[] = {"",     "-",   ".",   "1e",    "1e+", "12kg", "1,5",
                                      "0x10", "nan", "inf", "1.2.3", " 1",  "e5",   "--1"};
    for (size_t i = 0; i < RX_COUNT(no_numbers); i++)
        ok(isnan(parsed(no_numbers[i], '.')), "'%s' is no number", no_numbers[i]);
    is_near(parsed("-1,5e1", ','), -15, 0, "a decimal comma");
    is_near(parsed("+.5", '.'), 0.5, 0, "no digit before the point");
    is_near(parsed("1e999", '.'), INFINITY, 0, "overflow");
    is_near(parsed("0e999", '.'), 0, 0, "zero with any exponent");

    char halfway[1000];
    snprintf(halfway, sizeof halfway, "9007199254740993.%0900d", 1);
    is_near(parsed(halfway, '.'), 9007199254740994.0, 0, "a far digit breaks a tie");

    const struct {
        double value;
        const char *text;
    } shown[] = {{NAN, ""},       {-INFINITY, "-inf"}, {-0.0, "0"},
                 {1200, "1200"},  {0.1 + 0.2, "0.3"},  {0.99999999999999, "1"},
                 {1e-5, "1e-05"}, {1e12, "1e+12"},     {0.0001, "0.0001"}};
    for (size_t i = 0; i < RX_COUNT(shown); i++) {
        char text[RX_NUMBER_SIZE];
        rx_format_number(shown[i].value, text);
        is_text(text, shown[i].text, "prints '%s'", shown[i].text);
    }
    test_against_the_c_library(rx_random_new(arena, 1));
}
