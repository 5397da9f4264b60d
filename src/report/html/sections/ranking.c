/* The figure beside the verdict: the ranking metric of each model, as a dot in its interval. It is
 * drawn by the style sheet, so it fits any screen and needs no gnuplot. */
#include "report/html/sections/sections.h"

#include "config/words.h"

#include <math.h>

enum { MOST_RANKED = 8 };

typedef struct {
    const char *name, *colour;
    rx_measure measure;
} ranked_model;

typedef struct {
    const rx_metric *metric;
    ranked_model *items; /* the best first */
    size_t count;
    double low, high; /* the ends of the axis */
} ranking;

static void add_ranked(ranking *self, const char *name, const char *colour,
                       const rx_evaluation *evaluation) {
    const rx_measure *measure = rx_measure_of(evaluation, self->metric->name);
    if (isnan(measure->value))
        return;
    size_t at = self->count++;
    for (; at && rx_metric_better(self->metric, measure->value, self->items[at - 1].measure.value);
         at--)
        self->items[at] = self->items[at - 1];
    self->items[at] = (ranked_model){name, colour, *measure};
}

static ranking ranking_of(rx_arena *arena, const rx_results *results, size_t *left_out) {
    ranking self = {results->experiment->report.rank_by,
                    RX_NEW(arena, ranked_model, results->model_count + 1), 0, INFINITY, -INFINITY};
    size_t baseline = rx_baseline_of(results);
    for (size_t m = 0; m < baseline; m++)
        add_ranked(&self, results->models[m].spec->name, rx_model_colour(results, m),
                   &results->models[m].evaluation);
    *left_out = self.count > MOST_RANKED ? self.count - MOST_RANKED : 0;
    self.count -= *left_out;
    const char *grey = rx_model_colour(results, baseline);
    add_ranked(&self, results->models[baseline].spec->name, grey,
               &results->models[baseline].evaluation);
    if (results->trivial && results->trivial[RX_FLAG_ALL].tests)
        add_ranked(&self, "flag every row", grey, &results->trivial[RX_FLAG_ALL].evaluation);
    for (size_t i = 0; i < self.count; i++) {
        const rx_measure *at = &self.items[i].measure;
        const double values[] = {at->value, at->low, at->high};
        for (size_t v = 0; v < RX_COUNT(values); v++)
            if (isfinite(values[v])) {
                self.low = fmin(self.low, values[v]);
                self.high = fmax(self.high, values[v]);
            }
    }
    return self;
}

/* In thousandths of the axis, since whole numbers are written alike in every locale. */
static int place_of(const ranking *self, double value) {
    double share = self->high > self->low ? (value - self->low) / (self->high - self->low) : 0.5;
    return (int)round(1000 * fmin(fmax(share, 0), 1));
}

static void put_ranked(rx_text *out, const ranking *self, const ranked_model *model) {
    const rx_measure *at = &model->measure;
    rx_html(out, "<span>%s</span> <span class=\"track\" style=\"color:%s\">", model->name,
            model->colour);
    if (!isnan(at->low) && !isnan(at->high))
        rx_text_printf(out, "<span class=\"range\" style=\"--from:%d;--to:%d\"></span>",
                       place_of(self, at->low), place_of(self, at->high));
    if (isfinite(at->value))
        rx_text_printf(out, "<span class=\"point\" style=\"--at:%d\"></span>",
                       place_of(self, at->value));
    rx_html(out, "</span> <span class=\"n\">%s</span>\n",
            rx_format_metric(out->arena, self->metric, at->value));
}

void rx_section_ranking(rx_text *out, const rx_page *page) {
    rx_arena *arena = out->arena;
    size_t left_out;
    ranking self = ranking_of(arena, page->results, &left_out);
    if (self.count == 0)
        return;
    rx_html(out, "<figure class=\"ranking\"><div>\n");
    bool intervals = false;
    for (size_t i = 0; i < self.count; i++) {
        put_ranked(out, &self, &self.items[i]);
        intervals |= !isnan(self.items[i].measure.low);
    }
    rx_html(out, "</div><figcaption><b>%s, best first.</b>",
            rx_metric_heading(arena, page->experiment, self.metric));
    if (intervals)
        rx_html(out, " A line is a %s interval. A lead can be real though two lines overlap.",
                rx_format_confidence(arena, page->experiment->report.confidence));
    if (left_out)
        rx_html(out, " The table below has %zu more.", left_out);
    rx_html(out, "</figcaption></figure>\n");
}
