/* The keys of an experiment, section by section, with their types, ranges and defaults. */
#include "config/defaults.h"
#include "config/figure_names.h"
#include "config/values.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>

#define AT(member) offsetof(rx_experiment, member)
#define IN_MODEL(member) offsetof(rx_model_spec, member)
#define MOST_ROWS 2147483647.0

/* ---- The words that keys take, in the order of their enums ---- */

static const char *const missing_words[] = {"impute", "drop", "error", "indicator", NULL};
static const char *const weight_kind_words[] = {"", "frequency", "sampling", NULL};
static const char *const intervals_words[] = {"small_sample", "classic", NULL};
static const char *const analysis_words[] = {
    "importance", "effects", "learning_curve", "table_one", "odds_ratios", "optimism", NULL};
static const char *const vocabulary_words[] = {"standard", "clinical", NULL};
static const char *const sign_words[] = {"down", "", "up", NULL};
static const char *const task_words[] = {"", "classification", "regression", NULL};
static const char *const shape_words[] = {"",     "blobs",    "moons",   "rings",
                                          "line", "parabola", "sigmoid", NULL};
static const char *const method_words[] = {"kfold", "holdout", "time", "column",
                                           "file",  "none",    NULL};
static const char *const resample_words[] = {"none", "over", "under", "smote", NULL};
static const char *const calibrate_words[] = {"none", "platt", "isotonic", NULL};
static const char *const score_kind_words[] = {"", "probability", "score", NULL};
static const char *const direction_words[] = {"higher", "lower", NULL};
static const char *const threshold_words[] = {"", "", "f1", "youden", "mcc",
                                              "", "", "",   "cost",   NULL};
static const char *const format_words[] = {"svg", "png", "pdf", NULL};
static const char *const style_words[] = {"screen", "paper", "slides", NULL};

static const char *type_word(size_t index) {
    return rx_model_type_at(index) ? rx_model_type_at(index)->name : NULL;
}

static const char *minimizer_word(size_t index) {
    if (index == 0)
        return "auto";
    return rx_minimizer_at(index - 1) ? rx_minimizer_name(rx_minimizer_at(index - 1)) : NULL;
}

static const char *metric_word(size_t index) {
    const char *name = rx_metric_name_at(index);
    return name && rx_metric_find(name)->direction == RX_NO_DIRECTION ? "" : name;
}

/* ---- The traits of the variants ---- */

enum {
    BLOBS = 1 << RX_SHAPE_BLOBS,
    CLASS_SHAPES = BLOBS | 1 << RX_SHAPE_MOONS | 1 << RX_SHAPE_RINGS
};

enum {
    KFOLD = 1 << RX_VALIDATE_KFOLD,
    HOLDOUT = 1 << RX_VALIDATE_HOLDOUT,
    BY_TIME = 1 << RX_VALIDATE_TIME,
    BY_COLUMN = 1 << RX_VALIDATE_COLUMN,
    BY_FILE = 1 << RX_VALIDATE_FILE,
    UNSPLIT = 1 << RX_VALIDATE_NONE
};

static bool type_takes(size_t index, const rx_key *key) {
    const rx_model_type *type = rx_model_type_at(index);
    if (key->only == RX_LISTS_HYPERPARAMETER)
        return rx_hyperparameter_index(type, key->name) != RX_NONE;
    if (key->only == RX_HAS_INNER_FOLDS) /* a blend uses those of its members */
        return !rx_model_can(type, RX_TAKES_MEMBERS);
    bool learns_classes =
        rx_model_can(type, RX_FOR_TWO_CLASSES) && rx_model_can(type, RX_TAKES_FEATURES);
    if (key->only == RX_RESAMPLES)
        return learns_classes && rx_model_can(type, RX_TAKES_DESIGN);
    return key->only & (type->abilities | (learns_classes ? RX_LEARNS_CLASSES : 0));
}

/* ---- The keys. Each row: name, summary, type and field, then what else holds for it. ---- */

