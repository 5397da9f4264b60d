#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static rx_name time = {.text = "t"};
    if (!size)
        return 0;
    rx_data_options options = {.target.text = bytes[0] & 8 ? "1" : "y",
                               .read.format = RX_FORMAT_CSV};
    options.read.header = bytes[0] & 8 ? RX_NO : RX_UNSET;
    options.read.separator = bytes[0] & 16 ? ' ' : '\0';
    options.read.ignore_case = bytes[0] & 32 ? RX_YES : RX_UNSET;
    options.time = options.id = (rx_names){&time, bytes[0] & 64 ? 1 : 0};
    options.read.encoding.text = bytes[0] & 128 ? "cp949" : NULL;
    return fuzz_reader(bytes, size, options);
}
