#include "model/glm/triangular_factor.h"

#include "base/parallel.h"

#include <gsl/gsl_linalg.h>
#include <math.h>
#include <string.h>

enum { PANEL = 48, QR_ROWS = 256 };

/* Rows times the square of the terms. */
static const double QUICK_QR = 5e8;

static void make_identity_row(rx_triangle *triangle, size_t term) {
    double *row = triangle->r + term * triangle->order;
    memset(row, 0, triangle->order * sizeof *row);
    row[term] = 1;
    triangle->dropped[term] = true;
}

/* Finishes a row from which the panels before `first` have been subtracted already. */
static void factor_row(rx_triangle *triangle, size_t first, size_t term, double squares,
                       double tolerance) {
    size_t order = triangle->order;
    double *row = triangle->r + term * order, *above = triangle->r + first * order + term;
    if (triangle->dropped[term] || squares == 0) {
        make_identity_row(triangle, term);
        return;
    }
    if (term > first)
        cblas_dgemv(CblasRowMajor, CblasTrans, (int)(term - first), (int)(order - term), -1, above,
                    (int)order, above, (int)order, 1, row + term, 1);
    double share = row[term] / squares;
    if (!(share > tolerance)) {
        triangle->least_share = 0;
        make_identity_row(triangle, term);
        return;
    }
    triangle->least_share = fmin(triangle->least_share, share);
    memset(row, 0, term * sizeof *row);
    cblas_dscal((int)(order - term), 1 / sqrt(row[term]), row + term, 1);
}

static bool *copy_flags(rx_arena *arena, const bool *flags, size_t count) {
    return flags ? rx_copy(arena, flags, count, sizeof *flags) : RX_NEW(arena, bool, count);
}

rx_triangle rx_triangle_of_gram(rx_arena *arena, double *gram, size_t order, const bool *absent,
                                double tolerance) {
    rx_triangle triangle = {
        .order = order, .r = gram, .dropped = copy_flags(arena, absent, order), .least_share = 1};
    double *squares = RX_NEW(arena, double, order);
    cblas_dcopy((int)order, gram, (int)order + 1, squares, 1);
    for (size_t first = 0; first < order; first += PANEL) {
        size_t end = rx_min(first + PANEL, order);
        for (size_t term = first; term < end; term++)
            factor_row(&triangle, first, term, squares[term], tolerance);
        if (end < order)
            cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, (int)(order - end),
                        (int)(end - first), -1, gram + first * order + end, (int)order, 1,
                        gram + end * order + end, (int)order);
    }
    rx_release(squares);
    return triangle;
}

/* Rows first .. first + count - 1 of sqrt(weight) * [X y]. */
static void weighted_rows(const rx_squares *squares, size_t first, size_t count, double *plain,
                          double *rows) {
    size_t width = rx_design_width(squares->design);
    rx_design_copy_rows(squares->design, first, count, plain);
    for (size_t i = 0; i < count; i++) {
        double root = squares->weights ? sqrt(squares->weights[first + i]) : 1;
        double *row = rows + i * (width + 1);
        for (size_t j = 0; j < width; j++)
            row[j] = root * plain[i * width + j];
        row[width] = squares->targets ? root * squares->targets[first + i] : 0;
    }
}

static void mixed_rows(const rx_squares *squares, size_t first, size_t count, double *plain,
                       double *rows) {
    size_t width = rx_design_width(squares->design), runs = squares->runs;
    const double *mix = squares->mixes + first * runs * runs;
    rx_design_copy_rows(squares->design, first, count, plain);
    for (size_t i = 0; i < count * runs; i++) {
        for (size_t run = 0; run < runs; run++, mix++)
            for (size_t j = 0; j < width; j++)
                *rows++ = *mix * plain[i / runs * width + j];
        *rows++ = 0;
    }
}