/* clang-format off */
static const rx_key synthetic_keys[] = {
    {"shape", "The kind of data to generate",
     &rx_word_type, AT(data.synthetic.shape), .fallback = "blobs", .words = shape_words},
    {"rows", "How many rows to generate",
     &rx_count_type, AT(data.synthetic.rows), .fallback = "1000", .least = 2, .most = MOST_ROWS},
    {"features", "How many columns x1, x2, ... to generate",
     &rx_count_type, AT(data.synthetic.features), .derive = rx_default_synthetic_features,
     .least = 1, .most = 1e7},
    {"classes", "How many classes to generate",
     &rx_count_type, AT(data.synthetic.classes), .fallback = "2", .only = CLASS_SHAPES,
     .least = 2, .most = RX_MAX_CLASSES},
    {"positive_share", "The share of rows in the positive class",
     &rx_number_type, AT(data.synthetic.positive_share), .only = CLASS_SHAPES,
     .most = 1, .open = true},
    {"distance", "How far apart the centres of blobs lie",
     &rx_number_type, AT(data.synthetic.distance), .fallback = "2", .only = BLOBS, .most = 1e100},
    {"noise", "The standard deviation of the added noise",
     &rx_number_type, AT(data.synthetic.noise), .derive = rx_default_noise,
     .only = ~(unsigned)BLOBS, .most = 1e100},
    {0}};
static const rx_section synthetic_section = {"under `data.synthetic`", synthetic_keys,
                                             .chooser = "shape"};

static const rx_key data_keys[] = {
    {"path", "A CSV, TSV, Excel, Stata, SPSS, SAS, ARFF or libsvm file, plain or gzip",
     &rx_path_type, AT(data.path), .required = true, .only = RX_FROM_FILE},
    {"synthetic", "Generated data, in place of a file",
     &rx_section_type, .section = &synthetic_section},
    {"format", "The file's format, where its name does not tell",
     &rx_word_type, AT(data.read.format), .word = rx_data_format_word, .only = RX_FROM_FILE},
    {"target", "The column to predict",
     &rx_name_type, AT(data.target), .only = RX_FROM_FILE},
    {"positive", "The class of interest; several labels are merged into one class",
     &rx_names_type, AT(data.positive), .derive = rx_default_positive, .least = 1},
    {"features", "The columns to learn from",
     &rx_names_type, AT(data.features), .least = 1},
    {"ignore", "Columns to leave out",
     &rx_names_type, .offset = AT(data.ignore)},
    {"id", "Columns to copy beside each prediction",
     &rx_names_type, .offset = AT(data.id)},
    {"categorical", "Columns whose numbers are codes",
     &rx_names_type, AT(data.categorical), .only = RX_FROM_FILE},
    {"text", "Columns of free text",
     &rx_names_type, AT(data.text), .only = RX_FROM_FILE},
    {"reference", "The reference level, by column",
     &rx_name_by_name_type, .offset = AT(data.reference)},
    {"weight", "The column of row weights",
     &rx_name_type, AT(data.weight), .only = RX_FROM_FILE},
    {"weight_kind", "Whether a weight counts copies of its row, or comes from a survey",
     &rx_word_type, AT(data.weight_kind), .words = weight_kind_words, .only = RX_FROM_FILE},
    {"missing", "What to do about missing values",
     &rx_word_type, AT(data.read.missing), .fallback = "impute", .words = missing_words,
     .only = RX_FROM_FILE},
    {"missing_values", "More codes for a missing value, for all columns or by column",
     &rx_missing_codes_type, AT(data.read.missing_values), .only = RX_FROM_FILE},
    {"not_missing", "Built-in codes for a missing value that are labels, for all columns or by column",
     &rx_missing_codes_type, AT(data.read.not_missing), .only = RX_FROM_FILE},
    {"keep_rows", "Whether to keep rows that look like totals, repeated headers or question texts",
     &rx_flag_type, AT(data.read.keep_rows), .fallback = "false", .only = RX_FROM_FILE},
    {"sheet", "The sheet of a workbook, by its name or its number from 1",
     &rx_name_type, AT(data.read.sheet), .only = RX_FROM_FILE},
    {"exact_labels", "Whether labels that differ only in spelling, such as 1.1 and 1.10, stay apart",
     &rx_choice_type, AT(data.read.exact_labels), .only = RX_FROM_FILE},
    {"header", "Whether a row names the columns",
     &rx_choice_type, AT(data.read.header), .derive = rx_default_header, .only = RX_FROM_CSV},
    {"columns", "The names of the columns, in a file without a header",
     &rx_names_type, AT(data.read.columns), .least = 1, .only = RX_FROM_CSV},
    {"separator", "The character between cells",
     &rx_separator_type, AT(data.read.separator), .only = RX_FROM_CSV},
    {"decimal", "The decimal mark",
     &rx_decimal_type, AT(data.read.decimal), .only = RX_FROM_CSV},
    {"skip", "How many lines to pass over at the top",
     &rx_count_type, AT(data.read.skip), .most = MOST_ROWS, .only = RX_FROM_FILE},
    {"quote", "The character around quoted cells",
     &rx_quote_type, AT(data.read), .derive = rx_default_quote, .only = RX_FROM_CSV},
    {"encoding", "The file's encoding, by any name that iconv knows",
     &rx_name_type, AT(data.read.encoding), .derive = rx_default_encoding, .only = RX_FROM_FILE},
    {"ignore_case", "Whether Yes and yes are one label",
     &rx_choice_type, AT(data.read.ignore_case), .only = RX_FROM_FILE},
    {0}};
