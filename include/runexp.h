/* runexp: run an experiment, predict with a saved model, compute metrics from arrays.
 * Link with `pkg-config --cflags --libs runexp`. No function prints or exits. */
#ifndef RUNEXP_H
#define RUNEXP_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The values are also the program's exit codes. */
typedef enum {
    RX_OK = 0,
    RX_FAILED = 1, /* memory, the disk, or anything else that is not the caller's fault */
    RX_INVALID = 2 /* the call, the experiment or the data is wrong */
} rx_status;

typedef struct {
    char message[1024]; /* UTF-8; set whenever a function returns something other than RX_OK */
} rx_error;

typedef struct rx_model rx_model;

const char *rx_version(void);

/* Runs an experiment file and writes its report to `folder` (NULL: reports/NAME). */
rx_status rx_run(const char *experiment_path, const char *folder, rx_error *error);

/* Opens one of a report's models/NAME.yaml. */
rx_status rx_model_load(const char *path, rx_model **model, rx_error *error);
void rx_model_free(rx_model *model);

/* 0 for a regression. */
size_t rx_model_class_count(const rx_model *model);
const char *rx_model_class(const rx_model *model, size_t index);

/* Predicts one row, given as `count` column names and the cells' text (NULL or "" for a gap).
 * Each output may be NULL. `predicted` is a class's index; `score` is the raw score, or a
 * regression's prediction; `probabilities` gets one value per class, NaN if the model has none.
 * A row whose score is not a number gets no answer, but RX_INVALID. */
rx_status rx_model_predict(const rx_model *model, size_t count, const char *const *columns,
                           const char *const *cells, size_t *predicted, double *score,
                           double *probabilities, rx_error *error);

/* One two-class metric by its name in summary.csv; NaN where it is undefined. A row is truly
 * positive where `truth` is not 0, and predicted so where its score is above `threshold`.
 * Scores all within [0, 1] are probabilities. */
rx_status rx_compute_metric(const char *name, size_t rows, const int *truth, const double *scores,
                            double threshold, double *value, rx_error *error);

#ifdef __cplusplus
}
#endif

#endif
