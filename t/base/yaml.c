/* Tests the reading and writing of YAML, and its error messages. */
#include "base/yaml/yaml.h"

#include "base/random.h"
#include "tap.h"

#include <math.h>
#include <string.h>

static const rx_yaml_limits limits = {.bytes = 1 << 20, .depth = 32, .nodes = 100000};

static rx_yaml *parse(rx_arena *arena, const char *text, rx_yaml_limits caps) {
    rx_yaml *root;
    rx_error error;
    must(rx_yaml_parse(arena, "f", text, strlen(text), caps, &root, &error), &error);
    return root;
}

static const char *refusal(rx_arena *arena, const char *text) {
    rx_yaml *root;
    rx_error error;
    rx_status status = rx_yaml_parse(arena, "f", text, strlen(text), limits, &root, &error);
    return status == RX_INVALID ? rx_strdup(arena, error.message) : "accepted";
}

static const char *outline(rx_arena *arena, const rx_yaml *node) {
    if (node->kind == RX_YAML_SCALAR)
        return node->text;
    rx_text text = rx_text_new(arena);
    for (size_t i = 0; i < node->count; i++)
        rx_text_printf(&text, "%s%s%s%s", i ? " " : "", node->keys ? node->keys[i]->text : "",
                       node->keys ? "=" : "", outline(arena, node->items[i]));
    return rx_format(arena, "(%s)", text.chars);
}

static void test_accepted(rx_arena *arena) {
    static const char *const cases[][3] = {
        {"a BOM and CRLF", "\xEF\xBB\xBF# note\r\na: 1\r\nb: [x, y]\r\n", "(a=1 b=(x y))"},
        {"CR alone", "a: 1\rb: 2\r", "(a=1 b=2)"},
        {"document marks", "---\na: 1\n---\n", "(a=1)"},
        {"a tab after the colon", "a:\t1\n", "(a=1)"},
        {"an alias", "a: &x [1, 2]\nb: *x\n", "(a=(1 2) b=(1 2))"},
        {"own keys beat merged ones", "- &x {a: 1, b: 2}\n- {b: 3, <<: *x}",
         "((a=1 b=2) (b=3 a=1))"},
        {"the first merge wins", "<<: [{a: 1}, {a: 2, b: 2}]", "(a=1 b=2)"},
        {"a quoted << is a key", "'<<': 1", "(<<=1)"},
        {"an apostrophe within", "a: it\u2019s fine", "(a=it\u2019s fine)"},
        {"curly quotes within straight ones", "a: '\u201cx\u201d'", "(a=\u201cx\u201d)"},
        {"a list without spaces", "[1,10,100]", "(1 10 100)"},
        {"a pair without a space", "[3,13]", "(3 13)"},
        {"a standard tag", "a: !!str 1", "(a=1)"},
    };
    for (size_t i = 0; i < RX_COUNT(cases); i++)
        is_text(outline(arena, parse(arena, cases[i][1], limits)), cases[i][2], "%s", cases[i][0]);
}

