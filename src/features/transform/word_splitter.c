/* The rules for where words start and end. Saved models predict by them, so a change to them needs
 * a new format. */
#include "features/transform/word_splitter.h"

#include "base/spelling.h"

#include <utf8proc.h>

typedef enum { BETWEEN_WORDS, LETTER, UNSPACED_LETTER, MARK, JOINER } character_kind;

typedef struct {
    uint32_t code;
    character_kind kind;
    const char *end;
} character;

static bool is_of_unspaced_script(uint32_t code) {
    static const uint32_t blocks[][2] = {
        {0x0E00, 0x0EFF},   /* Thai and Lao */
        {0x1000, 0x109F},   /* Burmese */
        {0x1780, 0x17FF},   /* Khmer */
        {0x3005, 0x312F},   /* iteration marks, kana with the long-vowel mark, and Bopomofo */
        {0x31F0, 0x31FF},   /* small katakana */
        {0x3400, 0x9FFF},   /* Han */
        {0xF900, 0xFAFF},   /* Han for compatibility */
        {0xFF66, 0xFF9F},   /* half-width katakana */
        {0x20000, 0x3FFFF}, /* rare Han */
    };
    for (size_t i = 0; i < RX_COUNT(blocks) && code >= blocks[i][0]; i++)
        if (code <= blocks[i][1])
            return true;
    return false;
}

static character_kind kind_of(uint32_t code) {
    if (code == 0x200C || code == 0x200D)
        return JOINER;
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)code);
    bool is_half_width_voicing = code == 0xFF9E || code == 0xFF9F; /* letters by category */
    if ((category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) ||
        is_half_width_voicing)
        return MARK;
    if (!rx_is_alphanumeric(code))
        return BETWEEN_WORDS;
    return category != UTF8PROC_CATEGORY_ND && is_of_unspaced_script(code) ? UNSPACED_LETTER
                                                                           : LETTER;
}

static inline character peek(const rx_word_splitter *splitter, const char *at) {
    uint32_t code = (unsigned char)*at < 0x80 ? (uint32_t)*at++ : rx_next_character(&at);
    if (code < 0x80 || splitter->as_format_1)
        return (character){code, rx_is_alphanumeric(code) ? LETTER : BETWEEN_WORDS, at};
    return (character){code, kind_of(code), at};
}

static inline void take(rx_word_splitter *splitter, character next) {
    uint32_t code = rx_lower(next.code);
    splitter->at = next.end;
    if (code >= 0x80 && !splitter->as_format_1 && rx_narrow(code) - '0' < 10)
        code = rx_narrow(code);
    if (next.code >= 0x80 && !splitter->needs_format_2)
        splitter->needs_format_2 = next.kind != LETTER || code < 0x80 || rx_is_composed(code);
    if (code < 0x80)
        splitter->word[splitter->length++] = (char)code;
    else
        splitter->length += rx_utf8_encode(code, splitter->word + splitter->length);
}

/* Adds a letter and its marks to the word, and returns what follows. A joiner counts as a mark if
 * the run goes on behind it. */
static inline character take_with_marks(rx_word_splitter *splitter, character letter) {
    for (character next = letter;;) {
        take(splitter, next);
        next = peek(splitter, splitter->at);
        character_kind behind = next.kind == JOINER ? peek(splitter, next.end).kind : BETWEEN_WORDS;
        if (next.kind != MARK && behind != MARK && behind != letter.kind)
            return next;
    }
}

bool rx_next_word(rx_word_splitter *splitter) {
    character next = peek(splitter, splitter->at);
    while (next.kind != LETTER && next.kind != UNSPACED_LETTER) {
        if (!next.code)
            return false;
        /* A mark without a letter is passed over, where format 1 takes some for letters. */
        splitter->needs_format_2 |= next.kind == MARK && rx_is_alphanumeric(next.code);
        splitter->at = next.end;
        next = peek(splitter, splitter->at);
    }
    splitter->length = 0;
    if (next.kind == LETTER) {
        while (next.kind == LETTER)
            next = take_with_marks(splitter, next);
        return true;
    }
    next = take_with_marks(splitter, next);
    const char *second = splitter->at;
    if (next.kind == UNSPACED_LETTER && take_with_marks(splitter, next).kind == UNSPACED_LETTER)
        splitter->at = second; /* it also starts the next pair */
    return true;
}
