/* Classes, the positive one among them, and the targets that are refused. */
#include "data/support.h"

/* The classes with a star behind the positive one, or the error. */
static const char *classes(rx_arena *arena, const char *rows, rx_data_options options) {
    loaded data = load_text(arena, "t.csv", rx_format(arena, "y\n%s", rows), options);
    if (!data.dataset)
        return data.summary;
    const rx_outcome *outcome = &data.dataset->outcome;
    rx_text out = rx_text_new(arena);
    for (size_t i = 0; i < outcome->classes; i++)
        rx_text_printf(&out, "%s%s%s", i ? " " : "", outcome->labels[i],
                       i == outcome->positive ? "*" : "");
    return out.chars;
}

static void test_positive(rx_arena *arena) {
    static const char *const usual[][2] = {
        {"1.0\n+1\n1\n0", "0 1.0*"}, {"1\n1\n-1", "-1 1*"}, {"TRUE\nTRUE\nFALSE", "FALSE TRUE*"},
        {"Yes\nYes\nNo", "No Yes*"}, {"a\nb\nb", "a* b"},   {"10\n9", "9 10*"},
        {"c\na\nb", "a b c"}};
    for (size_t i = 0; i < RX_COUNT(usual); i++)
        is_text(classes(arena, usual[i][0], (rx_data_options){0}), usual[i][1], "%s", usual[i][1]);
    rx_data_options options = {.positive = names_of(arena, "2.0")};
    is_text(classes(arena, "1\n2\n2", options), "1 2*", "a named class");
    is_text(classes(arena, "1\n2\n3", options), "other 2*", "against the rest");
    has_text(classes(arena, "1\n3", options),
             "\"2.0\" is no class of \"y\"; choose among \"1\", \"3\"", "must exist");
    options.positive = names_of(arena, "c a");
    is_text(load_text(arena, "t.csv", "y\na\nb\nc\nd\n", options).summary, "y=c+a,other,c+a,other",
            "a list is merged");
    has_text(classes(arena, "a\nc", options), "names every class", "but not all");
    options.positive = names_of(arena, "other");
    is_text(classes(arena, "a\nb\nother", options), "rest other*",
            "the rest never shares its name");
    loaded data =
        load_text(arena, "t.csv", "w,y\n5,a\n1,b\n1,b\n", (rx_data_options){.weight.text = "w"});
    ok(data.dataset->outcome.positive == 1, "the rarer class is the lighter one");
    options = (rx_data_options){.reference = map_of(arena, "y", "b")};
    ok(load_text(arena, "t.csv", "y\na\nb\nc\n", options).dataset->outcome.reference == 1,
       "a reference class");
    is_text(classes(arena, "a\na\nb", options), "a* b", "is not the positive one");
}

static void test_refusals(rx_arena *arena) {
    rx_data_options none = {0}, regression = {.regression = true};
    has_text(classes(arena, "1\n1.0", none), "\"y\" has only one class", "one class");
    has_text(classes(arena, "no\nyes\nYes", none), "t.csv:4:1: the target \"y\" has both",
             "two cases");
    has_text(classes(arena, repeat_rows(arena, "%d.5\n", 30), none),
             "set `task: regression` and use `type: linear`", "measurements");
    has_text(classes(arena, repeat_rows(arena, "c%d\n", 1001), none), "limit of 1,000",
             "too many classes");
    has_text(classes(arena, repeat_rows(arena, "c%d\n", 1000), none), "c1 c10 c100 c1000 c101",
             "but 1,000 will do");
    has_text(classes(arena, rx_format(arena, "%sl\n", repeat_rows(arena, "%b\n", 9)), none),
             "t.csv:11:1: \"l\"", "a word among numbers");
    is_text(load_text(arena, "t.csv", "y\n$1.50\n2\n", regression).summary, "y=1.5,2",
            "a regression");
    is_text(classes(arena, "no\nyes", regression), "no yes*", "of two labels has classes");
    has_text(classes(arena, "a\nb\nc", regression), "a regression needs numbers",
             "and of three is refused");
}

void run_tests(rx_arena *arena) {
    test_positive(arena);
    test_refusals(arena);
}
