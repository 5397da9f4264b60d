/* Scores a grid over two features, and follows the changes of class by marching squares. */
#include "run/analyses/sampling.h"

#include <math.h>

enum { FINEST_GRID = 160, MOST_SCORES = 1000000 };

/* A grid of side * side points, row after row, on which each point has a label. */
typedef struct {
    size_t side;
    const double *x, *y;
    const rx_label *labels;
    /* One run, whose labels change at `level`, or one for each label, of which the highest wins. */
    const double *values;
    size_t runs;
    double level;
} field;

/* Where the label changes on the way from point a to point b, as a share of that way. */
static double crossing(const field *grid, size_t a, size_t b) {
    size_t count = grid->side * grid->side;
    const double *own = grid->values + (grid->runs > 1 ? grid->labels[a] * count : 0);
    const double *other = grid->values + (grid->runs > 1 ? grid->labels[b] * count : 0);
    double lead_at_a = own[a] - (grid->runs > 1 ? other[a] : grid->level);
    double lead_at_b = own[b] - (grid->runs > 1 ? other[b] : grid->level);
    double share = lead_at_a / (lead_at_a - lead_at_b);
    return share >= 0 && share <= 1 ? share : 0.5;
}

static double between(const double *values, size_t a, size_t b, double share) {
    return values[a] + share * (values[b] - values[a]);
}

static void trace_cell(rx_arena *arena, const field *grid, size_t corner, rx_segments *lines) {
    size_t round[] = {corner, corner + 1, corner + grid->side + 1, corner + grid->side, corner};
    double x[4], y[4], middle_x = 0, middle_y = 0;
    size_t count = 0;
    for (size_t edge = 0; edge < 4; edge++) {
        size_t a = round[edge], b = round[edge + 1];
        if (grid->labels[a] == grid->labels[b])
            continue;
        double share = crossing(grid, a, b);
        middle_x += x[count] = between(grid->x, a, b, share);
        middle_y += y[count] = between(grid->y, a, b, share);
        count++;
    }
    if (count == 2)
        *RX_PUSH(arena, lines->items, lines->count) = (rx_segment){{x[0], x[1]}, {y[0], y[1]}};
    for (size_t i = 0; count > 2 && i < count; i++)
        *RX_PUSH(arena, lines->items, lines->count) =
            (rx_segment){{x[i], middle_x / (double)count}, {y[i], middle_y / (double)count}};
}

static void trace(rx_arena *arena, const field *grid, rx_segments *lines) {
    for (size_t row = 0; row + 1 < grid->side; row++)
        for (size_t column = 0; column + 1 < grid->side; column++)
            trace_cell(arena, grid, row * grid->side + column, lines);
}

/* One box for each run of a label along a row of the grid. */
static void fill_regions(rx_arena *arena, const field *grid, rx_boundary_picture *picture) {
    rx_segment frame = picture->frame;
    double half = (frame.y[1] - frame.y[0]) / (double)(grid->side - 1) / 2, left = frame.x[0];
    size_t label_count = 0;
    for (size_t at = 0; at < grid->side * grid->side; at++) {
        bool last = (at + 1) % grid->side == 0;
        if (!last && grid->labels[at] == grid->labels[at + 1])
            continue;
        double right = last ? frame.x[1] : between(grid->x, at, at + 1, crossing(grid, at, at + 1));
        *RX_PUSH(arena, picture->regions.items, picture->regions.count) = (rx_segment){
            {left, right},
            {fmax(grid->y[at] - half, frame.y[0]), fmin(grid->y[at] + half, frame.y[1])}};
        *RX_PUSH(arena, picture->region_labels, label_count) = grid->labels[at];
        left = last ? frame.x[0] : right;
    }
}

static rx_status add_margins(const rx_subject *subject, field grid, const double *raw, rx_rows rows,
                             rx_boundary_picture *picture, rx_error *error) {
    rx_label *above = RX_NEW(subject->scratch, rx_label, grid.side * grid.side);
    grid.labels = above;
    grid.values = raw;
    for (int level = -1; level <= 1; level += 2) {
        grid.level = level;
        for (size_t i = 0; i < grid.side * grid.side; i++)
            above[i] = raw[i] > level;
        trace(subject->arena, &grid, &picture->margins);
    }
    const rx_dataset *dataset = subject->results->dataset;
    rx_scores scores;
    RX_TRY(rx_predict(subject->scratch, subject->model->predictor, dataset, rows, NULL, &scores,
                      error));
    picture->supports = RX_NEW(subject->arena, bool, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        double sign = picture->dots.labels[i] == dataset->outcome.positive ? 1 : -1;
        picture->supports[i] = sign * scores.raw[i] <= 1 + 1e-6;
    }
    return RX_OK;
}

/* A positive feature stays positive, since a term may take its logarithm. */
static void widen(double range[2]) {
    double pad = 0.04 * (range[1] - range[0]);
    range[0] = range[0] > 0 ? fmax(range[0] - pad, range[0] / 2) : range[0] - pad;
    range[1] += pad;
}

rx_status rx_picture_boundary(const rx_subject *subject, rx_pictures *pictures, rx_error *error) {
    size_t classes = subject->results->dataset->outcome.classes;
    if (subject->feature_count != 2 || classes == 0)
        return RX_OK;
    rx_boundary_picture *picture = RX_NEW(subject->arena, rx_boundary_picture, 1);
    rx_rows rows;
    picture->features[0] = subject->features[0]->name;
    picture->features[1] = subject->features[1]->name;
    picture->dots = rx_picture_dots(subject, &rows);
    rx_segment *frame = &picture->frame;
    if (!rx_picture_range(picture->dots.x, rows.count, frame->x) ||
        !rx_picture_range(picture->dots.y, rows.count, frame->y))
        return RX_OK;
    widen(frame->x);
    widen(frame->y);

    size_t side = (size_t)fmin(sqrt(MOST_SCORES / (double)classes), FINEST_GRID);
    double *x = RX_NEW(subject->scratch, double, side *side);
    double *y = RX_NEW(subject->scratch, double, side *side);
    for (size_t row = 0, at = 0; row < side; row++)
        for (size_t column = 0; column < side; column++, at++) {
            x[at] = between(frame->x, 0, 1, (double)column / (double)(side - 1));
            y[at] = between(frame->y, 0, 1, (double)row / (double)(side - 1));
        }
    rx_scores scores;
    RX_TRY(rx_picture_score(subject, subject->scratch, (const double *[]){x, y}, side * side,
                            &scores, error));

    /* Log-odds change evenly across a cell, where a steep probability would not. */
    const rx_predictor *predictor = subject->model->predictor;
    double cut = predictor->threshold;
    field grid = {side, x, y, scores.predicted, scores.raw, scores.width, cut};
    if (scores.log_odds) {
        grid.values = scores.log_odds;
        grid.level = log(cut / (1 - cut));
    }
    fill_regions(subject->arena, &grid, picture);
    trace(subject->arena, &grid, &picture->boundary);
    if (rx_model_can(predictor->type, RX_HAS_MARGIN))
        RX_TRY(add_margins(subject, grid, scores.raw, rows, picture, error));
    pictures->boundary = picture;
    return RX_OK;
}
