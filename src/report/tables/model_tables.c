/* The CSV tables that have rows for each model or pair of models. */
#include "report/tables/tables.h"

#include "base/files.h"
#include "report/tables/csv.h"

#include <math.h>
#include <string.h>

enum { ROW_CELLS = 10, CURVE_CELLS = 5000 };

/* The model whose rows are being written. */
typedef struct {
    const rx_results *results;
    const rx_outcome *outcome;
    const rx_model_result *model;
    const rx_evaluation *evaluation;
} model_view;

static void put_class(rx_text *out, const model_view *of, size_t class_index) {
    rx_csv_text(out, class_index == RX_NONE ? "" : of->outcome->labels[class_index]);
}

/* Writes the cells `repeat` and `fold`. An index past the folds stands for all rows together. */
static void put_fold(rx_text *out, const model_view *of, size_t index) {
    if (index < of->results->fold_count) {
        rx_csv_count(out, of->results->folds[index].repeat + 1);
        rx_csv_text(out, of->results->folds[index].label);
    } else {
        rx_csv_text(out, "");
        rx_csv_text(out, "all");
    }
}

static const model_view *start_row(rx_text *out, const void *context) {
    const model_view *of = context;
    rx_csv_text(out, of->model->spec->name);
    return of;
}

static void end_row(rx_text *out, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        rx_csv_number(out, values[i]);
    rx_csv_end_row(out);
}

static void put_measure(rx_text *out, const void *context, size_t item) {
    const model_view *of = start_row(out, context);
    const rx_measure *measure = &of->evaluation->measures[item];
    rx_csv_text(out, measure->metric->name);
    put_class(out, of, measure->class_index);
    double values[] = {measure->value,     measure->low,     measure->high,
                       measure->fold_mean, measure->fold_sd, (double)measure->folds};
    end_row(out, values, RX_COUNT(values));
}

static void put_fold_measure(rx_text *out, const void *context, size_t item) {
    const model_view *of = start_row(out, context);
    size_t fold = item / of->evaluation->measure_count;
    const rx_measure *measure = &of->evaluation->measures[item % of->evaluation->measure_count];
    put_fold(out, of, fold);
    rx_csv_text(out, measure->metric->name);
    put_class(out, of, measure->class_index);
    end_row(out, &measure->by_fold[fold], 1);
}

static void put_confusion(rx_text *out, const void *context, size_t item) {
    const model_view *of = start_row(out, context);
    put_class(out, of, item / of->outcome->classes);
    put_class(out, of, item % of->outcome->classes);
    end_row(out, &of->evaluation->confusion[item], 1);
}

static void put_curve_point(rx_text *out, const model_view *of, const rx_curve *curve, double score,
                            double x, double y) {
    start_row(out, of);
    put_class(out, of, curve->class_index);
    put_fold(out, of, curve->fold);
    end_row(out, (double[]){rx_shown_score(of->model->scores, score), x, y}, 3);
}

static void put_roc(rx_text *out, const void *context, size_t item) {
    const model_view *of = context;
    const rx_curve *curve = &of->evaluation->curves[item];
    for (const rx_curve_point *at = curve->points; at < curve->points + curve->count; at++)
        put_curve_point(out, of, curve, at->score, at->fpr, at->tpr);
}

static void put_pr(rx_text *out, const void *context, size_t item) {
    const model_view *of = context;
    const rx_curve *curve = &of->evaluation->curves[item];
    for (const rx_curve_point *at = curve->points; at < curve->points + curve->count; at++)
        if (!isnan(at->precision))
            put_curve_point(out, of, curve, at->score, at->tpr, at->precision);
}

static void put_threshold(rx_text *out, const void *context, size_t item) {
    const model_view *of = start_row(out, context);
    const rx_threshold_row *row = &of->evaluation->thresholds[item];
    double values[] = {rx_mirror_threshold(of->model->scores, row->threshold),
                       row->accuracy,
                       row->precision,
                       row->recall,
                       row->specificity,
                       row->f1,
                       row->net_benefit,
                       row->cost};
    for (size_t i = 0; i < RX_COUNT(values); i++)
        rx_csv_number(out, values[i]);
    rx_csv_text(out, rx_inequality(of->model->scores));
    rx_csv_end_row(out);
}

static void put_bin(rx_text *out, const void *context, size_t item) {
    const model_view *of = start_row(out, context);
    const rx_calibration_bin *bin = &of->evaluation->bins[item];
    put_class(out, of, bin->class_index);
    rx_csv_count(out, bin->bin);
    end_row(out, (double[]){bin->rows, bin->predicted, bin->observed}, 3);
}

