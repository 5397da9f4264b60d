/* Which names of columns are taken for those of identifiers. */
#include "data/identifier_name.h"
#include "base/text.h"
#include "tap.h"

void run_tests(rx_arena *arena) {
    const char *const identifiers[] = {"CustomerId",  "customerID", "customerid", "patient_id",
                                       "PATIENT ID",  "고객번호",   "고객ID",     "RowNumber",
                                       "subject",     "MRN",        "id",         "id_cliente",
                                       "Patient No.", "USUBJID",    "visit.uuid", "患者编号"};
    const char *const others[] = {"paid",
                                  "valid",
                                  "humid",
                                  "PAID",
                                  "Humid",
                                  "is_valid",
                                  "citric acid",
                                  "idle",
                                  "IDEAL",
                                  "patient_age",
                                  "number_of_visits",
                                  "zip_code",
                                  "no",
                                  "study",
                                  "bmi_index",
                                  "",
                                  "\xff"};
    for (size_t i = 0; i < RX_COUNT(identifiers); i++)
        ok(rx_is_named_like_identifier(arena, identifiers[i]), "%s is one", identifiers[i]);
    for (size_t i = 0; i < RX_COUNT(others); i++)
        ok(!rx_is_named_like_identifier(arena, others[i]), "%s is none",
           rx_printable(arena, others[i]));
}