static void test_refused(rx_arena *arena) {
    static const char *const cases[][3] = {
        {"", "f:1:1:", "empty"},
        {"# only this\n", "f:1:1:", "empty"},
        {"```yaml\na: 1\n```\n", "f:1:1:", "Markdown"},
        {"a:\n\tb: 1\n", "f:2:1:", "tabs"},
        {"a:\n  b: 1\n\tc: 1\n", "f:3:1:", "tabs"},
        {"a: \u201cyes\u201d\n", "f:1:4:", "curly"},
        {"a: [\u2018x\u2019, y]\n", "f:1:5:", "curly"},
        {"a: \"yes\u201d\nb: 1\n", "f:1:", "curly"},
        {"a:\n\u00a0\u00a0b: 1\n", "f:2:1:", "no-break"},
        {"a: 1\nb:\u00a02\nc: 3\n", "f:2:", "no-break"},
        {"a: x\u00a0\n", "f:1:4:", "no-break"},
        {"a: 1\nb: >50K\n", "f:2:4:", "quotes"},
        {"a: >5\nb: 1\n", "f:1:4:", "quotes"},
        {"a: {b: >50K}\n", "f:1:8:", "quotes"},
        {"a: |\nb: 1\n", "f:1:4:", "quotes"},
        {"a: *.csv\n", "f:1:4:", "quotes"},
        {"a: *star\n", "f:1:4:", "quotes"},
        {"a: %d/%m\n", "f:1:4:", "quotes"},
        {"a: !x\n", "f:1:4:", "quotes"},
        {"a: ,\n", "f:1:4:", "quotes"},
        {"a: -\n", "f:1:4:", "quotes"},
        {"a: b: c\n", "f:1:5:", "quotes"},
        {"a: 'it's'\n", "f:1:8:", "quotes"},
        {"a: \"C:\\data\"\n", "f:1:", "backslash"},
        {"a: \"x\\0y\"\n", "f:1:4:", "NUL"},
        {"a: 1\nb: \"open\nc: 2\n", "f:2:4:", "never closed"},
        {"a: 1\nb: [1, 2\nc: 2\n", "f:2:4:", "not closed"},
        {"a: 1\n---\nb: 2\n", "f:2:1:", "second document"},
        {"a:\n  b: 1\n   c: 2\n", "f:3:4:", "indent"},
        {"a:\n    b: 1\n  c: 2\n", "f:3:3:", "indent"},
        {"a:\n  - b: 1\n  c: 2\n", "f:3:3:", "indent"},
        {"a:\n  b: 1\n  c:2\n  d: 3\n", "f:3:3:", "space after"},
        {"a:\n  b:1\n  c: 2\n", "f:2:3:", "space after"},
        {"a:\n  - b: 1\n  -c: 2\n", "f:3:3:", "space after"},
        {"a: 1\nb: 2\na: 3\n", "f:3:1:", "repeated from line 1"},
        {"a: &x [*x]\n", "f:1:8:", "cycle"},
        {"<<: 1\n", "f:1:5:", "takes a map"},
        {"a: 1\nb: caf\xE9\n", "f:2:", "UTF-8"},
        {"a: [0,5, 1,5]\n", "f:1:5:", "0,5"},
        {"a: [0,01]\n", "f:1:5:", "0,01"},
        {"a: [-200,0]\n", "f:1:5:", "-200,0"},
        {"a: {b: 0,5}\n", "f:1:8:", "0,5"},
    };
    for (size_t i = 0; i < RX_COUNT(cases); i++) {
        const char *message = refusal(arena, cases[i][0]);
        if (!ok(strstr(message, cases[i][1]) == message && strstr(message, cases[i][2]),
                "refused at %s %s", cases[i][1], cases[i][2]))
            diag("%s", message);
    }
}

static const char *repeated(rx_arena *arena, const char *piece, size_t times) {
    rx_text text = rx_text_new(arena);
    for (size_t i = 0; i < times; i++)
        rx_text_put(&text, piece);
    return text.chars;
}

static const char *nested(rx_arena *arena, size_t depth, const char *inner) {
    return rx_format(arena, "%s%s%s", repeated(arena, "[", depth), inner,
                     repeated(arena, "]", depth));
}

static void test_limits(rx_arena *arena) {
    is_text(refusal(arena, nested(arena, 32, "x")), "accepted", "32 levels");
    has_text(refusal(arena, nested(arena, 33, "x")), "32 levels", "33 levels");
    has_text(refusal(arena, repeated(arena, "[", 500000)), "32 levels", "endless nesting");
    has_text(refusal(arena, rx_format(arena, "- &x %s\n- %s", nested(arena, 20, "x"),
                                      nested(arena, 20, "*x"))),
             "32 levels", "depth counts after aliases");
    is_text(refusal(arena, repeated(arena, "- x\n", 99999)), "accepted", "100,000 nodes");
    has_text(refusal(arena, repeated(arena, "- x\n", 100000)), "100,000 nodes", "one more");
    has_text(refusal(arena, repeated(arena, "#", (1 << 20) + 1)), "limit", "too many bytes");

    rx_text doubling = rx_text_new(arena);
    rx_text_put(&doubling, "- &a0 [x]\n");
    for (int i = 1; i < 25; i++)
        rx_text_printf(&doubling, "- &a%d [*a%d, *a%d]\n", i, i - 1, i - 1);
    has_text(refusal(arena, doubling.chars), "100,000 nodes", "nodes count after aliases");
    has_text(refusal(arena, rx_format(arena, "- &x %s\n%s", repeated(arena, "y", 100000),
                                      repeated(arena, "- *x\n", 1000))),
             "aliases make the text", "so does text");
}

