/* Fuzzes our part of the workbook reader. The archive's checksums would stop every mutation, so the
 * input is the XML of the parts, between form feeds, and is packed here. */
#include "reading.h"

#ifdef HAVE_XLSX
#include "data/workbook_parts.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
} fuzz_input;

static rx_status pack_and_read(rx_arena *arena, void *context, rx_error *error) {
    const fuzz_input *input = context;
    char *text = rx_strndup(arena, (const char *)input->bytes + 1, input->size - 1);
    workbook_parts parts = {0};
    const char **each[] = {&parts.sheet, &parts.strings, &parts.styles, &parts.sheets,
                           &parts.second_sheet};
    for (size_t i = 0; text && i < RX_COUNT(each); i++) {
        *each[i] = text;
        if ((text = strchr(text, '\f')))
            *text++ = '\0';
    }
    const char *path =
        pack_workbook(arena, rx_format(arena, "fuzz-%ld.xlsx", (long)getpid()), parts);
    uint8_t choices = input->bytes[0];
    rx_data_options options = {.path.text = path,
                               .test_path.text = choices & 1 ? path : NULL,
                               .target.text = choices & 2 ? "1" : "y",
                               .read.header = choices & 2 ? RX_NO : RX_UNSET,
                               .read.decimal = choices & 4 ? ',' : 0,
                               .read.skip = (choices & 8) != 0};
    rx_status status = read_in_every_way(arena, &options, error);
    unlink(path);
    return status;
}
#endif

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!size)
        return 0;
#ifdef HAVE_XLSX
    if (bytes[0] != 0xff) {
        rx_error error;
        rx_set_threads(1);
        rx_guarded(pack_and_read, &(fuzz_input){bytes, size}, NULL, &error);
        return 0;
    }
#endif
    return fuzz_reader(bytes, size, (rx_data_options){.read.format = RX_FORMAT_XLSX});
}
