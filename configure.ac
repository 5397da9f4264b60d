AC_INIT([runexp], [0.1.0])
AC_CONFIG_SRCDIR([include/runexp.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h:build-aux/config.h.in])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([foreign no-define subdir-objects tar-ustar -Wall -Wno-portability])
AM_MAINTAINER_MODE
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AC_PROG_AWK
AM_PROG_AR
AC_PROG_RANLIB

# RX_MISSING(LIBRARY, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([RX_MISSING], [AC_MSG_ERROR([$1 is missing. Install $2 (Debian, Ubuntu) or $3 (Fedora), or run build-aux/install-deps.])])

# RX_REQUIRE(HEADER, LIBRARY, FUNCTION, NAME, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([RX_REQUIRE],
  [AC_CHECK_HEADER([$1], [], [RX_MISSING([$4], [$5], [$6])])
   AC_CHECK_LIB([$2], [$3], [LIBS="-l$2 $LIBS"], [RX_MISSING([$4], [$5], [$6])])])

AC_SEARCH_LIBS([log], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])

# The functions that are beyond POSIX.1-2008, or that some systems leave out of it.
m4_foreach_w([rx_function],
  [flock futimens getopt_long linkat memmem nftw posix_spawn strcasestr strptime strsep timegm uselocale],
  [AC_CHECK_FUNC(rx_function, [], [AC_MSG_ERROR([the C library lacks ]rx_function[().])])
])
AC_CHECK_MEMBER([struct tm.tm_gmtoff], [], [AC_MSG_ERROR([struct tm lacks tm_gmtoff.])],
  [[#include <time.h>]])

# GNU libiconv renames its functions in the header, so the test must include that.
AC_MSG_CHECKING([for the library that has iconv])
libs_before=$LIBS
for iconv in "" -liconv missing; do
  AS_IF([test "$iconv" = missing], [RX_MISSING([iconv], [libc6-dev], [glibc-devel])])
  LIBS="$iconv $libs_before"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <iconv.h>]], [[iconv_open("", "");]])], [break])
done
AC_MSG_RESULT([${iconv:-the C library}])

RX_REQUIRE([yaml.h], [yaml], [yaml_parser_parse], [libyaml], [libyaml-dev], [libyaml-devel])
RX_REQUIRE([utf8proc.h], [utf8proc], [utf8proc_charwidth], [utf8proc], [libutf8proc-dev],
  [utf8proc-devel])

AC_ARG_WITH([zlib], [AS_HELP_STRING([--without-zlib], [read no gzip files])])
zlib="no (gzip files cannot be read; install zlib1g-dev)"
AS_IF([test "$with_zlib" != no],
  [AC_CHECK_HEADER([zlib.h], [AC_CHECK_LIB([z], [inflate], [zlib=yes])])])
AS_IF([test "$zlib" = yes],
  [LIBS="-lz $LIBS"
   AC_DEFINE([HAVE_ZLIB], [1], [Define to read gzip files.])])

AC_ARG_WITH([xlsx], [AS_HELP_STRING([--without-xlsx], [do without libzip and expat, for Excel files])])
xlsx="no (install libzip-dev and libexpat1-dev for Excel files)"
AS_IF([test "$with_xlsx" != no],
  [AC_CHECK_HEADER([zip.h], [AC_CHECK_LIB([zip], [zip_open_from_source],
    [AC_CHECK_HEADER([expat.h], [AC_CHECK_LIB([expat], [XML_ParserCreateNS], [xlsx=yes])])])])])
AS_IF([test "$xlsx" = yes],
  [LIBS="-lzip -lexpat $LIBS"
   AC_DEFINE([HAVE_XLSX], [1], [Define if libzip and expat are there to read Excel files.])])

AC_ARG_WITH([readstat],
  [AS_HELP_STRING([--without-readstat], [do without ReadStat, for Stata, SPSS and SAS files])])
readstat="no (install libreadstat-dev for Stata, SPSS and SAS files)"
AS_IF([test "$with_readstat" != no],
  [AC_CHECK_HEADER([readstat.h], [AC_CHECK_LIB([readstat], [readstat_parse_dta], [readstat=yes])])])
AS_IF([test "$readstat" = yes],
  [LIBS="-lreadstat $LIBS"
   AC_DEFINE([HAVE_READSTAT], [1], [Define if ReadStat is there to read Stata, SPSS and SAS files.])])

AC_ARG_WITH([openblas], [AS_HELP_STRING([--without-openblas], [use GSL's own slower BLAS])])
openblas="no (wide data is slower; install libopenblas-dev)"
AS_IF([test "$with_openblas" != no],
  [AC_CHECK_LIB([openblas], [openblas_set_num_threads], [openblas=yes])])
AS_IF([test "$openblas" = yes],
  [LIBS="-lopenblas $LIBS"
   AC_DEFINE([HAVE_OPENBLAS], [1], [Define if the BLAS is OpenBLAS.])],
  [LIBS="-lgslcblas $LIBS"])

# GSL stands before the BLAS, and its own BLAS is not named, or that would be used in silence.
RX_REQUIRE([gsl/gsl_version.h], [gsl], [gsl_multifit_nlinear_alloc], [GSL], [libgsl-dev], [gsl-devel])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <gsl/gsl_version.h>
  int recent_enough[100 * GSL_MAJOR_VERSION + GSL_MINOR_VERSION >= 205 ? 1 : -1];]])],
  [], [AC_MSG_ERROR([GSL must be version 2.5 or later.])])

AC_CHECK_PROG([gnuplot], [gnuplot], [yes], [no (figures are not rendered until gnuplot-nox is installed)])

AC_CONFIG_FILES([Makefile runexp.pc:build-aux/runexp.pc.in])
AC_OUTPUT

AS_ECHO(["
  OpenBLAS  $openblas
  zlib      $zlib
  xlsx      $xlsx
  ReadStat  $readstat
  gnuplot   $gnuplot
"])
