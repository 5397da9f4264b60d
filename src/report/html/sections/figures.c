/* Puts figures inside the page, so that it can be sent alone, and lists the others. */
#include "report/html/sections/sections.h"

#include "base/files.h"

#include <string.h>

enum { LARGEST_PICTURE = 16 << 20 };

/* The extension of the figure's file that suits a browser best. */
static const char *best_extension(const rx_figure *figure) {
    return figure->rendered & RX_FIGURE_SVG   ? "svg"
           : figure->rendered & RX_FIGURE_PNG ? "png"
           : figure->rendered & RX_FIGURE_PDF ? "pdf"
                                              : "gp";
}

/* The drawings of gnuplot share their ids, so each needs an <img> of its own. A picture that is too
 * large to mail stays in its file. */
static void put_picture(rx_text *out, const rx_page *page, const rx_figure *figure) {
    const char *file = rx_format(out->arena, "figures/%s.%s", figure->name, best_extension(figure));
    rx_text picture;
    rx_error error;
    rx_html(out, "<img src=\"");
    if (rx_read_file(out->arena, rx_path_join(out->arena, page->folder, file), LARGEST_PICTURE,
                     &picture, &error) == RX_OK)
        rx_html_data_url(out, figure->rendered & RX_FIGURE_SVG ? "image/svg+xml" : "image/png",
                         picture.chars, picture.length);
    else
        rx_html(out, "%s", file);
    rx_html(out, "\" alt=\"%s\">", figure->title);
}

static void put_figure(rx_text *out, const rx_page *page, const rx_figure *figure) {
    static const struct {
        rx_figure_format format;
        const char *extension, *label;
    } formats[] = {{RX_FIGURE_SVG, "svg", "SVG"},
                   {RX_FIGURE_PNG, "png", "PNG"},
                   {RX_FIGURE_PDF, "pdf", "PDF"}};
    rx_html(out, "<figure id=\"figure-%s\">", figure->name);
    put_picture(out, page, figure);
    rx_html(out, "\n<figcaption><b>%s.</b> %s <span class=\"screen\">", figure->title,
            figure->how_to_read);
    for (size_t i = 0; i < RX_COUNT(formats); i++)
        if (figure->rendered & formats[i].format)
            rx_html(out, "<a href=\"figures/%s.%s\">%s</a> · ", figure->name, formats[i].extension,
                    formats[i].label);
    rx_html(out, "<a href=\"figures/%s.gp\">script</a></span></figcaption></figure>\n",
            figure->name);
}

/* In the order of `choices`, and each once. */
static void put_figures(rx_text *out, const rx_page *page, const rx_figure_choice *choices,
                        size_t count) {
    const rx_figures *figures = page->figures;
    bool *done = RX_NEW(out->arena, bool, figures->count);
    rx_text shown = rx_text_new(out->arena);
    size_t of_one_model = 0;
    for (size_t c = 0; c < count; c++)
        for (size_t i = 0; i < figures->count; i++) {
            const rx_figure *figure = &figures->items[i];
            if (done[i] || !rx_figure_is(figure, choices[c]) || !rx_page_shows_figure(page, figure))
                continue;
            put_figure(&shown, page, figure);
            of_one_model += figure->model != RX_NONE;
            done[i] = true;
        }
    /* The figures of several models stand two abreast, to be compared. */
    if (shown.length)
        rx_text_printf(out, "<div class=\"figures%s\">\n%s</div>\n",
                       of_one_model > 1 ? " pairs" : "", shown.chars);
}

void rx_page_figures(rx_text *out, const rx_page *page, const char *kinds) {
    if (page->results && page->experiment->report.show.given)
        return;
    rx_figure_choice *choices = NULL;
    size_t count = 0;
    char *rest = NULL;
    for (const char *kind = strtok_r(rx_strdup(out->arena, kinds), " ", &rest); kind;
         kind = strtok_r(NULL, " ", &rest))
        *RX_PUSH(out->arena, choices, count) = (rx_figure_choice){kind, RX_NONE};
    put_figures(out, page, choices, count);
}

void rx_section_chosen_figures(rx_text *out, const rx_page *page) {
    const rx_figure_list *show = &page->experiment->report.show;
    put_figures(out, page, show->items, show->count);
    for (size_t c = 0; c < show->count; c++) {
        rx_figure_choice choice = show->items[c];
        bool exists = strcmp(choice.kind, "sweep") == 0;
        for (size_t i = 0; i < page->figures->count; i++)
            exists |= rx_figure_is(&page->figures->items[i], choice);
        if (!exists)
            rx_html(out,
                    "<p class=\"note\"><code>report.show</code> names the figure %s%s, which this "
                    "run does not have.</p>\n",
                    choice.kind,
                    choice.model == RX_NONE ? "" : rx_format(out->arena, "-%zu", choice.model + 1));
    }
}

void rx_section_other_figures(rx_text *out, const rx_page *page) {
    size_t listed = 0;
    bool all_rendered = true;
    for (size_t i = 0; i < page->figures->count; i++) {
        const rx_figure *figure = &page->figures->items[i];
        if (rx_page_shows_figure(page, figure))
            continue;
        if (listed++ == 0)
            rx_html(out, "<ul class=\"files\">\n");
        all_rendered &= figure->rendered != 0;
        rx_html(out, "<li><a href=\"figures/%s.%s\">%s</a>: %s</li>\n", figure->name,
                best_extension(figure), figure->name, figure->title);
    }
    if (listed)
        rx_html(out, "</ul>\n<p class=\"note\">These are in the folder <code>figures</code>. ");
    if (!all_rendered)
        rx_html(out, "To draw one that has only its script, run <code>gnuplot NAME.gp</code> "
                     "there.</p>\n");
    else if (listed)
        rx_html(out, "<code>report.show</code> chooses the figures of this page.</p>\n");
}
