/* Which names of columns are taken for those of identifiers and of personal names. */
#include "data/identifier_name.h"
#include "base/text.h"
#include "tap.h"

static void personal_names(rx_arena *arena) {
    const char *const names[] = {
        "Surname", "first_name", "LAST NAME", "CustomerName", "patient_last_name",
        "fname",   "성명",       "Prénom",    "Фамилия"};
    const char *const others[] = {"name",         "product_name", "filename",
                                  "subject_name", "last_visit",   "family",
                                  "customer",     "성별",         ""};
    for (size_t i = 0; i < RX_COUNT(names); i++)
        ok(rx_is_named_like_personal_name(arena, names[i]), "%s names people", names[i]);
    for (size_t i = 0; i < RX_COUNT(others); i++)
        ok(!rx_is_named_like_personal_name(arena, others[i]), "%s does not", others[i]);
}

void run_tests(rx_arena *arena) {
    personal_names(arena);
    const char *const identifiers[] = {
        "CustomerId",  "customerID", "customerid", "patient_id", "PATIENT ID",   "고객번호",
        "고객ID",      "RowNumber",  "subject",    "MRN",        "id",           "id_cliente",
        "Patient No.", "USUBJID",    "visit.uuid", "患者编号",   "Kundennummer", "Patienten-Nr"};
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
                                  "우편번호",
                                  "Kunden",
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
