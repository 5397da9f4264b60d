/* What --check prints: the plan, and each column's role with the reason. */
#ifndef RX_API_PLAN_TEXT_H
#define RX_API_PLAN_TEXT_H

#include "run/run.h"

const char *rx_describe_plan(rx_arena *arena, const rx_plan *plan, const char *folder);

#endif
