# The lists of files, which build-aux/bootstrap writes.
include build-aux/files.am

AM_CPPFLAGS = -include config.h -I$(srcdir)/include -I$(srcdir)/src -I$(srcdir)/t
# No contraction: a saved model must give the same bits wherever its arithmetic is inlined. The next
# three options let gcc vectorise plain loops at -O2, as clang does, and change no result.
AM_CFLAGS = -std=c11 -ffp-contract=off -ftree-vectorize -fno-trapping-math -fno-math-errno \
	-Wall -Wextra -pthread
ARFLAGS = cr

lib_LIBRARIES = librunexp.a
librunexp_a_SOURCES = $(library_sources)
include_HEADERS = include/runexp.h

bin_PROGRAMS = runexp
runexp_SOURCES = $(program_sources)
runexp_LDADD = librunexp.a
dist_bin_SCRIPTS = build-aux/runexp-slurm

dist_man_MANS = docs/runexp.1
dist_doc_DATA = README.md
manualdir = $(docdir)/docs
dist_manual_DATA = $(manual_files)
nobase_dist_pkgdata_DATA = $(experiment_files)
pkgdata_DATA = runexp.schema.json
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = runexp.pc
completiondir = $(datadir)/bash-completion/completions
completion_DATA = completion/runexp

runexp.schema.json: runexp$(EXEEXT)
	$(AM_V_GEN)./runexp schema >$@.tmp && mv $@.tmp $@

completion/runexp: build-aux/runexp.bash
	$(AM_V_GEN)$(MKDIR_P) completion && cp -f $(srcdir)/build-aux/runexp.bash $@

CLEANFILES = runexp.schema.json completion/runexp $(EXTRA_PROGRAMS)
EXTRA_DIST = $(test_scripts) $(test_files) reports/README.md build-aux/bootstrap \
	build-aux/draw-pictures build-aux/install-deps build-aux/runexp.bash

# Tests

check_LIBRARIES = t/libtests.a
t_libtests_a_SOURCES = $(test_support_sources)
check_PROGRAMS = $(test_programs)
LDADD = t/libtests.a librunexp.a

TESTS = $(test_programs) $(test_scripts)
TEST_EXTENSIONS = .t
T_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
AM_TESTS_ENVIRONMENT = export MAKE='$(MAKE)' CC='$(CC)' LDFLAGS='$(LDFLAGS)';

# Measurements that take too long for `make check`

EXTRA_PROGRAMS = t/calibrate/calibrate t/bench/generate t/bench/machine
t_calibrate_calibrate_SOURCES = $(calibrate_sources)
t_calibrate_calibrate_LDADD = librunexp.a
t_bench_generate_LDADD = librunexp.a
t_bench_machine_LDADD = librunexp.a

calibrate: t/calibrate/calibrate$(EXEEXT)
	t/calibrate/calibrate

bench: runexp$(EXEEXT) t/bench/generate$(EXEEXT) t/bench/machine$(EXEEXT)
	srcdir=$(srcdir) $(SHELL) $(srcdir)/t/bench/run

fuzz:
	srcdir=$(srcdir) LIBS='$(LIBS)' $(SHELL) $(srcdir)/t/fuzz/build

clean-local:
	rm -rf fuzzers bench-data

.PHONY: calibrate bench fuzz
