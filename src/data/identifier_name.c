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
    "account",  "case",      "record",  "medicalrecord", "chart", "serial",  "specimen",
    "policy",   "pat",       "pt",      "cust",          "order", "invoice", "passenger",
    "animal",   "study",     "session", "device",        "id",    "kunden",  "patienten",
    "personal", "mitglieds", "klant",   "kund"};
static const char *const number_words[] = {"id",     "no",   "nr",  "nbr",   "num",
                                           "number", "code", "key", "nummer"};
/* Endings in scripts that put nothing between words: Korean, Chinese and Japanese. */
static const char *const endings[] = {"번호", "아이디", "编号", "編號", "序号", "番号"};
/* Postal codes end so too, but they are places, like `zip_code`. */
static const char *const postal_codes[] = {"우편번호", "郵便番号"};

/* These, and `subjects`, make a person's name of a "name" that follows them. */
static const char *const kinds_of_name[] = {"sur",  "first",  "last",    "given",    "family",
                                            "full", "middle", "maiden",  "fore",     "nick",
                                            "f",    "l",      "contact", "passenger"};
static const char *const name_words[] = {"name", "names", "nm"};
/* Whole names of columns, mostly in other languages. */
static const char *const personal_names[] = {
    "성명",    "이름",      "고객명",   "환자명", "회원명", "姓名",     "氏名",
    "名前",    "vorname",   "nachname", "prénom", "prenom", "apellido", "apellidos",
    "cognome", "sobrenome", "фамилия",  "имя",    "фио"};

static bool is_among(const char *word, const char *const *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(word, list[i]) == 0)
            return true;
    return false;
}

/* What follows the longest of the words that starts `letters`; "" if none does. */
static const char *after_any(const char *letters, const char *const *words, size_t count) {
    size_t longest = 0;
    for (size_t i = 0; i < count; i++)
        if (strlen(words[i]) > longest && strncmp(letters, words[i], strlen(words[i])) == 0)
            longest = strlen(words[i]);
    return longest ? letters + longest : "";
}

static bool is_numbered(const char *letters, const char *const *nouns, size_t count) {
    return is_among(after_any(letters, nouns, count), number_words, RX_COUNT(number_words));
}

static bool is_name_of(const char *letters, const char *const *nouns, size_t count) {
    return is_among(after_any(letters, nouns, count), name_words, RX_COUNT(name_words));
}

typedef enum { NO_LETTER, SMALL, CAPITAL, CASELESS } letter_kind;

static letter_kind kind_of(uint32_t code) {
    enum { FIRST_EAST_ASIAN = 0x2e80 };
    if (!rx_is_alphanumeric(code) || (code >= '0' && code <= '9'))
        return NO_LETTER;
    return code >= FIRST_EAST_ASIAN ? CASELESS : rx_lower(code) == code ? SMALL : CAPITAL;
}

typedef struct {
    const char *letters; /* in lower case, with nothing between the words */
    size_t length, first_length, last_word;
} name_in_words;

static name_in_words split_name(rx_arena *arena, const char *name) {
    rx_text letters = rx_text_new(arena);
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
    return (name_in_words){letters.chars, letters.length, first_length, last_word};
}

bool rx_is_named_like_identifier(rx_arena *arena, const char *name) {
    rx_arena *scratch = rx_arena_new(arena);
    name_in_words words = split_name(scratch, name);
    const char *text = words.letters;
    bool found = is_among(text, id_words, RX_COUNT(id_words)) ||
                 is_among(text + words.last_word, id_words, RX_COUNT(id_words)) ||
                 (words.first_length == 2 && strncmp(text, "id", 2) == 0) ||
                 is_among(text, subjects, RX_COUNT(subjects)) ||
                 is_numbered(text, subjects, RX_COUNT(subjects)) ||
                 is_numbered(text, numbered_things, RX_COUNT(numbered_things));
    for (size_t i = 0; i < RX_COUNT(endings); i++) {
        size_t length = strlen(endings[i]);
        found |= words.length >= length && !strcmp(text + words.length - length, endings[i]);
    }
    found &= !is_among(text, postal_codes, RX_COUNT(postal_codes));
    rx_arena_free(scratch);
    return found;
}

bool rx_is_named_like_personal_name(rx_arena *arena, const char *name) {
    rx_arena *scratch = rx_arena_new(arena);
    const char *text = split_name(scratch, name).letters;
    const char *rest = after_any(text, subjects, RX_COUNT(subjects));
    bool found = is_among(text, personal_names, RX_COUNT(personal_names)) ||
                 is_name_of(text, kinds_of_name, RX_COUNT(kinds_of_name)) ||
                 is_name_of(rest, kinds_of_name, RX_COUNT(kinds_of_name)) ||
                 /* A subject's name may be that of a school subject. */
                 (is_name_of(text, subjects, RX_COUNT(subjects)) && strncmp(text, "subj", 4) != 0);
    rx_arena_free(scratch);
    return found;
}
