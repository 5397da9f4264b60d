/* Writes the methods text as Markdown, in which users' names can never become markup. */
#include "report/methods/methods.h"

#include <string.h>

static bool is_plain_letter(char byte) {
    return (unsigned char)byte < 0x80 && rx_is_alphanumeric((unsigned char)byte);
}

/* Whether the character at `at` could start markup in CommonMark, or in the dialects of GitHub and
 * Pandoc. No line starts with a user's text, so what is markup only there stays as it is. */
static bool is_markup(const char *start, const char *at) {
    if (*at == '_') /* within a word it is a letter */
        return at == start || !is_plain_letter(at[-1]) || !is_plain_letter(at[1]);
    bool starts_link = (*at == ':' && at[1] == '/') ||
                       (*at == '.' && at - start >= 3 && strncmp(at - 3, "www", 3) == 0);
    return starts_link || strchr("\\`*[]<>&|~$^@", *at);
}

static void put_escaped(rx_text *out, const char *text) {
    const char *printable = rx_printable(out->arena, text);
    for (const char *at = printable; *at; at++) {
        if (is_markup(printable, at))
            rx_text_put(out, "\\");
        rx_text_append(out, at, 1);
    }
}

const char *rx_methods_markdown(rx_arena *arena, const rx_methods *methods) {
    rx_text out = rx_text_new(arena);
    rx_text_put(&out, "# Methods\n");
    for (size_t p = 0; p < methods->paragraph_count; p++) {
        for (size_t s = 0; s < methods->paragraphs[p].count; s++) {
            rx_text_put(&out, s ? " " : "\n");
            put_escaped(&out, methods->paragraphs[p].sentences[s]);
        }
        rx_text_put(&out, "\n");
    }
    if (methods->reference_count)
        rx_text_put(&out, "\n## References\n\n");
    for (size_t i = 0; i < methods->reference_count; i++) {
        rx_text_put(&out, "- ");
        put_escaped(&out, methods->references[i]->entry);
        rx_text_put(&out, "\n");
    }
    return out.chars;
}