const rx_section rx_data_section = {"under `data`", data_keys, .alternative = "synthetic"};

static const rx_key validation_keys[] = {
    {"method", "How rows are held out",
     &rx_word_type, AT(validation.method), .derive = rx_default_method, .words = method_words},
    {"folds", "How many folds to hold out in turn",
     &rx_count_type, AT(validation.folds), .fallback = "5", .only = KFOLD | BY_TIME,
     .least = 1, .most = MOST_ROWS},
    {"test_share", "The share of rows to hold out",
     &rx_number_type, AT(validation.test_share), .fallback = "0.25", .only = HOLDOUT,
     .most = 1, .open = true},
    {"repeats", "How often to split the rows anew",
     &rx_count_type, AT(validation.repeats), .fallback = "1", .only = KFOLD | HOLDOUT,
     .least = 1, .most = 1e5},
    {"group", "A column whose groups of rows stay together",
     &rx_name_type, AT(data.group), .only = KFOLD | HOLDOUT | BY_COLUMN | UNSPLIT},
    {"column", "The columns that give each row's time, or the one that gives its fold",
     &rx_names_type, AT(data.time), .only = BY_TIME | BY_COLUMN, .least = 1},
    {"time_format", "How times are written, as for strptime",
     &rx_name_type, AT(data.time_format), .only = BY_TIME},
    {"path", "The file of held-out rows",
     &rx_path_type, AT(data.test_path), .required = true, .only = BY_FILE},
    {0}};
static const rx_section validation_section = {"under `validation`", validation_keys,
                                              .chooser = "method"};

static const rx_key tune_keys[] = {
    {"metric", "What listed values are chosen by",
     &rx_metric_type, IN_MODEL(tune_metric), .derive = rx_default_tune_metric, .word = metric_word},
    {"folds", "Inner folds, for tuning, early stopping, calibration and thresholds",
     &rx_count_type, IN_MODEL(tune_folds), .fallback = "5", .least = 2, .most = MOST_ROWS},
    {0}};
static const rx_section tune_section = {"under a model's `tune`", tune_keys, .of_model = true};

