/* The names of the findings, and a list that keeps one finding for each code, model and column. */
#include "base/findings.h"

#include "base/dictionary.h"
#include "base/text.h"

#include <string.h>

#define NAME_AND_TITLE(code, name, title) {name, title},
static const struct { const char *name, *title; } KINDS[] = {RX_FINDING_KINDS(NAME_AND_TITLE)};

const char *rx_finding_name(rx_finding_code code) {
    return KINDS[code].name;
}

const char *rx_finding_title(rx_finding_code code) {
    return KINDS[code].title;
}

static bool is_new(rx_findings *findings, rx_finding finding) {
    if (!findings->seen)
        findings->seen = rx_dictionary_new(findings->arena);
    char *key = rx_format(findings->arena, "%s %zu %s%s", KINDS[finding.code].name,
                          strlen(finding.model), finding.model, finding.column);
    size_t known = rx_dictionary_count(findings->seen);
    size_t number = rx_dictionary_add(findings->seen, key, strlen(key));
    rx_release(key);
    return number == known;
}

void rx_findings_add(rx_findings *findings, rx_finding_code code, const char *model,
                     const char *column, const char *format, ...) {
    rx_finding finding = {code, model ? model : "", column ? column : "", NULL};
    if (!findings || !is_new(findings, finding))
        return;
    va_list arguments;
    va_start(arguments, format);
    finding.message = rx_vformat(findings->arena, format, arguments);
    va_end(arguments);
    finding.model = rx_strdup(findings->arena, finding.model);
    finding.column = rx_strdup(findings->arena, finding.column);
    *RX_PUSH(findings->arena, findings->items, findings->count) = finding;
}

void rx_findings_merge(rx_findings *into, const rx_findings *from) {
    for (size_t i = 0; i < from->count; i++) {
        const rx_finding *finding = &from->items[i];
        rx_findings_add(into, finding->code, finding->model, finding->column, "%s",
                        finding->message);
    }
}
