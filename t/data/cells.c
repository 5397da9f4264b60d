/* Single cells: numbers against the C library, amounts and dates. */
#include "base/random.h"
#include "data/text/cell_value.h"
#include "data/text/digits.h"
#include "tap.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void test_decimals(rx_arena *arena) {
    static const char *const formats[] = {"%.*f", "%.*g", "%.*e"};
    gsl_rng *random = rx_random_new(arena, 1);
    size_t read = 0, wrong = 0, trials = 200000;
    for (size_t i = 0; i < trials; i++) {
        char text[96] = {0};
        double value =
            (gsl_rng_uniform(random) - 0.5) * pow(10, (double)gsl_rng_uniform_int(random, 26) - 8);
        int length =
            snprintf(text, 64, formats[i % 3], (int)gsl_rng_uniform_int(random, 21), value);
        if (rx_scan_decimal(text, '.', &value) != text + length)
            continue;
        double want = strtod(text, NULL);
        read++;
        wrong += value != want || signbit(value) != signbit(want);
    }
    ok(!wrong && read > trials / 2, "%zu printed numbers read as strtod() reads them", read);
    /* All 64 bits; halfway between two doubles; and a hair above. */
    static const char ties[][40] = {"9999999999999999999", "9007199254740993",
                                    "9007199254740995",    "9007199254740993.001",
                                    "4503599627370496.5",  "4503599627370497.5"};
    for (size_t i = 0; i < RX_COUNT(ties); i++) {
        double value = NAN;
        ok(!rx_scan_decimal(ties[i], '.', &value) || value == strtod(ties[i], NULL), "%s", ties[i]);
    }
}

static void test_bytes(void) {
    size_t wrong = 0;
    for (int number = 0; number < 2000; number++) {
        char text[16] = {0};
        uint8_t byte;
        int length = snprintf(text, sizeof text, "%d", number);
        bool is_read = rx_scan_byte(text, &byte) == text + length;
        wrong += is_read != (number < 256) || (is_read && byte != number);
    }
    ok(!wrong, "bytes are the numbers up to 255");
}

static void test_amounts(void) {
    static const struct {
        const char *text;
        double with_point, with_comma;
    } amounts[] = {{"1,234", 1234, 1.234},
                   {"1,234.5", 1234.5, NAN},
                   {"1.234,5 €", NAN, 1234.5},
                   {"0,123", NAN, 0.123},
                   {"1,23,456", 123456, NAN},
                   {"1 234 567", 1234567, 1234567},
                   {"1'234.50", 1234.5, NAN},
                   {"$-3", -3, -3},
                   {"($1,200.00)", -1200, NAN},
                   {"\u22125", -5, -5},
                   {"3.75-", -3.75, NAN},
                   {"２．５", 2.5, NAN},
                   {"12,000원", 12000, 12},
                   {"1,2,3", NAN, NAN},
                   {"12 34", NAN, NAN},
                   {"12kg", NAN, NAN},
                   {"0x10", NAN, NAN},
                   {"$", NAN, NAN},
                   {"1e", NAN, NAN},
                   {"--1", NAN, NAN},
                   {"(1", NAN, NAN},
                   {"$1%", NAN, NAN},
                   {"$  -", 0, 0},
                   {"₺12", 12, 12},
                   {"12,5 zł", NAN, 12.5},
                   {"1.5 CAD", 1.5, NAN},
                   {"150kr", 150, 150},
                   {"Rs.1,00,000", 100000, NAN},
                   {"SEK -12", -12, -12},
                   {"TRY1", NAN, NAN},
                   {"-", NAN, NAN}};
    for (size_t i = 0; i < RX_COUNT(amounts); i++) {
        rx_amount amount;
        const char *text = amounts[i].text;
        is_near(rx_read_amount(text, '.', &amount) ? amount.value : NAN, amounts[i].with_point, 0,
                "%s with a point", text);
        is_near(rx_read_amount(text, ',', &amount) ? amount.value : NAN, amounts[i].with_comma, 0,
                "%s with a comma", text);
    }
}

static void test_near_amounts(void) {
    static const char *const amounts[] = {"HK$12", "$1.2M", "-€5bn", "$1,23.4"};
    static const char *const labels[] = {"<$50K",   "$50K+", "$10-$20", "5-10%",
                                         "10% off", "$$",    "A1"};
    for (size_t i = 0; i < RX_COUNT(amounts); i++)
        ok(rx_resembles_amount(amounts[i]), "%s resembles an amount", amounts[i]);
    for (size_t i = 0; i < RX_COUNT(labels); i++)
        ok(!rx_resembles_amount(labels[i]), "%s is a label", labels[i]);
}

static void test_dates(void) {
    static const char *const dates[] = {"2024-03-31",    "2024-03-31T18:00:00.123456+02:00",
                                        "3/31/24",       "31.03.2024 18:00",
                                        "18.00.00",      "6:05 PM",
                                        "31 March 2024", "Mar 31st, 2024",
                                        "31-Mar-24",     "Sunday, March 31, 2024",
                                        "2024-03",       "2024년 3월 31일",
                                        "2024. 3. 31.",  "2024-03-31 18:00:00 CET",
                                        "31MAR2024"};
    static const char *const others[] = {
        "may", "10-19", "1000-1999",      "192.168.1.1", "10.0.0.1",           "A11",
        "1/2", "mon",   "Marketing 2024", "555-12-3456", "2024-01 budget plan"};
    for (size_t i = 0; i < RX_COUNT(dates); i++)
        ok(rx_looks_like_date(dates[i]), "%s is a date or time", dates[i]);
    for (size_t i = 0; i < RX_COUNT(others); i++)
        ok(!rx_looks_like_date(others[i]), "%s is none", others[i]);
}

void run_tests(rx_arena *arena) {
    test_decimals(arena);
    test_bytes();
    test_amounts();
    test_near_amounts();
    test_dates();
}
