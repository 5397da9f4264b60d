/* TAP for the tests in C. A test file defines run_tests(); tap.c has main(). */
#ifndef RX_TAP_H
#define RX_TAP_H

#include "base/arena.h"

void run_tests(rx_arena *arena);

/* Each prints one TAP line and returns whether it holds. */
bool ok(bool holds, const char *format, ...) RX_PRINTF(2, 3);
/* Within `tolerance` of `want`, relative where |want| > 1. NaN equals NaN. */
bool is_near(double got, double want, double tolerance, const char *format, ...) RX_PRINTF(4, 5);
bool is_text(const char *got, const char *want, const char *format, ...) RX_PRINTF(3, 4);
bool has_text(const char *got, const char *part, const char *format, ...) RX_PRINTF(3, 4);
void skip(const char *reason);
void diag(const char *format, ...) RX_PRINTF(1, 2);

/* For steps that a test only builds on: bails out with the error's message unless RX_OK. */
void must(rx_status status, const rx_error *error);

/* A path in a folder that is removed at the end; scratch_file() writes `contents` there. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *contents);
/* A path below the top of the source tree. */
const char *source_path(const char *name);

#endif