/* The table leaves out the curve's steps below 0.01. */
static rx_band tabled_curve(const rx_evaluation *evaluation) {
    rx_band curve = evaluation->calibration_curve;
    while (curve.count > 0 && curve.points->x < rx_risk_step(RX_RARE_STEPS))
        curve = (rx_band){curve.points + 1, curve.count - 1};
    return curve;
}

static void put_smooth_point(rx_text *out, const void *context, size_t item) {
    rx_band_point at = tabled_curve(start_row(out, context)->evaluation).points[item];
    end_row(out, (double[]){at.x, at.y, at.low, at.high}, 4);
}

static void put_loss(rx_text *out, const void *context, size_t item) {
    const rx_loss_point *at = &start_row(out, context)->model->loss_curve[item];
    rx_csv_count(out, at->iteration);
    end_row(out, (double[]){at->train_loss, at->test_loss, at->objective, at->gradient_norm}, 4);
}

/* fits.csv and tuning.csv always have the columns l2 and l1. */
static void put_penalties(rx_text *out, const model_view *of, const rx_candidate *candidate) {
    rx_csv_number(out, rx_candidate_value(of->model->spec->type, candidate, "l2"));
    rx_csv_number(out, rx_candidate_value(of->model->spec->type, candidate, "l1"));
}

/* Any other hyperparameter that some model tunes adds a column at the end of both. */
static bool adds_column(const rx_results *results, const char *name) {
    return strcmp(name, "l2") != 0 && strcmp(name, "l1") != 0 &&
           rx_experiment_tunes(results->experiment, name);
}

static const char *with_added_columns(rx_arena *arena, const rx_results *results,
                                      const char *columns) {
    const char *name;
    for (size_t i = 0; (name = rx_hyperparameter_name_at(i)); i++)
        if (adds_column(results, name))
            columns = rx_format(arena, "%s,%s", columns, name);
    return columns;
}

static void end_with_added_columns(rx_text *out, const model_view *of,
                                   const rx_candidate *candidate) {
    const char *name;
    for (size_t i = 0; (name = rx_hyperparameter_name_at(i)); i++)
        if (adds_column(of->results, name))
            rx_csv_number(out, rx_candidate_value(of->model->spec->type, candidate, name));
    rx_csv_end_row(out);
}

static void put_fit(rx_text *out, const void *context, size_t item) {
    const model_view *of = start_row(out, context);
    const rx_training *fit = &of->model->trainings[item];
    bool solved = fit->solver && fit->solver[0];
    put_fold(out, of, item);
    rx_csv_number(out, fit->rows);
    rx_csv_text(out, solved ? fit->solver : "");
    rx_csv_number(out, solved ? (double)fit->iterations : NAN);
    rx_csv_text(out, !solved ? "" : fit->converged ? "true" : "false");
    rx_csv_number(out, fit->objective);
    put_penalties(out, of, &fit->candidate);
    rx_csv_number(out, fit->threshold);
    rx_csv_text(out, isnan(fit->threshold) ? "" : rx_inequality(of->model->scores));
    end_with_added_columns(out, of, &fit->candidate);
}

static void put_tuning(rx_text *out, const void *context, size_t item) {
    const model_view *of = context;
    const rx_training *fit = &of->model->trainings[item];
    for (size_t i = 0; i < fit->tuning_count; i++) {
        start_row(out, of);
        put_fold(out, of, item);
        put_penalties(out, of, &fit->tuning[i].candidate);
        rx_csv_text(out, of->model->spec->tune_metric->name);
        rx_csv_number(out, fit->tuning[i].value);
        end_with_added_columns(out, of, &fit->tuning[i].candidate);
    }
}

static void put_coefficient(rx_text *out, const void *context, size_t item) {
    const rx_coefficient *row = &start_row(out, context)->model->inference.coefficients[item];
    rx_csv_text(out, row->class_name);
    rx_csv_text(out, row->term);
    double values[] = {row->estimate, row->std_error,  row->statistic, row->p_value,  row->low,
                       row->high,     row->odds_ratio, row->odds_low,  row->odds_high};
    end_row(out, values, RX_COUNT(values));
}

static void put_term_test(rx_text *out, const void *context, size_t item) {
    const rx_term_test *test = &start_row(out, context)->model->inference.term_tests[item];
    rx_csv_text(out, test->column);
    end_row(out, (double[]){test->df, test->statistic, test->p_value}, 3);
}

