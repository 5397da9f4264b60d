/* Labels, key entries and notes that several figures share. */
#ifndef RX_REPORT_FIGURES_PARTS_CAPTIONS_H
#define RX_REPORT_FIGURES_PARTS_CAPTIONS_H

#include "report/figures/kinds/kinds.h"

/* One of the program's own texts, or a metric's name, in the words that the experiment asks for. */
const char *rx_caption_text(const rx_plot *plot, const char *text);
const char *rx_caption_metric(const rx_plot *plot, const rx_metric *metric);
const char *rx_caption_model(const rx_plot *plot, const rx_results *results, size_t model);
const char *rx_caption_class(const rx_plot *plot, const rx_results *results, size_t class_index);
/* ", AUC 0.803 (0.771–0.834)", or "" where the model has no such value. */
const char *rx_caption_measure(const rx_plot *plot, const rx_model_result *model,
                               const char *metric, const char *label);

/* Gives the figure the title "WHAT: MODEL". */
void rx_title_model(rx_plot *plot, const rx_results *results, size_t model, const char *what);

/* Adds the model to the key, in its style and with `detail` after its name. */
void rx_key_model(rx_plot *plot, const rx_results *results, size_t model, const char *detail);
/* Adds the two rules that need no model, in the order of RX_FLAG_ALL and RX_FLAG_NONE. */
void rx_key_trivial_rules(rx_plot *plot);

/* Notes which rows were scored, and the positive class. */
void rx_note_validation(rx_plot *plot, const rx_results *results);
/* Notes that `what` ("Bars") are intervals, if the curves have any. */
void rx_note_intervals(rx_plot *plot, const char *what, const rx_band *curves, size_t count);
/* Notes the validation, and how the ROC or PR curves of folds or classes were averaged. */
void rx_note_averaging(rx_plot *plot, const rx_results *results, const rx_band *curves);
/* Notes that the figure shows the final fit, and whether the dots are a sample. */
void rx_note_final_fit(rx_plot *plot, const rx_results *results, const rx_dots *dots);

#endif