static const rx_key threshold_keys[] = {
    {"recall", "The recall to reach",
     &rx_number_type, IN_MODEL(threshold.value), .most = 1},
    {"precision", "The precision to reach",
     &rx_number_type, IN_MODEL(threshold.value), .most = 1},
    {"sensitivity", "Another name for recall",
     &rx_number_type, IN_MODEL(threshold.value), .most = 1},
    {"ppv", "Another name for precision",
     &rx_number_type, IN_MODEL(threshold.value), .most = 1},
    {"specificity", "The specificity to reach",
     &rx_number_type, IN_MODEL(threshold.value), .most = 1},
    {"top", "The largest share of the rows to flag",
     &rx_number_type, IN_MODEL(threshold.value), .most = 1},
    {"cost_fp", "What a false positive costs",
     &rx_number_type, IN_MODEL(threshold.cost_fp), .most = INFINITY, .open = true},
    {"cost_fn", "What a false negative costs",
     &rx_number_type, IN_MODEL(threshold.cost_fn), .most = INFINITY, .open = true},
    {0}};
static const rx_section threshold_section = {"under a model's `threshold`", threshold_keys,
                                             .of_model = true};

static const rx_key model_keys[] = {
    {"name", "The model's name in the report",
     &rx_text_type, .offset = IN_MODEL(name)},
    {"type", "The kind of model",
     &rx_model_kind_type, IN_MODEL(type), .required = true, .word = type_word},
    {"path", "The file of a saved model",
     &rx_path_type, IN_MODEL(path), .required = true, .only = RX_TAKES_FILE},
    {"of", "The models that a blend weighs",
     &rx_names_type, IN_MODEL(of), .required = true, .only = RX_TAKES_MEMBERS, .least = 1},
    {"column", "The column of another system's scores",
     &rx_name_type, IN_MODEL(column), .only = RX_TAKES_COLUMNS},
    {"columns", "The column of probabilities, by class",
     &rx_name_by_name_type, IN_MODEL(columns), .only = RX_TAKES_COLUMNS},
    {"kind", "Whether the column holds probabilities, or scores on any scale",
     &rx_word_type, IN_MODEL(score_kind), .words = score_kind_words, .only = RX_TAKES_COLUMNS},
    {"direction", "Which values of the column mean the positive class",
     &rx_word_type, IN_MODEL(options.direction), .fallback = "higher", .words = direction_words,
     .only = RX_TAKES_COLUMNS},
    {"features", "The columns that this model learns from",
     &rx_names_type, IN_MODEL(features.columns), .only = RX_TAKES_FEATURES, .least = 1},
    {"", "Stands for the hyperparameters, which the model types list",
     &rx_grid_type, .only = RX_LISTS_HYPERPARAMETER},
    {"tune", "The inner cross-validation",
     &rx_section_type, .only = RX_HAS_INNER_FOLDS, .section = &tune_section},
    {"firth", "Firth's penalty, for finite estimates under separation",
     &rx_flag_type, IN_MODEL(options.solver.firth), .fallback = "false",
     .only = RX_TAKES_FIRTH},
    {"scale", "Whether numeric columns get mean 0 and standard deviation 1",
     &rx_flag_type, IN_MODEL(features.scale), .fallback = "true", .only = RX_TAKES_DESIGN},
    {"degree", "The highest power, for all numeric columns or by column",
     &rx_counts_type, IN_MODEL(features.degree), .fallback = "1", .only = RX_TAKES_BASIS,
     .least = 1, .most = 100},
    {"interactions", "Whether to add the products of all pairs of numeric columns",
     &rx_flag_type, IN_MODEL(features.interactions), .fallback = "false", .only = RX_TAKES_BASIS},
    {"knots", "The knots of cubic splines, for all numeric columns or by column",
     &rx_counts_type, IN_MODEL(features.knots), .fallback = "none", .only = RX_TAKES_BASIS,
     .most = 1000},
    {"rcs", "The knots of restricted cubic splines, for all numeric columns or by column",
     &rx_counts_type, IN_MODEL(features.rcs), .fallback = "none", .only = RX_TAKES_BASIS,
     .least = 3, .most = 7},
    {"terms", "Single terms to add, such as a*b, a^2 or log(a)",
     &rx_names_type, IN_MODEL(features.terms), .only = RX_TAKES_BASIS},
    {"monotone", "Columns in which the prediction may only go up or only go down",
     &rx_signs_type, IN_MODEL(options.monotone), .words = sign_words, .only = RX_TAKES_MONOTONE},
    {"class_weight", "The weight of each class in the fit",
     &rx_class_weight_type, IN_MODEL(class_weight), .fallback = "none", .only = RX_LEARNS_CLASSES,
     .most = INFINITY, .open = true},
    {"resample", "How to even out the classes of the training rows",
     &rx_word_type, IN_MODEL(resample), .fallback = "none", .words = resample_words,
     .only = RX_RESAMPLES},
    {"threshold", "The score beyond which a row is positive, or the rule that chooses it",
     &rx_threshold_type, IN_MODEL(threshold), .words = threshold_words, .only = RX_FOR_TWO_CLASSES,
     .least = -INFINITY, .most = INFINITY, .section = &threshold_section},
    {"calibrate", "How to turn scores into calibrated probabilities",
     &rx_word_type, IN_MODEL(calibrate), .fallback = "none", .words = calibrate_words,
     .only = RX_FOR_TWO_CLASSES | RX_FOR_MANY_CLASSES},
    {"minimizer", "The algorithm that finds the optimum",
     &rx_minimizer_type, IN_MODEL(options.solver.minimizer), .fallback = "auto",
     .word = minimizer_word, .only = RX_TAKES_MINIMIZER},
    {"tolerance", "The bound on the gradient of the mean objective",
     &rx_number_type, IN_MODEL(options.solver.tolerance), .only = RX_TAKES_DESIGN,
     .most = INFINITY, .open = true},
    {"max_iterations", "The most iterations of one fit",
     &rx_count_type, IN_MODEL(options.solver.max_iterations), .only = RX_TAKES_DESIGN,
     .least = 1, .most = MOST_ROWS},
    {0}};
