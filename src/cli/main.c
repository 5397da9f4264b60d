/* The entry point of the runexp program. */
#include "base/system/blas_threads.h"
#include "cli/commands.h"

int main(int argc, char **argv) {
    rx_prevent_blas_threads();
    return rx_cli_main(argc, argv);
}
