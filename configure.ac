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

AC_SEARCH_LIBS([log], [m])
AC_SEARCH_LIBS([pthread_once], [pthread])

AC_CHECK_HEADER([yaml.h], [], [RX_MISSING([libyaml], [libyaml-dev], [libyaml-devel])])
AC_CHECK_LIB([yaml], [yaml_parser_parse], [LIBS="-lyaml $LIBS"],
  [RX_MISSING([libyaml], [libyaml-dev], [libyaml-devel])])

AC_ARG_WITH([zlib], [AS_HELP_STRING([--without-zlib], [read no gzip files])])
zlib="no (gzip files cannot be read; install zlib1g-dev)"
AS_IF([test "$with_zlib" != no],
  [AC_CHECK_HEADER([zlib.h], [AC_CHECK_LIB([z], [inflate], [zlib=yes])])])
AS_IF([test "$zlib" = yes],
  [LIBS="-lz $LIBS"
   AC_DEFINE([HAVE_ZLIB], [1], [Define to read gzip files.])])

AC_ARG_WITH([openblas], [AS_HELP_STRING([--without-openblas], [use GSL's own slower BLAS])])
openblas="no (wide data is slower; install libopenblas-dev)"
AS_IF([test "$with_openblas" != no],
  [AC_CHECK_LIB([openblas], [openblas_set_num_threads], [openblas=yes])])
AS_IF([test "$openblas" = yes],
  [LIBS="-lopenblas $LIBS"
   AC_DEFINE([HAVE_OPENBLAS], [1], [Define if the BLAS is OpenBLAS.])],
  [LIBS="-lgslcblas $LIBS"])

# GSL stands before the BLAS, and its own BLAS is not named, or that would be used in silence.
AC_CHECK_HEADER([gsl/gsl_multifit_nlinear.h], [], [RX_MISSING([GSL], [libgsl-dev], [gsl-devel])])
AC_CHECK_LIB([gsl], [gsl_multifit_nlinear_alloc], [LIBS="-lgsl $LIBS"],
  [RX_MISSING([GSL], [libgsl-dev], [gsl-devel])])

AC_OPENMP
AS_IF([test -n "$OPENMP_CFLAGS"], [openmp=yes], [openmp="no (one thread only)"])

AC_CHECK_PROG([gnuplot], [gnuplot], [yes], [no (figures are not rendered until gnuplot-nox is installed)])

AC_CONFIG_FILES([Makefile runexp.pc:build-aux/runexp.pc.in])
AC_OUTPUT

AS_ECHO(["
  OpenMP    $openmp
  OpenBLAS  $openblas
  zlib      $zlib
  gnuplot   $gnuplot
"])
