#include "config/figure_names.h"
#include "report/html/sections/sections.h"
#include "tap.h"

#include <math.h>
#include <string.h>

static void test_escaping(rx_arena *arena) {
    rx_text out = rx_text_new(arena);
    rx_html(&out, "<p title=\"%s\">%s, %zu</p>", "\"it's\"", "<b>R&D</b> 100%s\033", (size_t)1234);
    is_text(out.chars,
            "<p title=\"&quot;it&#39;s&quot;\">&lt;b&gt;R&amp;D&lt;/b&gt; 100%s , 1,234</p>",
            "arguments are escaped and markup is not");

    rx_text endless = rx_text_new(arena);
    for (int i = 0; i < 100000; i++)
        rx_text_put(&endless, "한");
    rx_text_clear(&out);
    rx_html(&out, "%s", endless.chars);
    ok(out.length < 5000 && strcmp(out.chars + out.length - strlen("한…"), "한…") == 0,
       "a very long text is cut between two characters");
    is_text(rx_html_url(arena, "a/b #é.yaml"), "a/b%20%23%C3%A9.yaml", "a path as a URL");
}

static void test_numbers(rx_arena *arena) {
    static const struct {
        double value;
        const char *number, *share;
    } cases[] = {{0, "0", "0.000"},
                 {1, "1.000", "1.000"},
                 {0.00002, "2e-05", "<0.001"},
                 {0.99996, "1.00", ">0.999"},
                 {-0.00002, "-2e-05", "0.000"},
                 {-0.012345, "-0.0123", "-0.012"},
                 {12.3456, "12.35", "12.35"},
                 {999.99, "1,000", "1,000"},
                 {-1234567.8, "-1,234,568", "-1,234,568"},
                 {INFINITY, "inf", "inf"},
                 {NAN, "-", "-"}};
    for (size_t i = 0; i < RX_COUNT(cases); i++) {
        is_text(rx_format_significant(arena, cases[i].value), cases[i].number, "%g",
                cases[i].value);
        is_text(rx_format_proportion(arena, cases[i].value), cases[i].share, "%g as a share",
                cases[i].value);
    }
    is_text(rx_format_metric(arena, rx_metric_find("observed_expected"), 0.9999), "1.000",
            "a ratio may round to 1");
    is_text(rx_format_metric(arena, rx_metric_find("calibration_intercept"), 0.0001), "0.000",
            "and an intercept to 0");
    is_text(rx_format_p_value(arena, 0), "<0.001", "a p-value is never shown as 0");
}

/* The test vectors of RFC 4648, and bytes beyond ASCII. */
static void test_data_urls(rx_arena *arena) {
    static const char *const cases[][2] = {{"", ""},
                                           {"f", "Zg=="},
                                           {"fo", "Zm8="},
                                           {"foo", "Zm9v"},
                                           {"foob", "Zm9vYg=="},
                                           {"foobar", "Zm9vYmFy"},
                                           {"\xFB\xFF", "+/8="}};
    for (size_t i = 0; i < RX_COUNT(cases); i++) {
        rx_text out = rx_text_new(arena);
        rx_html_data_url(&out, "a/b", cases[i][0], strlen(cases[i][0]));
        is_text(out.chars, rx_format(arena, "data:a/b;base64,%s", cases[i][1]), "base 64, case %zu",
                i);
    }
}

static void test_figure_names(void) {
    const char *kind;
    for (size_t i = 0; (kind = rx_figure_kind_at(i)); i++) {
        size_t word = 0;
        while (rx_figure_word(word) && strcmp(rx_figure_word(word), kind) != 0)
            word++;
        ok(rx_figure_word(word) != NULL, "report.show can name %s", kind);
    }
}

static void test_repeated_findings(rx_arena *arena) {
    rx_findings findings = {.arena = arena};
    rx_findings_add(&findings, RX_FINDING_NOT_CONVERGED, "a", NULL, "it stopped; wait");
    rx_findings_add(&findings, RX_FINDING_NOT_CONVERGED, "b", NULL, "it stalled; wait");
    rx_findings_add(&findings, RX_FINDING_NOT_CONVERGED, "c", NULL, "it stopped; wait");
    rx_text out = rx_text_new(arena);
    rx_section_findings(&out, &(rx_page){.findings = &findings});
    has_text(out.chars,
             "<ul>\n<li><b>Each of a and c:</b> it stopped.</li>\n<li><b>b:</b> it "
             "stalled.</li>\n</ul>\n"
             "<p class=\"advice\">Wait.</p>\n</div>",
             "a finding of several models, and its advice, are said once");
}

void run_tests(rx_arena *arena) {
    test_data_urls(arena);
    test_figure_names();
    test_repeated_findings(arena);
    test_escaping(arena);
    test_numbers(arena);
    const bool *flags = rx_flag_largest(arena, (double[]){1, 2, 1, 3, 1}, 5, 3);
    ok(memcmp(flags, (bool[]){true, true, false, true, false}, 5) == 0,
       "of equal items a long list shows the earlier");
}
