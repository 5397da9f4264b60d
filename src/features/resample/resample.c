/* Oversampling, undersampling and the random draws of SMOTE. The size of a class is its total
 * weight, and a row of weight 3 is drawn as three rows would be. */
#include "features/resample.h"

#include "base/parallel.h"
#include "base/random.h"
#include "features/design/storage.h"
#include "features/resample/smote.h"

#include <gsl/gsl_interp.h>
#include <math.h>

/* Weights may count billions of rows. Beyond these limits, rows are drawn in bulk, not singly. */
enum { MOST_SINGLE_DRAWS = 100000, MOST_SINGLE_COPIES = 1000 };

typedef struct {
    uint32_t *rows;
    size_t count;
    double weight;
} members;

typedef struct {
    rx_arena *scratch;
    rx_sample sample;
    gsl_rng *random;
    bool whole; /* the weights count rows */
    double mean_weight;
    /* For each row of the new sample, the old row that it comes from, and its weight. */
    uint32_t *origins;
    double *weights;
    size_t count;
    rx_synthetic_row *synthetic;
    size_t synthetic_count;
} resampler;

static double weight_of(const resampler *r, size_t row) {
    return r->sample.truth.weights ? r->sample.truth.weights[row] : 1;
}

static members *sort_into_classes(resampler *r, size_t classes) {
    members *of_class = RX_NEW(r->scratch, members, classes);
    const rx_truth *truth = &r->sample.truth;
    r->whole = true;
    for (size_t row = 0; row < truth->rows; row++) {
        members *m = &of_class[truth->labels[row]];
        double weight = weight_of(r, row);
        *RX_PUSH(r->scratch, m->rows, m->count) = (uint32_t)row;
        m->weight += weight;
        r->mean_weight += weight / (double)truth->rows;
        r->whole &= weight == floor(weight);
    }
    return of_class;
}

static void add_row(resampler *r, size_t origin, double weight) {
    r->origins = rx_grow(r->scratch, r->origins, r->count + 1, sizeof *r->origins);
    r->origins[r->count] = (uint32_t)origin;
    *RX_PUSH(r->scratch, r->weights, r->count) = weight;
}

/* Undersamples a class by selection sampling (Knuth's algorithm S) among the copies that its rows
 * stand for. With fractional weights, whole rows are chosen and then reweighted to the target. */
static void undersample(const resampler *r, const members *m, double target, double *kept) {
    double left = r->whole ? m->weight : (double)m->count;
    double wanted = fmax(1, round(left * target / m->weight)), total = 0;
    for (size_t i = 0; i < m->count; i++) {
        double weight = weight_of(r, m->rows[i]), copies = r->whole ? weight : 1, chosen = 0;
        if (copies > MOST_SINGLE_COPIES)
            chosen = round(copies * wanted / left);
        else
            for (int copy = 0; copy < copies; copy++)
                chosen += gsl_rng_uniform(r->random) * (left - copy) < wanted - chosen;
        left -= copies;
        wanted -= chosen;
        total += kept[m->rows[i]] = r->whole ? chosen : chosen * weight;
    }
    for (size_t i = 0; i < m->count; i++)
        kept[m->rows[i]] *= target / total;
}

/* How often each member is drawn, with replacement and in proportion to its weight. */
static size_t *draw_members(const resampler *r, const members *m, size_t draws) {
    double *cumulative = RX_NEW(r->scratch, double, m->count + 1);
    for (size_t i = 0; i < m->count; i++)
        cumulative[i + 1] = cumulative[i] + weight_of(r, m->rows[i]);
    size_t *times = RX_NEW(r->scratch, size_t, m->count);
    for (size_t d = 0; d < draws; d++)
        times[gsl_interp_bsearch(cumulative, gsl_rng_uniform(r->random) * m->weight, 0,
                                 m->count)]++;
    return times;
}

/* Chooses a neighbour and a point on the way to it for each draw. The only row of a class has no
 * neighbour, and is repeated. */