static void test_round_trip(rx_arena *arena) {
    enum { COUNT = 20000 };
    static const char *const pieces[] = {
        "a",  "no", "1",    " ",        ": ",     " #",     "'",      "\"",    "\\",
        "\n", "\t", "\x7f", "-",        ",",      "[",      "}",      "<<",    "*",
        "~",  "한", "é",    "\xC2\x85", "\u00a0", "\u201c", "\u2028", "\ufeff"};
    gsl_rng *random = rx_random_new(arena, 1);
    const char **texts = RX_NEW(arena, const char *, COUNT);
    double *numbers = RX_NEW(arena, double, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        texts[i] = "";
        for (size_t n = gsl_rng_uniform_int(random, 4); n > 0; n--)
            texts[i] = rx_format(arena, "%s%s", texts[i],
                                 pieces[gsl_rng_uniform_int(random, RX_COUNT(pieces))]);
        numbers[i] = (gsl_rng_uniform(random) - 0.5) *
                     pow(10, (double)gsl_rng_uniform_int(random, 600) - 300);
    }
    memcpy(numbers, (double[]){NAN, INFINITY, -INFINITY, -0.0, 1e-5, 5e-324}, 6 * sizeof(double));

    rx_text out = rx_text_new(arena);
    rx_text_put(&out, "texts: ");
    rx_yaml_put_texts(&out, texts, COUNT, 2);
    rx_text_put(&out, "\nnumbers: ");
    rx_yaml_put_numbers(&out, numbers, COUNT, 2);
    rx_yaml *root = parse(arena, out.chars, (rx_yaml_limits){SIZE_MAX, 4, SIZE_MAX});

    rx_error error;
    const char **read_texts;
    double *read_numbers;
    size_t text_count, number_count, wrong_texts = 0, wrong_numbers = 0;
    must(rx_yaml_get_texts(arena, root, "texts", &read_texts, &text_count, &error), &error);
    must(rx_yaml_get_numbers(arena, root, "numbers", &read_numbers, &number_count, &error), &error);
    if (!ok(text_count == COUNT && number_count == COUNT, "the lists keep their lengths"))
        return;
    for (size_t i = 0; i < COUNT; i++) {
        wrong_texts += strcmp(texts[i], read_texts[i]) != 0;
        wrong_numbers += i > 0 && (numbers[i] != read_numbers[i] ||
                                   signbit(numbers[i]) != signbit(read_numbers[i]));
    }
    ok(wrong_texts == 0, "awkward texts read back");
    ok(wrong_numbers == 0 && isnan(read_numbers[0]), "numbers read back bit for bit");
}

static void test_getters(rx_arena *arena) {
    rx_yaml *map = parse(arena, "n: 3\nhalf: 0.5\nflag: true\nlist: [1, x]\n", limits);
    rx_error error;
    size_t count;
    bool flag;
    double number, *numbers;
    ok(rx_yaml_get_integer(map, "n", 3, &count, &error) == RX_OK && count == 3, "an integer");
    ok(rx_yaml_get_integer(map, "n", 2, &count, &error) == RX_INVALID, "one that is too large");
    ok(rx_yaml_get_integer(map, "half", 9, &count, &error) == RX_INVALID, "a fraction is none");
    ok(rx_yaml_get_bool(map, "flag", &flag, &error) == RX_OK && flag, "a flag");
    ok(rx_yaml_get_bool(map, "n", &flag, &error) == RX_INVALID, "a number is no flag");
    ok(rx_yaml_get_number(map, "list", &number, &error) == RX_INVALID, "a list is no number");
    ok(rx_yaml_get_number(map, "absent", &number, &error) == RX_INVALID, "an absent key");
    ok(rx_yaml_get_numbers(arena, map, "list", &numbers, &count, &error) == RX_INVALID &&
           strstr(error.message, "f:4:11:"),
       "a bad item is placed");
}

void run_tests(rx_arena *arena) {
    test_accepted(arena);
    test_refused(arena);
    test_limits(arena);
    test_round_trip(arena);
    test_getters(arena);
}
