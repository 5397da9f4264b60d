/* Turns libyaml's errors into advice, and refuses valid YAML that is probably a typing mistake. */
#include "base/yaml/hints.h"

#include <ctype.h>
#include <string.h>

static const char *const curly_quotes[] = {"\u201c", "\u201d", "\u201e", "\u2018",
                                           "\u2019", "\u201a", NULL};
static const char *const odd_spaces[] = {"\u00a0", "\u2002", "\u2003", "\u2007", "\u2009",
                                         "\u200b", "\u202f", "\u3000", "\ufeff", NULL};

static const char curly_hint[] = "curly quotes are no quotes in YAML; type straight ones (\" or ')";
static const char space_hint[] =
    "this line holds a no-break space or another look-alike of a space; type ordinary spaces";

static bool starts_with_any(const char *text, const char *const *marks) {
    for (; *marks; marks++)
        if (strncmp(text, *marks, strlen(*marks)) == 0)
            return true;
    return false;
}

static bool ends_with_any(const char *text, const char *const *marks) {
    size_t length = strlen(text);
    for (; *marks; marks++)
        if (length >= strlen(*marks) && strcmp(text + length - strlen(*marks), *marks) == 0)
            return true;
    return false;
}

static bool holds_any(const char *text, const char *const *marks) {
    for (; *marks; marks++)
        if (strstr(text, *marks))
            return true;
    return false;
}

/* ---- Syntax errors ---- */

static bool ends_line(const char *text, size_t length, size_t at) {
    return text[at] == '\n' || (text[at] == '\r' && (at + 1 == length || text[at + 1] != '\n'));
}

/* `number` counts from 0, as libyaml's marks do. */
static const char *line_of(rx_arena *arena, const char *text, size_t length, size_t number) {
    size_t start = 0;
    for (; start < length && number > 0; start++)
        number -= ends_line(text, length, start);
    size_t end = start;
    while (end < length && text[end] != '\n' && text[end] != '\r')
        end++;
    return rx_strndup(arena, text + start, end - start);
}

static rx_place place_of_byte(const char *file, const char *text, size_t length, size_t offset) {
    rx_place place = {file, 1, 1};
    for (size_t at = 0; at < offset && at < length; at++) {
        if (ends_line(text, length, at))
            place = (rx_place){file, place.line + 1, 1};
        else
            place.column += (text[at] & 0xC0) != 0x80;
    }
    return place;
}

static rx_place place_of_mark(const char *file, yaml_mark_t mark) {
    return (rx_place){file, mark.line + 1, mark.column + 1};
}

static bool lacks_space_after_key(const char *line) {
    line += strspn(line, " -");
    size_t word = strspn(line, "abcdefghijklmnopqrstuvwxyz0123456789_.");
    return word > 0 && line[word] == ':' && line[word + 1] && !strchr(" \t/\\", line[word + 1]);
}

/* A mistake that shows in one line, whatever libyaml made of it; NULL if there is none. */
static const char *mistake_in_line(const char *line) {
    const char *content = line + strspn(line, " -");
    if (*content == '\t')
        return "YAML allows no tabs in the indent; indent with spaces";
    if (*content == '#')
        return NULL;
    if (strncmp(content, "```", 3) == 0)
        return "this is the fence of a Markdown code block; remove the line";
    if (holds_any(line, odd_spaces))
        return space_hint;
    if (holds_any(line, curly_quotes))
        return curly_hint;
    if (lacks_space_after_key(line))
        return "a key's colon needs a space after it; write `key: value`";
    if (starts_with_any(content, (const char *const[]){"\u2013", "\u2014", "\u2022", NULL}))
        return "a long dash or a bullet starts no list item; type a hyphen and a space";
    if (content > line && content[-1] == '-' && isalpha((unsigned char)*content))
        return "a list item's hyphen needs a space after it; write `- item`";
    return NULL;
}

/* What libyaml's complaints mean for someone who types. The first match counts. */
static const struct {
    const char *complaint, *hint;
    bool at_context; /* the fault lies where the construct began */
} hints[] = {
    {"escape", "a backslash is special within double quotes; use single quotes", false},
    {"hexdecimal", "a backslash is special within double quotes; use single quotes", false},
    {"quoted scalar", "this quote is never closed; close it, or put it in the other quotes", true},
    {"block scalar", "a value that starts with > or | is special; put it in quotes", true},
    {"an alias", "a value that starts with * is special; put it in quotes", true},
    {"an anchor", "a value that starts with & is special; put it in quotes", true},
    {"a tag", "a value that starts with ! is special; put it in quotes", true},
    {"flow sequence",
     "this [ is not closed; close it, part its items by commas, and put odd ones in quotes", true},
    {"flow mapping",
     "this { is not closed; close it, part its keys by commas, and put odd values in quotes", true},
    {"simple key", "this line is no `key: value`; add the colon, or start a comment with #", true},
    {"cannot start any token", "no value can start with this character; put it in quotes", false},
    {"node content", "a value is missing, or starts with a special character; put it in quotes",
     false},
    {"mapping values", "a colon and a space start another key; put the value in quotes", false},
    {"entries are not allowed",
     "a list starts on a line of its own; if the hyphen is the value, put it in quotes", false},
    {"keys are not allowed", "a question mark is special; put it in quotes", false},
    {"block", "more follows the value's end; put the whole value in quotes", false},
};

/* Whether the parser stumbled on a line's first word, or on that word's colon. */
static bool is_indent_fault(const yaml_parser_t *parser, const char *line) {
    size_t column = parser->problem_mark.column;
    if (strstr(parser->problem, "mapping values"))
        return column <= strcspn(line, ":");
    bool in_block = parser->context && strstr(parser->context, "parsing a block") &&
                    !strstr(parser->context, "node");
    return (in_block || strstr(parser->problem, "<document start>")) && column <= strspn(line, " ");
}

