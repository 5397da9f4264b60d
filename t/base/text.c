/* Tests strings, Unicode, paths, the dictionary, findings and the random generator. */
#include "base/text.h"

#include "base/dictionary.h"
#include "base/files.h"
#include "base/findings.h"
#include "base/random.h"
#include "tap.h"

#include <string.h>

static void test_unicode(rx_arena *arena) {
    size_t wrong = 0;
    for (uint32_t code = 0, back = 0; code <= 0x10FFFF; code++) {
        char bytes[4];
        size_t size = rx_utf8_encode(code, bytes);
        bool surrogate = code >= 0xD800 && code < 0xE000;
        bool reads = rx_utf8_decode(bytes, size, &back) == size && back == code;
        wrong += reads == surrogate;
    }
    ok(!wrong, "every character but the surrogates goes through UTF-8");
    is_text(rx_printable(arena, "a\033[1m\xC0\x80한\xE2"), "a [1m??한?", "printable text");
    is_text(rx_fold_case(arena, " ПРИЗ Café "), "приз café", "case folds in any script");
    ok(rx_display_width("한글 ab") == 7, "Korean takes two cells a syllable");
    ok(rx_display_width("\u1112\u1161\u11AB") == 2 && rx_display_width("e\u0301") == 1 &&
           rx_display_width("का") == 2,
       "a combining character takes none, and a spacing mark one");
    /* The answers of iswalnum() in glibc 2.36, by which saved models split their words. */
    ok(rx_is_alphanumeric(0x93E) && rx_is_alphanumeric(0x345) && rx_is_alphanumeric(0x1F189) &&
           rx_is_alphanumeric(0x663) && rx_is_alphanumeric(0x2163),
       "vowel signs, digits and Roman numerals are part of a word");
    ok(!rx_is_alphanumeric(0x94D) && !rx_is_alphanumeric(0x301) && !rx_is_alphanumeric(0xB2),
       "a virama, an accent and a superscript are not");
}

static void test_paths(rx_arena *arena) {
    is_text(rx_safe_name(arena, "../a b/|c"), "_._a_b__c", "a name cannot leave its folder");
    is_text(rx_safe_name(arena, "모형-1.2"), "모형-1.2", "letters of any script stay");
    is_text(rx_path_relative(arena, scratch_path("reports/x"), scratch_path("rep/../data/a.csv")),
            "../../data/a.csv", "a relative path between places that do not exist yet");
}

static void test_dictionary(rx_arena *arena) {
    rx_dictionary *dictionary = rx_dictionary_new(arena);
    size_t wrong = 0;
    for (size_t i = 0; i < 20000; i++) {
        const char *word = rx_format(arena, "w%zu", i % 7000);
        wrong += rx_dictionary_add(dictionary, word, strlen(word)) != i % 7000;
        wrong += strcmp(rx_dictionary_word(dictionary, i % 7000), word) != 0;
    }
    ok(!wrong && rx_dictionary_find(dictionary, "w", 1) == RX_NONE, "words keep their numbers");

    enum { WORDS = 300000 }; /* about ten pairs of so many share a 32-bit hash */
    dictionary = rx_dictionary_new(arena);
    for (uint32_t i = 0; i < WORDS; i++)
        rx_dictionary_add(dictionary, (const char *)&i, sizeof i);
    ok(rx_dictionary_count(dictionary) == WORDS, "words with the same hash stay apart");
}

static void test_manuscript_cells(rx_arena *arena) {
    is_text(rx_format_ratio_interval(arena, 1.516, 1.1, 2.094), "1.52 (1.10 to 2.09)", "a ratio");
    is_text(rx_format_ratio_interval(arena, 1.5, 0.0337, 66.74), "1.50 (0.034 to 66.7)",
            "a wide interval");
    is_text(rx_format_ratio_interval(arena, 1.00227, 1.00012, 1.00442), "1.002 (1.000 to 1.004)",
            "a narrow one");
    is_text(rx_format_ratio_interval(arena, 1.2, 0.997, 1.444), "1.200 (0.997 to 1.444)",
            "a limit near 1");
    is_text(rx_format_count_of(arena, 12, 67), "12 (17.9%)", "a count with its share");
}

static void test_keys(void) {
    unsigned char bytes[75] = {0};
    uint64_t of_zeros = rx_hash(bytes, sizeof bytes, 0);
    size_t ignored = 0;
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = 1;
        ignored += rx_hash(bytes, sizeof bytes, 0) == of_zeros;
        bytes[i] = 0;
    }
    ok(!ignored, "every byte counts in a checksum");
    uint64_t key = rx_random_key(1, "folds", 2, 3);
    ok(key != rx_random_key(0, "folds", 2, 3) && key != rx_random_key(1, "smote", 2, 3) &&
           key != rx_random_key(1, "folds", 0, 3) && key != rx_random_key(1, "folds", 2, 0) &&
           key != rx_random_key(1, "folds", 3, 2),
       "and every part of a random stream's key");
}

void run_tests(rx_arena *arena) {
    test_unicode(arena);
    test_paths(arena);
    test_dictionary(arena);
    test_keys();
    test_manuscript_cells(arena);
    is_text(rx_format_count(arena, 1234567), "1,234,567", "a count in groups");
    is_text(rx_counted(arena, 1, "row"), "1 row", "one of a kind");
    is_text(rx_counted(arena, 1204, "row"), "1,204 rows", "and several");
    const char *const letters[] = {"a", "b", "c", "d", "e"};
    is_text(rx_format_list(arena, letters, 4), "a, b, c and d", "a short list is whole");
    is_text(rx_format_list(arena, letters, 5), "a, b, c and 2 others", "a long one is cut");
    const char *const keys[] = {"folds", "class_weight", "l2"};
    is_text(rx_suggest("flods", keys, 3), "folds", "a swap is a near miss");
    is_text(rx_suggest("colour", keys, 3), NULL, "another word is none");

    rx_findings findings = {.arena = arena};
    rx_findings_add(&findings, RX_FINDING_COLLINEAR, "ab", "c", "first");
    rx_findings_add(&findings, RX_FINDING_COLLINEAR, "ab", "c", "again");
    rx_findings_add(&findings, RX_FINDING_COLLINEAR, "a", "bc", "other");
    ok(findings.count == 2, "a finding stands once");

    /* SplitMix64 from the state 0 starts with 0xE220A8397B1DCDAF. */
    ok(gsl_rng_get(rx_random_new(arena, 0)) == 0xE220A839, "the generator is SplitMix64");
}
