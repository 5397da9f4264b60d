/* The section "Figures": the pictures with their captions, and links to those not shown. */
#include "report/html/sections/sections.h"

/* The extension of the figure's file that suits a browser best. */
static const char *best_extension(const rx_figure *figure) {
    return figure->rendered & RX_FIGURE_SVG   ? "svg"
           : figure->rendered & RX_FIGURE_PNG ? "png"
           : figure->rendered & RX_FIGURE_PDF ? "pdf"
                                              : "gp";
}

static void put_figure(rx_text *out, const rx_figure *figure) {
    static const struct {
        rx_figure_format format;
        const char *extension, *label;
    } formats[] = {{RX_FIGURE_SVG, "svg", "SVG"},
                   {RX_FIGURE_PNG, "png", "PNG"},
                   {RX_FIGURE_PDF, "pdf", "PDF"}};
    rx_text_put(out, figure->model == RX_NONE ? "<figure>" : "<figure class=\"half\">");
    if (figure->rendered & (RX_FIGURE_SVG | RX_FIGURE_PNG))
        rx_html(out, "<img src=\"figures/%s.%s\" alt=\"%s\">", figure->name, best_extension(figure),
                figure->title);
    rx_html(out, "<figcaption><b>%s.</b> %s <span class=\"screen\">", figure->title,
            figure->how_to_read);
    for (size_t i = 0; i < RX_COUNT(formats); i++)
        if (figure->rendered & formats[i].format)
            rx_html(out, "<a href=\"figures/%s.%s\">%s</a> · ", figure->name, formats[i].extension,
                    formats[i].label);
    rx_html(out, "<a href=\"figures/%s.gp\">script</a></span></figcaption></figure>\n",
            figure->name);
}

static void put_figure_links(rx_text *out, const rx_figures *figures, const rx_results *results) {
    bool opened = false;
    for (size_t i = 0; i < figures->count; i++) {
        const rx_figure *figure = &figures->items[i];
        if (figure->model == RX_NONE || rx_page_shows_model(results, figure->model))
            continue;
        if (!opened)
            rx_html(out,
                    "<h3 class=\"screen\">The other models</h3>\n<ul class=\"files screen\">\n");
        opened = true;
        rx_html(out, "<li><a href=\"figures/%s.%s\">%s</a></li>\n", figure->name,
                best_extension(figure), figure->title);
    }
    if (opened)
        rx_html(out, "</ul>\n");
}

void rx_section_figures(rx_text *out, const rx_page *page) {
    const rx_figures *figures = page->figures;
    const rx_results *results = page->results;
    if (figures->count == 0)
        return;
    rx_html(out, "<h2 id=\"figures\">Figures</h2>\n");
    bool all_rendered = true;
    for (size_t i = 0; i < figures->count; i++)
        all_rendered &= figures->items[i].rendered != 0;
    if (!all_rendered)
        rx_html(out, "<p class=\"note\">To draw a figure that has only its script, run "
                     "<code>gnuplot NAME.gp</code> in the folder <code>figures</code>.</p>\n");
    rx_html(out, "<div class=\"figures\">\n");
    for (size_t i = 0; i < figures->count; i++) {
        const rx_figure *figure = &figures->items[i];
        if (!results || figure->model == RX_NONE || rx_page_shows_model(results, figure->model))
            put_figure(out, figure);
    }
    rx_html(out, "</div>\n");
    if (results)
        put_figure_links(out, figures, results);
}
