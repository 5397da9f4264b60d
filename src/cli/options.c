/* The tables of commands and options, and the parser and --help that read them. */
#include "cli/options.h"

#include "base/number.h"
#include "base/text.h"
#include "cli/commands.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WRONG_CALL(error, ...) RX_INVALID_AT(error, ((rx_place){.file = "runexp"}), __VA_ARGS__)

enum { MOST_THREADS = 1024, MOST_SHARDS = 1000000, MOST_REASONS = 1000 };

/* One bit for each command, in the order of `commands`. */
enum { RUN = 1, INIT = 2, PREDICT = 4, SCHEMA = 8, ANY = 15 };

static const struct {
    const char *name, *usage, *summary;
    size_t least, most; /* arguments */
    rx_command command;
} commands[] = {
    {"", "[OPTION...] EXPERIMENT.yaml...", "Run each experiment; its report goes to reports/NAME/.",
     1, SIZE_MAX, rx_command_run},
    {"init", "init DATA --target COLUMN", "Print an experiment that suits the data.", 1, 1,
     rx_command_init},
    {"predict", "predict MODEL.yaml DATA [-o FILE]",
     "Print a saved model's predictions as CSV; - as DATA is standard input.", 2, 2,
     rx_command_predict},
    {"schema", "schema", "Print the JSON Schema of experiment files.", 0, 0, rx_command_schema},
};

typedef enum {
    OUTPUT,
    THREADS,
    SET,
    CHECK,
    RESUME,
    SHARD,
    TARGET,
    THRESHOLD,
    TOP,
    ID,
    EXPLAIN,
    QUIET,
    HELP,
    VERSION
} option_id;

static const struct {
    const char *name, *value, *summary;
    unsigned commands;
    char letter;
} options[] = {
    [OUTPUT] = {"output", "PATH", "the report's folder (several: PATH/NAME); predict's file",
                RUN | PREDICT, 'o'},
    [THREADS] = {"threads", "N", "default: OMP_NUM_THREADS, else the CPUs at hand",
                 RUN | INIT | PREDICT, 'j'},
    [SET] = {"set", "KEY=VALUE", "override a dotted key, as in validation.folds=10",
             RUN | INIT | PREDICT, 0},
    [CHECK] = {"check", NULL, "print the plan and each column's role; fit nothing", RUN, 0},
    [RESUME] = {"resume", NULL, "reuse the tasks of an interrupted or sharded run", RUN, 0},
    [SHARD] = {"shard", "I/N", "do share I of N of the tasks; write no report", RUN, 0},
    [TARGET] = {"target", "COLUMN", "for init: the column to predict", INIT, 0},
    [THRESHOLD] = {"threshold", "T", "for predict: in place of the model's threshold", PREDICT, 0},
    [TOP] = {"top", "N", "for predict: only the N, or N%, highest scores", PREDICT, 0},
    [ID] = {"id", "COLUMN", "for predict: copy this column too; may be repeated", PREDICT, 0},
    [EXPLAIN] = {"explain", "K", "for predict: the K columns that move each score most", PREDICT,
                 0},
    [QUIET] = {"quiet", NULL, "print no table, progress or warnings", ANY, 'q'},
    [HELP] = {"help", NULL, "print this help", ANY, 'h'},
    [VERSION] = {"version", NULL, "print the version, the libraries and the kernel", ANY, 0},
};

static rx_status print_help(rx_arena *arena, const rx_call *call, rx_error *error) {
    (void)call, (void)error;
    puts("Train, validate and compare classifiers, as a short YAML file describes.\n\nUsage:");
    for (size_t i = 0; i < RX_COUNT(commands); i++)
        printf("  runexp %s\n      %s\n", commands[i].usage, commands[i].summary);
    puts("\nOptions:");
    for (size_t i = 0; i < RX_COUNT(options); i++)
        printf("  %3s --%-15s %s\n",
               options[i].letter ? rx_format(arena, "-%c,", options[i].letter) : "",
               rx_format(arena, "%s %s", options[i].name, options[i].value ? options[i].value : ""),
               options[i].summary);
    puts("\nData: CSV, TSV, Excel, Stata, SPSS, SAS, ARFF or libsvm, plain or gzip.\n"
         "Exit status: 0 done; 2 the call, experiment or data is wrong; 1 anything else.\n"
         "To start:    runexp init data.csv --target COLUMN > first.yaml && runexp first.yaml");
    return RX_OK;
}

