/* The readers of numbers must agree with each other and with the C library. */
#include "base/number.h"
#include "data/text/cell_value.h"
#include "data/text/digits.h"

#include <math.h>
#include <stdlib.h>

static bool is_same(double a, double b) {
    return a == b && signbit(a) == signbit(b);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char text[1024 + RX_SCAN_PADDING] = {0};
    if (size > 1024)
        return 0;
    memcpy(text, bytes, size);
    double value;
    const char *end = rx_scan_decimal(text, '.', &value);
    double exact;
    if (end && !rx_is_digit(*end) &&
        !(rx_parse_number(text, (size_t)(end - text), '.', &exact) && is_same(value, exact)))
        abort();
    if (rx_parse_number(text, strlen(text), '.', &exact) && !is_same(exact, strtod(text, NULL)))
        abort();
    rx_amount amount;
    if (rx_read_amount(text, ',', &amount) && isnan(amount.value))
        abort();
    rx_decimal_shown(text);
    rx_looks_like_date(text);
    return 0;
}