static void put_diagnostic(rx_text *out, const void *context, size_t item) {
    const rx_diagnostic *test = &start_row(out, context)->model->inference.diagnostics[item];
    rx_csv_text(out, test->test);
    end_row(out, (double[]){test->statistic, test->p_value}, 2);
}

/* A table, and one model's part of it: `count` items of about `cells` cells each. */
typedef struct {
    const char *file, *columns;
    rx_csv_item put;
    size_t count, cells;
} table_part;

/* The list of tables. Returns the one at `index`, or past the last one without a `file`. */
static table_part table_part_of(const model_view *of, size_t index) {
    const rx_evaluation *evaluation = of->evaluation;
    const rx_inference *inference = &of->model->inference;
    size_t folds = of->results->fold_count, classes = of->outcome->classes;
    const table_part tables[] = {
        {"metrics.csv", "model,metric,class,value,low,high,fold_mean,fold_sd,folds", put_measure,
         evaluation->measure_count, ROW_CELLS},
        {"folds.csv", "model,repeat,fold,metric,class,value", put_fold_measure,
         folds * evaluation->measure_count, ROW_CELLS},
        {"confusion.csv", "model,actual,predicted,count", put_confusion, classes * classes,
         ROW_CELLS},
        {"roc.csv", "model,class,repeat,fold,score,fpr,tpr", put_roc, evaluation->curve_count,
         CURVE_CELLS},
        {"pr.csv", "model,class,repeat,fold,score,recall,precision", put_pr,
         evaluation->curve_count, CURVE_CELLS},
        {"thresholds.csv",
         "model,threshold,accuracy,precision,recall,specificity,f1,net_benefit,cost,positive_if",
         put_threshold, evaluation->threshold_count, ROW_CELLS},
        {"calibration.csv", "model,class,bin,rows,predicted,observed", put_bin,
         evaluation->bin_count, ROW_CELLS},
        {"calibration_curve.csv", "model,predicted,observed,low,high", put_smooth_point,
         tabled_curve(evaluation).count, ROW_CELLS},
        {"loss.csv", "model,iteration,train_loss,test_loss,objective,gradient_norm", put_loss,
         of->model->loss_curve_length, ROW_CELLS},
        {"fits.csv",
         "model,repeat,fold,rows,minimizer,iterations,converged,objective,l2,l1,threshold,"
         "positive_if",
         put_fit, folds + 1, ROW_CELLS},
        {"tuning.csv", "model,repeat,fold,l2,l1,metric,value", put_tuning, folds + 1,
         ROW_CELLS * of->model->trainings[folds].tuning_count},
        {"coefficients.csv",
         "model,class,term,estimate,std_error,statistic,p_value,low,high,odds_ratio,odds_low,"
         "odds_high",
         put_coefficient, inference->coefficient_count, ROW_CELLS},
        {"terms.csv", "model,column,df,statistic,p_value", put_term_test,
         inference->term_test_count, ROW_CELLS},
        {"diagnostics.csv", "model,test,statistic,p_value", put_diagnostic,
         inference->diagnostic_count, ROW_CELLS},
    };
    return index < RX_COUNT(tables) ? tables[index] : (table_part){0};
}

static model_view model_view_of(const rx_results *results, size_t model) {
    return (model_view){results, &results->dataset->outcome, &results->models[model],
                        &results->models[model].evaluation};
}

static rx_csv *table_at(rx_arena *arena, const rx_results *results, const char *folder,
                        const char *file, const char *columns) {
    return rx_csv_of_report(arena, rx_path_join(arena, folder, file),
                            rx_format(arena, "%s\r\n", columns), results->experiment->report.bom);
}

static rx_status write_by_model(rx_arena *scratch, const rx_results *results, const char *folder,
                                rx_error *error) {
    model_view first = model_view_of(results, 0);
    for (size_t index = 0; table_part_of(&first, index).file; index++) {
        rx_arena *arena = rx_arena_new(scratch);
        table_part table = table_part_of(&first, index);
        if (table.put == put_fit || table.put == put_tuning)
            table.columns = with_added_columns(arena, results, table.columns);
        rx_csv *csv = table_at(arena, results, folder, table.file, table.columns);
        for (size_t m = 0; m < results->model_count; m++) {
            model_view of = model_view_of(results, m);
            table_part part = table_part_of(&of, index);
            RX_TRY(rx_csv_write(csv, part.count, part.cells, part.put, &of, error));
        }
        RX_TRY(rx_csv_finish(csv, error));
        rx_arena_free(arena);
    }
    return RX_OK;
}