rx_triangle rx_triangle_of_rows(rx_arena *arena, const rx_squares *squares) {
    size_t runs = squares->mixes ? squares->runs : 1, rows = rx_design_rows(squares->design);
    size_t width = runs * rx_design_width(squares->design);
    size_t order = width + 1, block = rx_blocks(rx_max(QR_ROWS, order), runs);
    rx_arena *scratch = rx_arena_new(arena);
    double *top = RX_NEW(scratch, double, order *order);
    double *plain = RX_NEW(scratch, double, block *width);
    double *below = RX_NEW(scratch, double, block *runs *order);
    gsl_matrix_view upper = gsl_matrix_view_array(top, order, order);
    gsl_matrix_view work =
        gsl_matrix_view_array(RX_NEW(scratch, double, order *order), order, order);
    for (size_t j = 1; j < width; j++)
        top[j * order + j] = sqrt(squares->l2);
    for (size_t first = 0; first < rows; first += block) {
        size_t count = rx_min(block, rows - first);
        (squares->mixes ? mixed_rows : weighted_rows)(squares, first, count, plain, below);
        gsl_matrix_view lower = gsl_matrix_view_array(below, count * runs, order);
        gsl_linalg_QR_UR_decomp(&upper.matrix, &lower.matrix, &work.matrix);
    }

    rx_triangle triangle = {.order = width,
                            .r = RX_NEW(arena, double, width *width),
                            .dropped = RX_NEW(arena, bool, width),
                            .projection = RX_NEW(arena, double, width)};
    for (size_t j = 0; j < width; j++) {
        memcpy(triangle.r + j * width + j, top + j * order + j, (width - j) * sizeof *top);
        triangle.projection[j] = top[j * order + width];
    }
    rx_arena_free(scratch);
    for (size_t j = 0; j < width; j++)
        if ((squares->absent && squares->absent[j]) || triangle.r[j * width + j] == 0)
            rx_triangle_drop(&triangle, j);
    return triangle;
}

/* A small difference of large terms inherits all of their rounding. */
static double blur_of_remainder(rx_arena *scratch, const rx_triangle *triangle, size_t term,
                                const double *blurs) {
    double blur = 0, *recipe = RX_NEW(scratch, double, triangle->order);
    rx_triangle_remainder(triangle, term, recipe);
    for (size_t j = 0; j <= term; j++)
        blur += fabs(recipe[j]) * blurs[j];
    rx_release(recipe);
    return blur;
}

rx_triangle rx_triangle_of_full_rank(rx_arena *arena, const rx_squares *squares, double tolerance) {
    rx_triangle triangle = rx_triangle_of_rows(arena, squares);
    size_t order = triangle.order;
    for (size_t j = 0; j < order; j++) {
        double squared_length = 0;
        for (size_t i = 0; i <= j; i++)
            squared_length += triangle.r[i * order + j] * triangle.r[i * order + j];
        double blur = squares->blurs ? blur_of_remainder(arena, &triangle, j, squares->blurs) : 0;
        if (fabs(triangle.r[j * order + j]) <= tolerance * sqrt(squared_length) + blur)
            rx_triangle_drop(&triangle, j);
    }
    return triangle;
}

bool rx_triangle_prefers_rows(rx_arena *scratch, const rx_design *design, const bool *absent,
                              size_t runs) {
    size_t width = rx_design_width(design);
    double order = (double)(runs * width);
    if ((double)(runs * rx_design_rows(design)) * order * order > QUICK_QR)
        return false;
    double *gram = RX_NEW(scratch, double, width *width);
    rx_design_gram(design, NULL, gram);
    bool doubtful = rx_triangle_of_gram(scratch, gram, width, absent, 1e-3).least_share == 0;
    rx_release(gram);
    return doubtful;
}

static double *project(rx_arena *arena, const rx_triangle *triangle, const rx_squares *squares) {
    size_t rows = rx_design_rows(squares->design);
    double *projection = RX_NEW(arena, double, triangle->order);
    double *weighted = rx_copy(arena, squares->targets, rows, sizeof *weighted);
    for (size_t i = 0; squares->weights && i < rows; i++)
        weighted[i] *= squares->weights[i];
    rx_design_transpose_multiply(squares->design, weighted, 1, projection);
    rx_release(weighted);
    rx_triangle_whiten(triangle, projection);
    return projection;
}