const rx_section rx_model_section = {"in a model", model_keys, .of_model = true,
                                     .chooser = "type", .takes = type_takes};

static const rx_key cost_keys[] = {
    {"fp", "What a false positive costs: a number or a column",
     &rx_cost_type, AT(data.costs.fp), .required = true, .least = -1e100, .most = 1e100},
    {"fn", "What a false negative costs: a number or a column",
     &rx_cost_type, AT(data.costs.fn), .required = true, .least = -1e100, .most = 1e100},
    {"tp", "What a true positive costs: a number or a column",
     &rx_cost_type, AT(data.costs.tp), .fallback = "0", .least = -1e100, .most = 1e100},
    {"tn", "What a true negative costs: a number or a column",
     &rx_cost_type, AT(data.costs.tn), .fallback = "0", .least = -1e100, .most = 1e100},
    {0}};
static const rx_section cost_section = {"under `report.costs`", .keys = cost_keys};

static const rx_key report_keys[] = {
    {"figures", "The formats in which figures are drawn",
     &rx_word_set_type, AT(report.figures), .fallback = "svg", .words = format_words},
    {"style", "What the figures are laid out for",
     &rx_word_type, AT(report.style), .fallback = "screen", .words = style_words},
    {"show", "The figures that the page shows, in order",
     &rx_figure_list_type, AT(report.show), .word = rx_figure_word},
    {"bom", "Whether CSV files start with the mark by which Excel knows UTF-8",
     &rx_flag_type, AT(report.bom), .fallback = "false"},
    {"predictions", "Whether to write predictions.csv",
     &rx_flag_type, AT(report.predictions), .fallback = "true"},
    {"confidence", "The level of intervals",
     &rx_number_type, AT(report.confidence), .fallback = "0.95", .most = 1, .open = true},
    {"intervals", "The methods of the intervals and tests",
     &rx_word_type, AT(report.intervals), .fallback = "small_sample", .words = intervals_words},
    {"analyses", "Further analyses to run",
     &rx_word_set_type, AT(report.analyses), .words = analysis_words},
    {"by", "Columns whose levels are measured one by one",
     &rx_names_type, .offset = AT(data.by)},
    {"beta", "The weight of recall in f_beta",
     &rx_number_type, AT(report.beta), .fallback = "2", .most = 1e6, .open = true},
    {"costs", "What each right and wrong answer costs",
     &rx_costs_type, AT(data.costs), .section = &cost_section},
    {"rank_by", "The metric by which the verdict ranks the models",
     &rx_metric_type, AT(report.rank_by), .derive = rx_default_rank_by, .word = metric_word},
    {"against", "The model that each of the others is compared with",
     &rx_text_type, .offset = AT(report.against)},
    {"units", "The step that an odds ratio is given for, by column",
     &rx_number_by_name_type, AT(report.units), .most = INFINITY, .open = true},
    {"resamples", "How many bootstrap resamples estimate the optimism",
     &rx_count_type, AT(report.resamples), .fallback = "200", .least = 1, .most = 1e5},
    {"words", "Whose names for the metrics the page, the figures and the terminal use",
     &rx_word_type, AT(report.words), .fallback = "standard", .words = vocabulary_words},
    {0}};
