/* Any bytes as a saved model: it is refused, or it predicts a row without a fault. */
#include "base/parallel.h"
#include "model/saved.h"

static rx_status load_and_predict(rx_arena *arena, void *context, rx_error *error) {
    const rx_text *input = context;
    rx_predictor *predictor;
    RX_TRY(rx_predictor_parse(arena, "model", input->chars, input->length, &predictor, error));
    rx_wanted_columns wanted = rx_predictor_columns(arena, predictor);
    const char **names = RX_NEW(arena, const char *, wanted.count);
    const char **cells = RX_NEW(arena, const char *, wanted.count);
    for (size_t i = 0; i < wanted.count; i++) {
        names[i] = wanted.items[i].name;
        cells[i] = input->length % 2 ? "1" : NULL;
    }
    rx_batch batch;
    rx_scores scores;
    RX_TRY(rx_batch_of_cells(arena, &predictor->read, wanted, wanted.count, names, cells, &batch,
                             error));
    return rx_predict(arena, predictor, batch.dataset, (rx_rows){.count = batch.dataset->rows},
                      NULL, &scores, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    rx_error error;
    rx_set_threads(1);
    rx_guarded(load_and_predict, &(rx_text){.chars = (char *)bytes, .length = size}, NULL, &error);
    return 0;
}
