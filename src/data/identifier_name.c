/* Judges a column's name by its words, which end at punctuation, at digits, and where a capital
 * follows a small letter. */
#include "data/identifier_name.h"

#include "base/text.h"

#include <string.h>

/* These make an identifier of any name that they end. */
static const char *const id_words[] = {"id",  "uid",        "uuid",    "guid",    "mrn",
                                       "ssn", "identifier", "usubjid", "seqn",    "eid",
                                       "pid", "idno",       "idnum",   "rowname", "rownames"};
/* These are identifiers alone, or before one of `number_words`. */
static const char *const subjects[] = {"subject",    "subj",       "patient",  "participant",
                                       "respondent", "person",     "customer", "client",
                                       "user",       "individual", "student",  "employee",
                                       "member",     "household",  "row"};
/* These are identifiers only before one of `number_words`. */
static const char *const numbered_things[] = {
    "account", "case",  "record",  "medicalrecord", "chart", "serial",  "specimen",
    "policy",  "pat",   "pt",      "cust",          "order", "invoice", "passenger",
    "animal",  "study", "session", "device",        "id"};
static const char *const number_words[] = {"id", "no", "nr", "nbr", "num", "number", "code", "key"};
/* Endings in scripts that put nothing between words: Korean, Chinese and Japanese. */
static const char *const endings[] = {"번호", "아이디", "编号", "編號", "序号", "番号"};

static bool is_among(const char *word, const char *const *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(word, list[i]) == 0)
            return true;
    return false;
}

static bool is_numbered(const char *letters, const char *const *nouns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(nouns[i]);
        if (strncmp(letters, nouns[i], length) == 0 &&
            is_among(letters + length, number_words, RX_COUNT(number_words)))
            return true;
    }
    return false;
}

typedef enum { NO_LETTER, SMALL, CAPITAL, CASELESS } letter_kind;

static letter_kind kind_of(uint32_t code) {
    enum { FIRST_EAST_ASIAN = 0x2e80 };
    if (!rx_is_alphanumeric(code) || (code >= '0' && code <= '9'))
        return NO_LETTER;
    return code >= FIRST_EAST_ASIAN ? CASELESS : rx_lower(code) == code ? SMALL : CAPITAL;
}

bool rx_is_named_like_identifier(rx_arena *arena, const char *name) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_text letters = rx_text_new(scratch); /* in lower case, with nothing between the words */
    size_t last_word = 0, first_length = 0;
    letter_kind previous = NO_LETTER;
    for (size_t at = 0, length = strlen(name); at < length;) {
        uint32_t code;
        size_t width = rx_utf8_decode(name + at, length - at, &code);
        letter_kind kind = width ? kind_of(code) : NO_LETTER;
        at += width ? width : 1;
        if (kind != NO_LETTER) {
            if (kind != previous && !(previous == CAPITAL && kind == SMALL))
                last_word = letters.length;
            char bytes[4];
            rx_text_append(&letters, bytes, rx_utf8_encode(rx_lower(code), bytes));
            first_length = last_word ? first_length : letters.length;
        }
        previous = kind;
    }
    const char *text = letters.chars;
    bool found = is_among(text, id_words, RX_COUNT(id_words)) ||
                 is_among(text + last_word, id_words, RX_COUNT(id_words)) ||
                 (first_length == 2 && strncmp(text, "id", 2) == 0) ||
                 is_among(text, subjects, RX_COUNT(subjects)) ||
                 is_numbered(text, subjects, RX_COUNT(subjects)) ||
                 is_numbered(text, numbered_things, RX_COUNT(numbered_things));
    for (size_t i = 0; i < RX_COUNT(endings); i++) {
        size_t length = strlen(endings[i]);
        found |= letters.length >= length && !strcmp(text + letters.length - length, endings[i]);
    }
    rx_arena_free(scratch);
    return found;
}