/* Reads a whole number from 1 to `most` that ends at `end`; gives what follows, or NULL. */
static const char *parse_count(const char *text, char end, size_t most, size_t *count) {
    size_t digits = strspn(text, "0123456789");
    *count = strtoul(text, NULL, 10);
    return digits && text[digits] == end && *count >= 1 && *count <= most ? text + digits + 1
                                                                          : NULL;
}

static rx_status parse_shard(const char *text, rx_call *call, rx_error *error) {
    const char *rest = parse_count(text, '/', MOST_SHARDS, &call->shard);
    if (!rest || !parse_count(rest, '\0', MOST_SHARDS, &call->shards) || call->shard > call->shards)
        return WRONG_CALL(
            error, "--shard cannot be \"%s\"; write I/N with I from 1 to N, as in 2/4", text);
    return RX_OK;
}

static rx_status parse_top(const char *text, rx_predict_options *predict, rx_error *error) {
    size_t last = strlen(text) - 1;
    predict->top = 0;
    predict->top_percent = 0;
    if (text[last] == '%' ? rx_parse_number(text, last, '.', &predict->top_percent) &&
                                predict->top_percent > 0 && predict->top_percent <= 100
                          : parse_count(text, '\0', SIZE_MAX, &predict->top) != NULL)
        return RX_OK;
    return WRONG_CALL(error,
                      "--top cannot be \"%s\"; give a whole number of rows from 1, as in 500, or a "
                      "share above 0%% and up to 100%%, as in 2.5%%",
                      text);
}

static rx_status take_option(rx_arena *arena, option_id id, const char *value, rx_call *call,
                             rx_error *error) {
    if (options[id].value && !value[0])
        return WRONG_CALL(error, "--%s is empty; give it a %s", options[id].name,
                          options[id].value);
    switch (id) {
    case OUTPUT:
        call->output = value;
        break;
    case THREADS:
        if (!parse_count(value, '\0', MOST_THREADS, &call->threads))
            return WRONG_CALL(error, "--threads cannot be \"%s\"; give a whole number from 1 to %d",
                              value, MOST_THREADS);
        break;
    case SET:
        *RX_PUSH(arena, call->overrides, call->override_count) = value;
        break;
    case CHECK:
        call->check = true;
        break;
    case RESUME:
        call->resume = true;
        break;
    case SHARD:
        return parse_shard(value, call, error);
    case TARGET:
        call->target = value;
        break;
    case THRESHOLD:
        call->predict.has_threshold = true;
        if (!rx_parse_number(value, strlen(value), '.', &call->predict.threshold) ||
            !isfinite(call->predict.threshold))
            return WRONG_CALL(error, "--threshold cannot be \"%s\"; give a number, as in 0.3",
                              value);
        break;
    case TOP:
        return parse_top(value, &call->predict, error);
    case ID:
        *RX_PUSH(arena, call->predict.ids, call->predict.id_count) = value;
        break;
    case EXPLAIN:
        if (!parse_count(value, '\0', MOST_REASONS, &call->predict.reasons))
            return WRONG_CALL(error,
                              "--explain cannot be \"%s\"; give a number of reasons from 1 to %d",
                              value, MOST_REASONS);
        break;
    case QUIET:
        call->quiet = true;
        break;
    case HELP:
        call->command = print_help;
        break;
    case VERSION:
        call->command = rx_command_version;
        break;
    }
    return RX_OK;
}

/* What getopt_long() returns for an option. */
static int code_of(size_t id) {
    return options[id].letter ? options[id].letter : 256 + (int)id;
}

static size_t id_of(int code) {
    for (size_t id = 0; id < RX_COUNT(options); id++)
        if (code_of(id) == code)
            return id;
    return RX_NONE;
}

