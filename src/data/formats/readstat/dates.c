/* The date and time formats of Stata, SPSS and SAS, with their units and epochs. */
#include "data/formats/readstat/dates.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum { DAY = 86400 };

/* In seconds from 1970: 1 January 1960, and 14 October 1582. */
#define STATA_SAS_EPOCH (-3653.0 * DAY)
#define SPSS_EPOCH (-141428.0 * DAY)

struct rx_time_scale {
    rx_data_format format;
    rx_time_kind kind;
    double unit; /* in seconds */
    const char *names;
    int periods_per_year; /* where the unit is a part of the calendar's year instead */
};

static const rx_time_scale scales[] = {
    {RX_FORMAT_DTA, RX_DATE, DAY, .names = "td d"},
    {RX_FORMAT_DTA, RX_DATE_AND_TIME, 0.001, .names = "tc"},
    {RX_FORMAT_DTA, RX_DATE, .names = "tw", .periods_per_year = 52},
    {RX_FORMAT_DTA, RX_DATE, .names = "tm", .periods_per_year = 12},
    {RX_FORMAT_DTA, RX_DATE, .names = "tq", .periods_per_year = 4},
    {RX_FORMAT_DTA, RX_DATE, .names = "th", .periods_per_year = 2},
    {RX_FORMAT_SAV, RX_DATE, 1, .names = "DATE ADATE EDATE JDATE SDATE QYR MOYR WKYR"},
    {RX_FORMAT_SAV, RX_DATE_AND_TIME, 1, .names = "DATETIME YMDHMS"},
    {RX_FORMAT_SAV, RX_TIME_OF_DAY, 1, .names = "TIME DTIME MTIME"},
    /* A star stands for the optional letter by which SAS names the separator. */
    {RX_FORMAT_SAS7BDAT, RX_DATE, DAY,
     .names =
         "DATE DDMMYY* MMDDYY* YYMMDD* MMYY* YYMM* YYQ* YYQR* MONYY YYMON WEEKDATE WEEKDATX "
         "WORDDATE "
         "WORDDATX JULIAN YEAR MONNAME DOWNAME E8601DA B8601DA IS8601DA NLDATE EURDFDE EURDFDD"},
    {RX_FORMAT_SAS7BDAT, RX_DATE, 1,
     .names = "DTDATE DTMONYY DTWKDATX DTYEAR DTYYQC E8601DN B8601DN"},
    {RX_FORMAT_SAS7BDAT, RX_DATE_AND_TIME, 1,
     .names = "DATETIME DATEAMPM MDYAMPM E8601DT B8601DT IS8601DT E8601DZ B8601DZ IS8601DZ NLDATM "
              "EURDFDT"},
    {RX_FORMAT_SAS7BDAT, RX_TIME_OF_DAY, 1,
     .names = "TIME TIMEAMPM TOD HHMM MMSS E8601TM B8601TM IS8601TM NLTIME"}};

/* Stata's formats go on with details of the display, and the others with a width. */
static bool has_name(const rx_time_scale *scale, const char *display_format) {
    for (const char *name = scale->names; *name; name += strspn(name, "* ")) {
        size_t length = strcspn(name, "* ");
        bool starts_so = !strncasecmp(display_format, name, length);
        name += length;
        if (!starts_so)
            continue;
        const char *rest = display_format + length;
        rest += *name == '*' && *rest && strchr("BCDNPS", *rest);
        if (scale->format == RX_FORMAT_DTA || !rest[strspn(rest, "0123456789.")])
            return true;
    }
    return false;
}

const rx_time_scale *rx_time_scale_of(rx_data_format format, const char *display_format) {
    format = format == RX_FORMAT_XPT ? RX_FORMAT_SAS7BDAT : format;
    display_format += strspn(display_format, "%-");
    for (size_t i = 0; i < RX_COUNT(scales); i++)
        if (scales[i].format == format && has_name(&scales[i], display_format))
            return &scales[i];
    return NULL;
}

/* The first day of one of Stata's periods, whose weeks start anew on each 1 January. */
static double start_of_period(int per_year, double value) {
    double years = floor(value / per_year);
    if (fabs(years) > 1e4)
        return value * 365 * DAY / per_year;
    int period = (int)(value - years * per_year);
    bool is_week = per_year > 12;
    struct tm date = {.tm_year = 60 + (int)years,
                      .tm_mon = is_week ? 0 : period * 12 / per_year,
                      .tm_mday = is_week ? 1 + 7 * period : 1};
    return (double)timegm(&date);
}

void rx_write_scaled_time(rx_converted *out, const rx_time_scale *scale, double value) {
    double seconds = value * scale->unit;
    if (scale->periods_per_year)
        seconds = start_of_period(scale->periods_per_year, value);
    else if (scale->kind != RX_TIME_OF_DAY)
        seconds += scale->format == RX_FORMAT_SAV ? SPSS_EPOCH : STATA_SAS_EPOCH;
    rx_write_time(out, seconds, scale->kind);
}