rx_status rx_yaml_explain(rx_arena *arena, const yaml_parser_t *parser, const char *file,
                          const char *text, size_t length, rx_error *error) {
    if (parser->error == YAML_READER_ERROR)
        return RX_INVALID_AT(error, place_of_byte(file, text, length, parser->problem_offset),
                             "this is no UTF-8 text (%s); save the file as plain text in UTF-8",
                             parser->problem);

    const char *complaint =
        rx_format(arena, "%s %s", parser->problem, parser->context ? parser->context : "");
    size_t hint = 0;
    while (hint < RX_COUNT(hints) && !strstr(complaint, hints[hint].complaint))
        hint++;
    bool known = hint < RX_COUNT(hints);
    yaml_mark_t stop = parser->problem_mark;
    yaml_mark_t fault = known && hints[hint].at_context ? parser->context_mark : stop;

    /* A line that is no key runs on into the next, so the cause may lie one line up. */
    const char *line = line_of(arena, text, length, stop.line);
    bool indent = is_indent_fault(parser, line);
    size_t suspects[] = {fault.line, stop.line, stop.line - (indent && stop.line > 0)};
    for (size_t i = 0; i < RX_COUNT(suspects); i++) {
        const char *suspect = line_of(arena, text, length, suspects[i]);
        const char *mistake = mistake_in_line(suspect);
        rx_place place = {file, suspects[i] + 1, strspn(suspect, " ") + 1};
        if (mistake)
            return RX_INVALID_AT(error, place, "%s", mistake);
    }
    if (indent)
        return RX_INVALID_AT(error, ((rx_place){file, stop.line + 1, strspn(line, " ") + 1}),
                             "this line's indent does not fit the lines above; start it in the "
                             "same column as its neighbours, and check the colon and quotes above");
    if (known)
        return RX_INVALID_AT(error, place_of_mark(file, fault), "%s", hints[hint].hint);
    return RX_INVALID_AT(error, place_of_mark(file, stop),
                         "this is no YAML (%s); check the line's indent and quotes",
                         parser->problem);
}

/* ---- Valid YAML that misleads ---- */

rx_status rx_yaml_check_scalar(const rx_yaml *scalar, yaml_scalar_style_t style, rx_error *error) {
    const char *text = scalar->text;
    if ((style == YAML_FOLDED_SCALAR_STYLE || style == YAML_LITERAL_SCALAR_STYLE) && !text[0])
        return RX_INVALID_AT(error, scalar->place,
                             "a value that starts with > or | is special; put it in quotes");
    if (style != YAML_PLAIN_SCALAR_STYLE)
        return RX_OK;
    if (starts_with_any(text, curly_quotes))
        return RX_INVALID_AT(error, scalar->place, "%s, around the curly ones if those belong",
                             curly_hint);
    const char *colon = strchr(text, ':');
    if (starts_with_any(text + (text[0] == '-'), odd_spaces) || ends_with_any(text, odd_spaces) ||
        (colon && starts_with_any(colon + 1, odd_spaces)))
        return RX_INVALID_AT(error, scalar->place, "%s", space_hint);
    return RX_OK;
}

static bool is_digits(const rx_yaml *node, bool may_have_sign) {
    if (node->kind != RX_YAML_SCALAR || node->quoted)
        return false;
    const char *digits = node->text + (may_have_sign && node->text[0] == '-');
    return digits[0] && !digits[strspn(digits, "0123456789")];
}

/* Whether the two are digits with only a comma between them, as in 12,5. */
static bool is_split_number(const rx_yaml *left, const rx_yaml *right) {
    return is_digits(left, true) && is_digits(right, false) &&
           left->place.line == right->place.line &&
           left->place.column + strlen(left->text) + 1 == right->place.column;
}

static rx_status refuse_comma(const rx_yaml *left, const rx_yaml *right, rx_error *error) {
    return RX_INVALID_AT(error, left->place,
                         "the comma in %s,%s parts two values; write one number with a decimal "
                         "point and no thousands mark, put it in quotes if it is text, or put a "
                         "space after the comma",
                         left->text, right->text);
}

/* [1,10,100] is three numbers. [0,5, 1,5], [0,01] and [-200,0] may well be fewer than they seem. */
static rx_status check_list_commas(const rx_yaml *list, rx_error *error) {
    rx_yaml *const *items = list->items;
    size_t first = RX_NONE;
    bool after_pair = false, chained = false, spaced = false;
    for (size_t i = 1; i < list->count; i++) {
        bool split = is_split_number(items[i - 1], items[i]);
        if (split && items[i]->text[0] == '0' && (items[i]->text[1] || list->count == 2))
            return refuse_comma(items[i - 1], items[i], error);
        if (split && first == RX_NONE)
            first = i;
        chained |= split && after_pair;
        spaced |=
            items[i - 1]->kind == RX_YAML_SCALAR &&
            items[i - 1]->place.column + strlen(items[i - 1]->text) + 1 != items[i]->place.column;
        after_pair = split;
    }
    if (first != RX_NONE && spaced && !chained)
        return refuse_comma(items[first - 1], items[first], error);
    return RX_OK;
}

rx_status rx_yaml_check_commas(const rx_yaml *collection, rx_error *error) {
    if (collection->kind == RX_YAML_LIST)
        return check_list_commas(collection, error);
    for (size_t i = 1; i < collection->count; i++)
        if (rx_yaml_is_blank(collection->items[i]) &&
            is_split_number(collection->items[i - 1], collection->keys[i]))
            return refuse_comma(collection->items[i - 1], collection->keys[i], error);
    return RX_OK;
}