static void draw_synthetic_rows(resampler *r, const members *m, const size_t *times) {
    uint32_t *drawn = RX_NEW(r->scratch, uint32_t, m->count);
    size_t count = 0;
    for (size_t i = 0; i < m->count; i++)
        if (times[i])
            drawn[count++] = (uint32_t)i;
    const rx_design *own = rx_design_select(r->scratch, r->sample.design, m->rows, m->count);
    const rx_neighbours *near = rx_find_neighbours(r->scratch, own, drawn, count);
    for (size_t d = 0; d < count; d++)
        for (size_t time = 0; time < times[drawn[d]]; time++) {
            size_t other = near[d].count
                               ? near[d].rows[gsl_rng_uniform_int(r->random, near[d].count)]
                               : drawn[d];
            *RX_PUSH(r->scratch, r->synthetic, r->synthetic_count) =
                (rx_synthetic_row){m->rows[drawn[d]], m->rows[other], gsl_rng_uniform(r->random)};
        }
}

static void oversample(resampler *r, const members *m, double target, bool smote) {
    double lacking = target - m->weight;
    double most = (double)rx_max(r->sample.truth.rows, MOST_SINGLE_DRAWS);
    double draws = fmin(r->whole ? lacking : ceil(lacking / r->mean_weight), most);
    const size_t *times = draw_members(r, m, (size_t)draws);
    for (size_t i = 0; i < m->count; i++)
        for (size_t time = 0; time < times[i]; time++)
            add_row(r, m->rows[i], lacking / draws);
    if (smote)
        draw_synthetic_rows(r, m, times);
}

static void balance_classes(resampler *r, rx_resampling method, size_t classes) {
    const members *of_class = sort_into_classes(r, classes);
    size_t rows = r->sample.truth.rows;
    double least = INFINITY, greatest = 0, *kept = RX_NEW(r->scratch, double, rows);
    for (size_t k = 0; k < classes; k++)
        if (of_class[k].weight > 0) {
            least = fmin(least, of_class[k].weight);
            greatest = fmax(greatest, of_class[k].weight);
        }
    for (size_t row = 0; row < rows; row++)
        kept[row] = weight_of(r, row);
    for (size_t k = 0; method == RX_RESAMPLE_UNDER && k < classes; k++)
        if (of_class[k].weight > least)
            undersample(r, &of_class[k], least, kept);
    for (size_t row = 0; row < rows; row++)
        if (kept[row] > 0 || method != RX_RESAMPLE_UNDER)
            add_row(r, row, kept[row]);
    for (size_t k = 0; method != RX_RESAMPLE_UNDER && k < classes; k++)
        if (of_class[k].weight > 0 && of_class[k].weight < greatest)
            oversample(r, &of_class[k], greatest, method == RX_RESAMPLE_SMOTE);
}

static rx_truth new_truth(rx_arena *arena, const resampler *r) {
    const rx_truth *old = &r->sample.truth;
    rx_label *labels = RX_NEW(arena, rx_label, r->count);
    uint32_t *groups = old->groups ? RX_NEW(arena, uint32_t, r->count) : NULL;
    for (size_t i = 0; i < r->count; i++) {
        labels[i] = old->labels[r->origins[i]];
        if (groups)
            groups[i] = old->groups[r->origins[i]];
    }
    rx_truth truth = {.rows = r->count, .labels = labels, .groups = groups};
    if (old->weights)
        truth.weights = rx_copy(arena, r->weights, r->count, sizeof *r->weights);
    return truth;
}

rx_status rx_resample(rx_arena *arena, rx_resampling method, size_t classes, uint64_t random_key,
                      rx_sample *sample, rx_error *error) {
    if (method == RX_RESAMPLE_NONE)
        return RX_OK;
    if (!sample->truth.labels)
        return RX_INVALID_AT(error, RX_NOWHERE, "`resample` needs classes; leave it out");
    resampler r = {.scratch = rx_arena_new(arena), .sample = *sample};
    r.random = rx_random_new(r.scratch, random_key);
    balance_classes(&r, method, classes);
    if (r.synthetic_count)
        RX_TRY(rx_design_extend(arena, r.sample.design, r.synthetic, r.synthetic_count,
                                &sample->design, error));
    else if (method == RX_RESAMPLE_UNDER)
        sample->design = rx_design_subset(arena, r.sample.design, r.origins, r.count);
    else if (r.count > r.sample.truth.rows)
        sample->design = rx_design_select(arena, r.sample.design, r.origins, r.count);
    sample->truth = new_truth(arena, &r);
    rx_arena_free(r.scratch);
    return RX_OK;
}
