/* Labels, key entries and notes that several figures share. */
#ifndef RX_REPORT_FIGURES_PARTS_CAPTIONS_H
#define RX_REPORT_FIGURES_PARTS_CAPTIONS_H

#include "report/figures/kinds/kinds.h"

const char *rx_caption_model(const rx_plot *plot, const rx_results *results, size_t model);
const char *rx_caption_class(const rx_plot *plot, const rx_results *results, size_t class_index);
/* ", AUC 0.803 (0.771–0.834)", or "" where the model has no such value. */
const char *rx_caption_measure(const rx_plot *plot, const rx_model_result *model,
                               const char *metric, const char *label);

/* Adds the model to the key, in its style and with `detail` after its name. */
void rx_key_model(rx_plot *plot, const rx_results *results, size_t model, const char *detail);

/* Notes which rows were scored, and the positive class. */
void rx_note_validation(rx_plot *plot, const rx_results *results);
/* Notes that `what` ("Bars") are intervals, if the curves have any. */
void rx_note_intervals(rx_plot *plot, const char *what, double confidence, const rx_band *curves,
                       size_t count);
/* Notes the validation, and how the ROC or PR curves of folds or classes were averaged. */
void rx_note_averaging(rx_plot *plot, const rx_results *results, const rx_band *curves);
/* Notes that the figure shows the final fit, and whether the dots are a sample. */
void rx_note_final_fit(rx_plot *plot, const rx_results *results, const rx_dots *dots);

#endif