static rx_status refuse_option(rx_arena *arena, const char *word, rx_error *error) {
    size_t id = id_of(optopt);
    if (id != RX_NONE && options[id].value)
        return WRONG_CALL(error, "--%s needs a value; write --%s %s", options[id].name,
                          options[id].name, options[id].value);
    if (id != RX_NONE)
        return WRONG_CALL(error, "--%s takes no value; remove it", options[id].name);
    if (optopt)
        return WRONG_CALL(error, "unknown option -%c; see runexp --help", optopt);
    const char *names[RX_COUNT(options)];
    for (size_t i = 0; i < RX_COUNT(options); i++)
        names[i] = options[i].name;
    const char *near =
        rx_suggest(rx_strndup(arena, word + 2, strcspn(word + 2, "=")), names, RX_COUNT(names));
    return WRONG_CALL(error, "unknown option %s; %s", word,
                      near ? rx_format(arena, "did you mean --%s?", near) : "see runexp --help");
}

/* Takes the options, wherever they stand, and notes each in `given` as a bit. */
static rx_status take_options(rx_arena *arena, int argc, char **argv, rx_call *call,
                              unsigned *given, rx_error *error) {
    /* Scripts may shorten --threads to these, although --threshold starts with them too. */
    static const char *const for_threads[] = {"th", "thr", "thre"};
    struct option long_options[RX_COUNT(options) + RX_COUNT(for_threads) + 1] = {0};
    for (size_t i = 0; i < RX_COUNT(for_threads); i++)
        long_options[RX_COUNT(options) + i] =
            (struct option){for_threads[i], required_argument, NULL, code_of(THREADS)};
    rx_text letters = rx_text_new(arena);
    rx_text_put(&letters, "-:"); /* arguments come in order, and getopt prints nothing */
    for (size_t i = 0; i < RX_COUNT(options); i++) {
        long_options[i] = (struct option){
            options[i].name, options[i].value ? required_argument : no_argument, NULL, code_of(i)};
        if (options[i].letter)
            rx_text_printf(&letters, "%c%s", options[i].letter, options[i].value ? ":" : "");
    }
    call->arguments = RX_NEW(arena, char *, (size_t)argc);
    for (;;) {
        /* musl's getopt would end the options at a lone `-`, the name of standard input. */
        while (optind < argc && strcmp(argv[optind], "-") == 0)
            call->arguments[call->argument_count++] = argv[optind++];
        int code = getopt_long(argc, argv, letters.chars, long_options, NULL);
        if (code == -1)
            break;
        size_t id = id_of(code);
        if (code == 1) {
            call->arguments[call->argument_count++] = optarg;
        } else if (id == RX_NONE) {
            return refuse_option(arena, argv[optind - 1], error);
        } else {
            RX_TRY(take_option(arena, (option_id)id, optarg, call, error));
            *given |= 1U << id;
        }
    }
    while (optind < argc)
        call->arguments[call->argument_count++] = argv[optind++];
    return RX_OK;
}

rx_status rx_call_parse(rx_arena *arena, int argc, char **argv, rx_call *call, rx_error *error) {
    *call = (rx_call){0};
    unsigned given = 0;
    RX_TRY(take_options(arena, argc, argv, call, &given, error));
    if (call->command)
        return RX_OK;
    size_t chosen = 0;
    for (size_t i = 1; i < RX_COUNT(commands) && call->argument_count > 0; i++)
        if (strcmp(call->arguments[0], commands[i].name) == 0)
            chosen = i;
    call->command = commands[chosen].command;
    call->arguments += chosen > 0;
    call->argument_count -= chosen > 0;
    for (size_t id = 0; id < RX_COUNT(options); id++)
        if ((given >> id & 1) && !(options[id].commands >> chosen & 1))
            return WRONG_CALL(error, "--%s does not apply to %s; see runexp --help",
                              options[id].name, chosen ? commands[chosen].name : "a run");
    if (call->argument_count < commands[chosen].least ||
        call->argument_count > commands[chosen].most)
        return WRONG_CALL(error, "too %s arguments; usage: runexp %s (see runexp --help)",
                          call->argument_count < commands[chosen].least ? "few" : "many",
                          commands[chosen].usage);
    return RX_OK;
}