/* summary.csv or trivial.csv: a row for each model or rule, and a column for each metric. */
typedef struct {
    const rx_results *results;
    bool of_rules;
} metric_table;

static bool has_column(const metric_table *table, const rx_metric *metric) {
    if (!table->of_rules)
        return rx_metric_applies(metric, &table->results->dataset->outcome);
    return metric->needs_costs || (metric->family == RX_FROM_COUNTS && !metric->needs_many_classes);
}

static void put_metrics(rx_text *out, const void *context, size_t row) {
    const metric_table *table = context;
    const rx_results *results = table->results;
    const rx_evaluation *evaluation =
        table->of_rules ? &results->trivial[row].evaluation : &results->models[row].evaluation;
    rx_csv_text(out,
                table->of_rules ? results->trivial[row].name : results->models[row].spec->name);
    const rx_metric *metric;
    for (size_t i = 0; (metric = rx_metric_at(i)); i++)
        if (has_column(table, metric))
            rx_csv_number(out, rx_measure_of(evaluation, metric->name)->value);
    rx_csv_end_row(out);
}

static const char *with_metric_columns(rx_arena *arena, const metric_table *table,
                                       const char *columns) {
    const rx_metric *metric;
    for (size_t i = 0; (metric = rx_metric_at(i)); i++)
        if (has_column(table, metric))
            columns = rx_format(arena, "%s,%s", columns, metric->name);
    return columns;
}

/* The paired tests, and after them the likelihood ratios. */
static void put_comparison(rx_text *out, const void *context, size_t item) {
    const rx_results *results = context;
    size_t paired = results->comparisons.count;
    if (item >= paired && results->likelihood_ratios[item - paired].why_not)
        return;
    const rx_comparison *pair = item < paired ? &results->comparisons.items[item]
                                              : &results->likelihood_ratios[item - paired].test;
    rx_csv_text(out, results->models[pair->a].spec->name);
    rx_csv_text(out, results->models[pair->b].spec->name);
    rx_csv_text(out, pair->metric ? pair->metric->name : "deviance");
    rx_csv_text(out, pair->test);
    double values[] = {pair->difference, pair->low,        pair->high,     pair->statistic,
                       pair->p_value,    pair->p_adjusted, pair->p_verdict};
    end_row(out, values, RX_COUNT(values));
}

static void put_verdict(rx_text *out, const void *context, size_t item) {
    (void)item;
    const rx_results *results = context;
    const rx_verdict *verdict = &results->verdict;
    const char *first = verdict->best == RX_NONE ? "" : results->models[verdict->best].spec->name;
    rx_text text = rx_text_new(out->arena);
    rx_text_put(&text, verdict->headline);
    for (size_t i = 0; i < verdict->sentence_count; i++)
        rx_text_printf(&text, " %s", verdict->sentences[i]);
    rx_csv_text(out, results->experiment->report.rank_by->name);
    rx_csv_text(out, first);
    rx_csv_text(out, verdict->decided ? first : "");
    rx_csv_text(out, text.chars);
    rx_csv_end_row(out);
}

rx_status rx_tables_write(rx_arena *scratch, const rx_results *results, const char *folder,
                          rx_error *error) {
    metric_table models = {results, false}, rules = {results, true};
    const struct {
        const char *file, *columns;
        rx_csv_item put;
        const void *context;
        size_t rows;
    } tables[] = {
        {"summary.csv", with_metric_columns(scratch, &models, "model"), put_metrics, &models,
         results->model_count},
        {"verdict.csv", "rank_by,first,best,text", put_verdict, results, 1},
        {"comparisons.csv",
         "model_a,model_b,metric,test,difference,low,high,statistic,p_value,p_adjusted,p_verdict",
         put_comparison, results, results->comparisons.count + results->likelihood_ratio_count},
        {"trivial.csv", with_metric_columns(scratch, &rules, "rule"), put_metrics, &rules,
         results->trivial ? RX_TRIVIAL_RULES : 0},
    };
    for (size_t i = 0; i < RX_COUNT(tables); i++) {
        rx_csv *csv = table_at(scratch, results, folder, tables[i].file, tables[i].columns);
        RX_TRY(
            rx_csv_write(csv, tables[i].rows, ROW_CELLS, tables[i].put, tables[i].context, error));
        RX_TRY(rx_csv_finish(csv, error));
    }
    return write_by_model(scratch, results, folder, error);
}
