/* Sums the outer products of the units' scores, a unit's score being its part of the gradient of
 * the loss (Liang and Zeger 1986; for surveys, Binder 1983). With G units the sum is multiplied by
 * G / (G - 1), and tests have G - 1 degrees of freedom. */
#include "model/inference/sandwich.h"

#include "base/format.h"
#include "base/parallel.h"

#include <gsl/gsl_cblas.h>
#include <string.h>

enum { BLOCK = 256 };
/* A score counts as sparse if at most one entry in this many is not zero. */
enum { SPARSE = 8 };
/* A joint Wald test takes the sandwich for exact, which needs about this many units a term. */
enum { UNITS_PER_TESTED_TERM = 10 };
/* Below this least_share, a sum of scores that were not whitened first keeps too few digits. */
static const double WELL_CONDITIONED = 1e-4;

/* Dense scores are whitened and added a block at a time. Sparse ones, as from columns with many
 * levels, are added entry by entry, and their sum is whitened once at the end. */
typedef struct {
    const rx_cholesky *information;
    double *meat, *sparse_sum; /* upper triangles */
    double *block;             /* `waiting` finished scores, and then the one being summed */
    size_t *nonzero;
    size_t waiting, units, sparse_units;
} score_sum;

static void add_waiting_scores(score_sum *sum) {
    int order = (int)sum->information->order;
    rx_cholesky_whiten_rows(sum->information, sum->block, sum->waiting);
    cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, order, (int)sum->waiting, 1, sum->block,
                order, 1, sum->meat, order);
    memset(sum->block, 0, sum->waiting * sum->information->order * sizeof(double));
    sum->waiting = 0;
}

static void finish_unit(score_sum *sum) {
    size_t order = sum->information->order, count = 0;
    double *score = sum->block + sum->waiting * order;
    sum->units++;
    for (size_t j = 0; j < order && count * SPARSE <= order; j++)
        if (score[j] != 0)
            sum->nonzero[count++] = j;
    if (count * SPARSE > order || sum->information->least_share < WELL_CONDITIONED) {
        if (++sum->waiting == BLOCK)
            add_waiting_scores(sum);
        return;
    }
    sum->sparse_units++;
    for (size_t a = 0; a < count; a++) {
        size_t j = sum->nonzero[a];
        for (size_t b = a; b < count; b++)
            sum->sparse_sum[j * order + sum->nonzero[b]] += score[j] * score[sum->nonzero[b]];
        score[j] = 0;
    }
}

static void add_sparse_sum(rx_arena *scratch, score_sum *sum) {
    size_t order = sum->information->order;
    double *half = sum->sparse_sum, *whole = RX_NEW(scratch, double, order *order);
    for (size_t j = 0; j < order; j++)
        cblas_dcopy((int)j, half + j, (int)order, half + j * order, 1);
    rx_cholesky_whiten_rows(sum->information, half, order);
    for (size_t j = 0; j < order; j++)
        cblas_dcopy((int)order, half + j, (int)order, whole + j * order, 1);
    rx_cholesky_whiten_rows(sum->information, whole, order);
    cblas_daxpy((int)(order * order), 1, whole, 1, sum->meat, 1);
}

/* The rows' positions, with those of each unit together. */
static uint32_t *order_by_unit(rx_arena *arena, const rx_truth *truth) {
    const uint32_t *groups = truth->groups;
    size_t count = 0;
    for (size_t i = 0; groups && i < truth->rows; i++)
        count = rx_max(count, (size_t)groups[i] + 1);
    size_t *starts = RX_NEW(arena, size_t, count + 1);
    for (size_t i = 0; groups && i < truth->rows; i++)
        starts[groups[i] + 1]++;
    for (size_t group = 0; group < count; group++)
        starts[group + 1] += starts[group];
    uint32_t *positions = RX_NEW(arena, uint32_t, truth->rows);
    for (size_t i = 0; i < truth->rows; i++)
        positions[groups ? starts[groups[i]]++ : i] = (uint32_t)i;
    return positions;
}

void rx_make_sandwich(rx_arena *arena, const rx_sample *sample, const double *slopes,
                      size_t outputs, rx_covariance *covariance) {
    const uint32_t *groups = sample->truth.groups;
    size_t rows = sample->truth.rows, width = rx_design_width(sample->design);
    size_t order = covariance->information.order, terms = order / outputs;
    rx_arena *scratch = rx_arena_new(arena);
    score_sum sum = {&covariance->information, RX_NEW(arena, double, order *order),
                     RX_NEW(scratch, double, order *order), RX_NEW(scratch, double, BLOCK *order),
                     .nonzero = RX_NEW(scratch, size_t, order)};
    const uint32_t *positions = order_by_unit(scratch, &sample->truth);
    const rx_design *design =
        groups ? rx_design_select(scratch, sample->design, positions, rows) : sample->design;
    double *cells = RX_NEW(scratch, double, BLOCK *width);
    for (size_t i = 0; i < rows; i++) {
        if (i % BLOCK == 0)
            rx_design_copy_rows(design, i, rx_min(BLOCK, rows - i), cells);
        for (size_t k = 0; k < outputs; k++)
            cblas_daxpy((int)terms, slopes[k * rows + positions[i]], cells + i % BLOCK * width, 1,
                        sum.block + sum.waiting * order + k * terms, 1);
        if (!groups || i + 1 == rows || groups[positions[i + 1]] != groups[positions[i]])
            finish_unit(&sum);
    }
    add_waiting_scores(&sum);
    if (sum.sparse_units > 0)
        add_sparse_sum(scratch, &sum);
    rx_arena_free(scratch);
    /* A lone unit's score is the gradient, which is 0 but for rounding. */
    covariance->df = (double)sum.units - 1;
    cblas_dscal((int)(order * order), sum.units > 1 ? (double)sum.units / covariance->df : 0,
                sum.meat, 1);
    rx_set_meat(arena, covariance, sum.meat);
}

const char *rx_describe_sandwich(rx_arena *arena, const rx_linear_problem *problem,
                                 const rx_covariance *covariance) {
    bool grouped = problem->sample.truth.groups != NULL;
    double units = covariance->df + 1;
    size_t most_tested = rx_max(1, (size_t)units / UNITS_PER_TESTED_TERM);
    return rx_format(
        arena,
        "Standard errors are %s sandwich estimates that count each of the %s %s as one unit. "
        "Intervals use Student's t, and tests are Wald's.%s%s",
        !problem->sampling_weights ? "cluster-robust"
        : grouped                  ? "survey-weighted, cluster-robust"
                                   : "survey-weighted",
        rx_format_count(arena, units), grouped ? "groups" : "rows",
        units < RX_FEW_UNITS
            ? " With so few, intervals tend to be too narrow and p-values too small: in "
              "simulations a 95% interval of a feature of the whole group held the truth about 91% "
              "of the time with 20 groups, and 88% with 10."
            : "",
        covariance->information.order > most_tested + 1
            ? rx_format(arena, " A test with df above %zu tends to give too small a p-value.",
                        most_tested)
            : "");
}
