/* Recognises the mistakes that people make in YAML, and says how to mend them. */
#ifndef RX_BASE_YAML_HINTS_H
#define RX_BASE_YAML_HINTS_H

#include "base/yaml/yaml.h"

#include <yaml.h>

/* Describes the error at which `parser` stopped in `text`. Always RX_INVALID. */
rx_status rx_yaml_explain(rx_arena *arena, const yaml_parser_t *parser, const char *file,
                          const char *text, size_t length, rx_error *error);

/* Both refuse valid YAML that would be read as something else than its writer meant. */
rx_status rx_yaml_check_scalar(const rx_yaml *scalar, yaml_scalar_style_t style, rx_error *error);
rx_status rx_yaml_check_commas(const rx_yaml *collection, rx_error *error);

#endif