static const rx_section report_section = {"under `report`", .keys = report_keys};

/* The models come before `validation`, whose default depends on them. */
static const rx_key top_keys[] = {
    {"name", "The name of the report's folder",
     &rx_text_type, AT(name), .derive = rx_default_name},
    {"title", "The heading of the report",
     &rx_text_type, AT(title), .derive = rx_default_title},
    {"description", "The author's own paragraphs, which the page shows under its heading",
     &rx_text_type, .offset = AT(description)},
    {"seed", "What all random draws follow from",
     &rx_seed_type, AT(seed), .fallback = "1"},
    {"task", "Whether a numeric target is classes or a measurement",
     &rx_word_type, AT(task), .words = task_words},
    {"data", "The rows to learn from",
     &rx_section_type, .required = true, .section = &rx_data_section},
    {"models", "The models to compare",
     &rx_models_type, .required = true, .section = &rx_model_section},
    {"validation", "How rows are held out",
     &rx_section_type, .section = &validation_section},
    {"report", "What the report holds",
     &rx_section_type, .section = &report_section},
    {"sweep", "Lists of values by dotted key; each combination is run",
     .type = &rx_sweep_type},
    {0}};
const rx_section rx_top_section = {"at the top level", .keys = top_keys};
/* clang-format on */

/* ---- A model's keys with the hyperparameters filled in ---- */

enum { MOST_HYPERPARAMETER_NAMES = 32 };
static rx_key all_model_keys[RX_COUNT(model_keys) + MOST_HYPERPARAMETER_NAMES];

/* Where types share a name, the schema shows the first one's summary and default, and a range that
 * holds for all. Reading goes by the model's own type. */
static rx_key hyperparameter_key(rx_key key, const char *name) {
    const rx_model_type *type;
    key.least = INFINITY;
    key.most = -INFINITY;
    for (size_t i = 0; (type = rx_model_type_at(i)); i++) {
        size_t index = rx_hyperparameter_index(type, name);
        if (index == RX_NONE)
            continue;
        const rx_hyperparameter *parameter = type->hyperparameters[index];
        if (!key.fallback) {
            key.name = name;
            key.summary = parameter->summary;
            key.fallback = parameter->fallback;
        }
        key.least = fmin(key.least, parameter->least);
        key.most = fmax(key.most, parameter->most);
    }
    return key;
}

static void list_model_keys(void) {
    rx_key *next = all_model_keys;
    assert(!rx_hyperparameter_name_at(MOST_HYPERPARAMETER_NAMES));
    for (const rx_key *key = model_keys; key->name; key++)
        if (key->name[0])
            *next++ = *key;
        else
            for (size_t i = 0; rx_hyperparameter_name_at(i); i++)
                *next++ = hyperparameter_key(*key, rx_hyperparameter_name_at(i));
}

const rx_key *rx_keys_of(const rx_section *section) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (section != &rx_model_section)
        return section->keys;
    pthread_once(&once, list_model_keys);
    return all_model_keys;
}
