#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!size)
        return 0;
    rx_data_options options = {.read.format = bytes[0] & 8 ? RX_FORMAT_AUTO : RX_FORMAT_LIBSVM};
    return fuzz_reader(bytes, size, options);
}
