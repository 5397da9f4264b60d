/* The words of texts in many scripts, by today's rules and by those of saved models of format 1. */
#include "features/transform/word_splitter.h"
#include "tap.h"

#include <string.h>

static const struct {
    const char *text, *words;
    const char *in_format_1; /* NULL: the same, and a model of this text can have format 1 */
} cases[] = {
    {"Don't pay £5, OK?", "don t pay 5 ok", NULL},
    {"Привет, мир ❤\ufe0f", "привет мир", NULL},
    {"नमस्ते दुनिया।", "नमस्ते दुनिया", "नमस ते दुनिया"},
    {"நல்ல படம்", "நல்ல படம்", "நல ல படம"},
    {"क्\u200dष a\u200d b", "क्\u200dष a b", "क ष a b"},
    {"می\u200cروم", "می\u200cروم", "می روم"},
    {"Ẹ\u0301kọ\u0301", "ẹ\u0301kọ\u0301", "ẹ kọ"},
    {"USB充电器2个", "usb 充电 电器 2 个", "usb充电器2个"},
    {"很好，不贵", "很好 不贵", "很好 不贵"},
    {"時々コーヒー・茶", "時々 々コ コー ーヒ ヒー 茶", "時々コーヒー 茶"},
    {"ｶﾞｲﾄﾞ", "ｶﾞｲ ｲﾄﾞ", "ｶﾞｲﾄﾞ"},
    {"ที่นี่ดี๑๒๓", "ที่นี่ นี่ดี ๑๒๓", "ที นี ดี๑๒๓"},
    {"ດີຫຼາ", "ດີຫຼ ຫຼາ", "ດີຫຼາ"},
    {"ល្អ", "ល្អ", "ល អ"},
    {"မြန်မာ", "မြန် န်မာ", "မြန မာ"},
    {"배송이 빨라요", "배송이 빨라요", "배송이 빨라요"},
    {"No.１２", "no 12", "no １２"},
};

static const char *split(rx_arena *arena, const char *text, rx_word_splitter *splitter) {
    rx_text words = rx_text_new(arena);
    splitter->at = text;
    splitter->word = RX_NEW(arena, char, 2 * strlen(text));
    while (rx_next_word(splitter))
        rx_text_printf(&words, "%s%.*s", words.length ? " " : "", (int)splitter->length,
                       splitter->word);
    return words.chars;
}

void run_tests(rx_arena *arena) {
    for (size_t i = 0; i < RX_COUNT(cases); i++) {
        rx_word_splitter latest = {0}, first = {.as_format_1 = true};
        const char *text = cases[i].text, *former = cases[i].in_format_1;
        is_text(split(arena, text, &latest), cases[i].words, "the words of %s", text);
        is_text(split(arena, text, &first), former ? former : cases[i].words, "and in format 1");
        ok(latest.needs_format_2 == (former != NULL), "it needs format %d", former ? 2 : 1);
    }
}
