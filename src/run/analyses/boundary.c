/* The decision boundary of a model with two numeric features. It scores a grid over the two, and
 * traces where the predicted class changes by marching squares. */
#include "run/analyses/sampling.h"

#include <math.h>

enum { FINEST_GRID = 160, MOST_SCORES = 1000000 };

/* A grid of side * side points, row after row, on which each point has a label. */
typedef struct {
    size_t side;
    const double *x, *y;
    const rx_label *labels;
    /* Either one score for each point, whose label changes at `level`, or one array of scores for
     * each label, of which the highest wins. */
    const double *values;
    size_t runs;
    double level;
} label_grid;

/* Where the label changes on the way from point a to point b, as a share of that way. */
static double crossing(const label_grid *grid, size_t a, size_t b) {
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

static void trace_cell(rx_arena *arena, const label_grid *grid, size_t corner, rx_segments *lines) {
    size_t corners[] = {corner, corner + 1, corner + grid->side + 1, corner + grid->side, corner};
    double x[4], y[4], middle_x = 0, middle_y = 0;
    size_t count = 0;
    for (size_t edge = 0; edge < 4; edge++) {
        size_t a = corners[edge], b = corners[edge + 1];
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

static void trace(rx_arena *arena, const label_grid *grid, rx_segments *lines) {
    for (size_t row = 0; row + 1 < grid->side; row++)
        for (size_t column = 0; column + 1 < grid->side; column++)
            trace_cell(arena, grid, row * grid->side + column, lines);
}

/* Adds one rectangle for each stretch of equal labels along a row of the grid. */
static void fill_regions(rx_arena *arena, const label_grid *grid, rx_decision_boundary *plane) {
    rx_segment frame = plane->frame;
    double half = (frame.y[1] - frame.y[0]) / (double)(grid->side - 1) / 2, left = frame.x[0];
    size_t label_count = 0;
    for (size_t at = 0; at < grid->side * grid->side; at++) {
        bool last = (at + 1) % grid->side == 0;
        if (!last && grid->labels[at] == grid->labels[at + 1])
            continue;
        double right = last ? frame.x[1] : between(grid->x, at, at + 1, crossing(grid, at, at + 1));
        *RX_PUSH(arena, plane->regions.items, plane->regions.count) = (rx_segment){
            {left, right},
            {fmax(grid->y[at] - half, frame.y[0]), fmin(grid->y[at] + half, frame.y[1])}};
        *RX_PUSH(arena, plane->region_labels, label_count) = grid->labels[at];
        left = last ? frame.x[0] : right;
    }
}

static rx_status add_margins(const rx_gathering *gathering, const rx_predictor *predictor,
                             label_grid grid, const double *raw, rx_rows rows,
                             rx_decision_boundary *plane, rx_error *error) {
    rx_label *above = RX_NEW(gathering->scratch, rx_label, grid.side * grid.side);
    grid.labels = above;
    grid.values = raw;
    for (int level = -1; level <= 1; level += 2) {
        grid.level = level;
        for (size_t i = 0; i < grid.side * grid.side; i++)
            above[i] = raw[i] > level;
        trace(gathering->arena, &grid, &plane->margins);
    }
    const rx_dataset *dataset = gathering->results->dataset;
    rx_scores scores;
    RX_TRY(rx_predict(gathering->scratch, predictor, dataset, rows, NULL, &scores, error));
    plane->supports = RX_NEW(gathering->arena, bool, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        double sign = plane->dots.labels[i] == dataset->outcome.positive ? 1 : -1;
        plane->supports[i] = sign * scores.raw[i] <= 1 + 1e-6;
    }
    return RX_OK;
}

/* A positive feature stays positive, since a term may take its logarithm. */
static void widen(double range[2]) {
    double pad = 0.04 * (range[1] - range[0]);
    range[0] = range[0] > 0 ? fmax(range[0] - pad, range[0] / 2) : range[0] - pad;
    range[1] += pad;
}

static bool applies(const rx_plan *plan, size_t model, const char **why_not) {
    (void)why_not;
    return plan->dataset->outcome.kind != RX_REGRESSION &&
           rx_axis_features_of(plan->experiment, &plan->experiment->models[model]).count == 2;
}

static rx_status gather_model(const rx_gathering *gathering, size_t model, rx_error *error) {
    const rx_dataset *dataset = gathering->results->dataset;
    const rx_model_result *fitted = &gathering->results->models[model];
    rx_axis_features features = rx_axis_features_of(gathering->results->experiment, fitted->spec);
    rx_decision_boundary *plane = RX_NEW(gathering->arena, rx_decision_boundary, 1);
    rx_rows rows;
    plane->features[0] = features.columns[0]->name;
    plane->features[1] = features.columns[1]->name;
    plane->dots = rx_sample_dots(gathering, features, &rows);
    rx_segment *frame = &plane->frame;
    if (!rx_value_range(plane->dots.x, rows.count, frame->x) ||
        !rx_value_range(plane->dots.y, rows.count, frame->y))
        return RX_OK;
    widen(frame->x);
    widen(frame->y);

    size_t side = (size_t)fmin(sqrt(MOST_SCORES / (double)dataset->outcome.classes), FINEST_GRID);
    double *x = RX_NEW(gathering->scratch, double, side *side);
    double *y = RX_NEW(gathering->scratch, double, side *side);
    for (size_t row = 0, at = 0; row < side; row++)
        for (size_t column = 0; column < side; column++, at++) {
            x[at] = between(frame->x, 0, 1, (double)column / (double)(side - 1));
            y[at] = between(frame->y, 0, 1, (double)row / (double)(side - 1));
        }
    rx_scores scores;
    RX_TRY(rx_score_grid(gathering->scratch, gathering->results, fitted, (const double *[]){x, y},
                         side * side, &scores, error));

    /* Crossings are interpolated in log-odds, which are nearly linear within a cell. */
    const rx_predictor *predictor = fitted->predictor;
    double threshold = predictor->threshold;
    label_grid grid = {side, x, y, scores.predicted, scores.raw, scores.width, threshold};
    if (scores.log_odds) {
        grid.values = scores.log_odds;
        grid.level = log(threshold / (1 - threshold));
    }
    fill_regions(gathering->arena, &grid, plane);
    trace(gathering->arena, &grid, &plane->boundary);
    if (rx_model_can(predictor->type, RX_HAS_MARGIN))
        RX_TRY(add_margins(gathering, predictor, grid, scores.raw, rows, plane, error));
    gathering->out->figure_data[model] = plane;
    return RX_OK;
}

const rx_analysis rx_boundary_analysis = {"boundary", .applies = applies,
                                          .gather_model = gather_model};
