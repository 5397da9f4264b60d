/* Parses the entries of `terms`. A column's name may itself contain "*", "^" or "log(", so every
 * way to split an entry is tried against the names of the dataset's columns. */
#include "features/transform/term_syntax.h"

#include "base/parallel.h"

#include <string.h>

typedef struct {
    const char *start, *end;
} substring;

/* One way to read a factor. */
typedef struct {
    substring name;
    rx_basis_kind basis;
    size_t power;
} factor_reading;

enum { MOST_READINGS = 3 };

/* The text between asterisks. */
typedef struct {
    substring items[RX_MOST_FACTORS];
    size_t count;
} segments;

static substring trim(substring s) {
    while (s.start < s.end && s.start[0] == ' ')
        s.start++;
    while (s.start < s.end && s.end[-1] == ' ')
        s.end--;
    return s;
}

static bool strip_power(factor_reading *r) {
    const char *digits = r->name.end;
    while (digits > r->name.start && digits[-1] >= '0' && digits[-1] <= '9')
        digits--;
    substring base = trim((substring){r->name.start, digits});
    if (digits == r->name.end || base.start == base.end || base.end[-1] != '^')
        return false;
    for (r->power = 0; digits < r->name.end; digits++)
        r->power = rx_min(10 * r->power + (size_t)(*digits - '0'), RX_MOST_POWER + 1);
    r->name = trim((substring){base.start, base.end - 1});
    return true;
}

static bool strip_function(factor_reading *r) {
    for (size_t kind = 0; kind < RX_BASIS_KINDS; kind++) {
        const char *function = rx_bases[kind].count ? NULL : rx_bases[kind].function;
        size_t length = function ? strlen(function) : 0;
        if (!function || (size_t)(r->name.end - r->name.start) < length + 2 ||
            strncmp(r->name.start, function, length) != 0)
            continue;
        substring rest = trim((substring){r->name.start + length, r->name.end});
        if (rest.start[0] == '(' && rest.end[-1] == ')') {
            r->name = trim((substring){rest.start + 1, rest.end - 1});
            r->basis = (rx_basis_kind)kind;
            return true;
        }
    }
    return false;
}

/* Lists the ways to read the segments first .. last as one factor, the most literal way first. */
static size_t readings_of(const segments *p, size_t first, size_t last,
                          factor_reading out[MOST_READINGS]) {
    factor_reading r = {trim((substring){p->items[first].start, p->items[last].end}),
                        RX_BASIS_POWER, 1};
    size_t count = 0;
    out[count++] = r;
    if (strip_power(&r))
        out[count++] = r;
    if (strip_function(&r))
        out[count++] = r;
    return count;
}

static rx_status split(rx_name term, segments *p, rx_error *error) {
    p->count = 0;
    for (const char *start = term.text; p->count < RX_MOST_FACTORS;) {
        const char *end = start + strcspn(start, "*");
        p->items[p->count++] = (substring){start, end};
        if (!*end)
            return RX_OK;
        start = end + 1;
    }
    return RX_INVALID_AT(error, term.place, "a term has more than %d factors; use fewer",
                         RX_MOST_FACTORS);
}

static rx_name name_of(rx_arena *arena, substring s, rx_place place) {
    return (rx_name){rx_strndup(arena, s.start, (size_t)(s.end - s.start)), place};
}

rx_status rx_term_columns(rx_arena *arena, rx_names terms, rx_names *columns, rx_error *error) {
    *columns = (rx_names){0};
    for (size_t t = 0; t < terms.count; t++) {
        segments p;
        RX_TRY(split(terms.items[t], &p, error));
        for (size_t first = 0; first < p.count; first++)
            for (size_t last = first; last < p.count; last++) {
                factor_reading r[MOST_READINGS];
                for (size_t i = 0, count = readings_of(&p, first, last, r); i < count; i++)
                    *RX_PUSH(arena, columns->items, columns->count) =
                        name_of(arena, r[i].name, terms.items[t].place);
            }
    }
    return RX_OK;
}

static bool find_factor(rx_arena *scratch, const rx_dataset *dataset, const segments *p,
                        size_t first, size_t last, rx_written_factor *factor) {
    factor_reading r[MOST_READINGS];
    for (size_t i = 0, count = readings_of(p, first, last, r); i < count; i++) {
        rx_error ignored;
        *factor = (rx_written_factor){.basis = r[i].basis, .power = r[i].power};
        if (r[i].name.start < r[i].name.end &&
            rx_dataset_column(dataset, name_of(scratch, r[i].name, RX_NOWHERE), &factor->column,
                              &ignored) == RX_OK)
            return true;
    }
    return false;
}

/* Reports a segment that cannot be read. One that looks like a name gets the message for an unknown
 * column, which suggests a spelling. */
static rx_status explain(rx_arena *scratch, const rx_dataset *dataset, rx_name term,
                         const segments *p, size_t segment, rx_error *error) {
    factor_reading r[MOST_READINGS];
    rx_name name = name_of(scratch, r[readings_of(p, segment, segment, r) - 1].name, term.place);
    const rx_column *column;
    if (name.text[0] && !strpbrk(name.text, "^()+/:"))
        RX_TRY(rx_dataset_column(dataset, name, &column, error));
    return RX_INVALID_AT(error, term.place,
                         "cannot read the term \"%s\"; write columns as in a*b, a^2 or log(a)",
                         term.text);
}

rx_status rx_term_parse(rx_arena *scratch, const rx_dataset *dataset, rx_name text,
                        rx_written_term *term, rx_error *error) {
    segments p;
    RX_TRY(split(text, &p, error));

    /* Working backwards, find the factor that starts at each segment and the segment where the next
     * factor starts. `next` stays 0 where the rest of the term cannot be read. */
    rx_written_factor factors[RX_MOST_FACTORS] = {0};
    size_t next[RX_MOST_FACTORS] = {0}, stuck = 0;
    for (size_t first = p.count; first-- > 0;) {
        for (size_t end = p.count; end > first && !next[first]; end--)
            if ((end == p.count || next[end]) &&
                find_factor(scratch, dataset, &p, first, end - 1, &factors[first]))
                next[first] = end;
        if (!next[first] && (first + 1 == p.count || next[first + 1]))
            stuck = first;
    }
    if (!next[0])
        return explain(scratch, dataset, text, &p, stuck, error);

    term->count = 0;
    for (size_t first = 0; first < p.count; first = next[first]) {
        if (factors[first].power < 1 || factors[first].power > RX_MOST_POWER)
            return RX_INVALID_AT(error, text.place,
                                 "the power in the term \"%s\" is out of range; use 1 to %d",
                                 text.text, RX_MOST_POWER);
        term->factors[term->count++] = factors[first];
    }
    return RX_OK;
}
