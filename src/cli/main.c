#include "cli/commands.h"

int main(int argc, char **argv) {
    return rx_cli_main(argc, argv);
}