rx_triangle rx_triangle_of_squares(rx_arena *arena, const rx_squares *squares, const double *gram,
                                   double wanted) {
    size_t width = rx_design_width(squares->design);
    /* QR fills in a sparse design and costs far more there, so it is the last resort. */
    if (rx_design_entries(squares->design) * 20 <
        (double)width * (double)rx_design_rows(squares->design))
        wanted = fmin(wanted, 1e-9);
    double *matrix = RX_NEW(arena, double, width *width);
    if (gram)
        memcpy(matrix, gram, width * width * sizeof *gram);
    else
        rx_design_gram(squares->design, squares->weights, matrix);
    for (size_t j = 1; j < width; j++)
        matrix[j * width + j] += squares->l2;
    rx_triangle triangle = rx_triangle_of_gram(arena, matrix, width, squares->absent, wanted);
    if (triangle.least_share == 0) {
        rx_release(matrix);
        return rx_triangle_of_rows(arena, squares);
    }
    if (squares->targets)
        triangle.projection = project(arena, &triangle, squares);
    return triangle;
}

double rx_triangle_drop(rx_triangle *triangle, size_t term) {
    size_t order = triangle->order;
    double *spare = triangle->r + term * order, *projection = triangle->projection;
    if (triangle->dropped[term])
        return 0;
    /* Givens rotations hand the term's row on to the rows below. */
    for (size_t j = term + 1; j < order; j++) {
        if (triangle->dropped[j] || spare[j] == 0)
            continue;
        double *row = triangle->r + j * order, length = hypot(row[j], spare[j]);
        double cosine = row[j] / length, sine = spare[j] / length;
        cblas_drot((int)(order - j), row + j, 1, spare + j, 1, cosine, sine);
        if (projection)
            cblas_drot(1, projection + j, 1, projection + term, 1, cosine, sine);
    }
    make_identity_row(triangle, term);
    if (!projection)
        return 0;
    double lost = projection[term];
    projection[term] = 0;
    return lost * lost;
}

static void clear_dropped(const rx_triangle *triangle, size_t count, double *vector) {
    for (size_t j = 0; j < count; j++)
        if (triangle->dropped[j])
            vector[j] = 0;
}

static void substitute(const rx_triangle *triangle, enum CBLAS_TRANSPOSE transpose, size_t count,
                       double *vector) {
    clear_dropped(triangle, count, vector);
    cblas_dtrsv(CblasRowMajor, CblasUpper, transpose, CblasNonUnit, (int)count, triangle->r,
                (int)triangle->order, vector, 1);
    clear_dropped(triangle, count, vector);
}

void rx_triangle_whiten(const rx_triangle *triangle, double *vector) {
    substitute(triangle, CblasTrans, triangle->order, vector);
}

void rx_triangle_unwhiten(const rx_triangle *triangle, double *vector) {
    substitute(triangle, CblasNoTrans, triangle->order, vector);
}

void rx_triangle_solve(const rx_triangle *triangle, double *vector) {
    rx_triangle_whiten(triangle, vector);
    rx_triangle_unwhiten(triangle, vector);
}

void rx_triangle_remainder(const rx_triangle *triangle, size_t term, double *coefficients) {
    for (size_t j = 0; j < triangle->order; j++)
        coefficients[j] = j < term ? -triangle->r[j * triangle->order + term] : 0;
    substitute(triangle, CblasNoTrans, term, coefficients);
    coefficients[term] = 1;
}

double *rx_triangle_variances(rx_arena *arena, const rx_triangle *triangle) {
    size_t order = triangle->order;
    double *variances = RX_NEW(arena, double, order);
    double *inverse = rx_copy(arena, triangle->r, order * order, sizeof *inverse);
    gsl_matrix_view view = gsl_matrix_view_array(inverse, order, order);
    gsl_linalg_tri_upper_invert(&view.matrix);
    for (size_t j = 0; j < order; j++)
        for (size_t k = j; k < order; k++)
            if (!triangle->dropped[k])
                variances[j] += inverse[j * order + k] * inverse[j * order + k];
    rx_release(inverse);
    return variances;
}
