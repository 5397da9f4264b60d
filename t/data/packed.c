/* Files packed with gzip: several members, what may follow them, and text too long to hold. */
#include "data/support.h"

#include <stdio.h>
#include <string.h>
#ifdef HAVE_ZLIB
#include <zlib.h>

static void add_member(const char *path, const char *text) {
    gzFile file = gzopen(path, "ab1");
    gzputs(file, text);
    gzclose(file);
}

static void add_bytes(const char *path, const char *bytes, size_t count) {
    FILE *file = fopen(path, "ab");
    if (file) {
        fwrite(bytes, 1, count, file);
        fclose(file);
    }
}

static loaded load(rx_arena *arena, const char *path) {
    return load_options(arena, &(rx_data_options){.path.text = path, .target.text = "y"});
}

void run_tests(rx_arena *arena) {
    const char *path = scratch_path("members.csv.gz");
    add_member(path, "u,y\n1,a\n2,b\n");
    add_member(path, "u,y\n7,b\n");
    add_bytes(path, "\0\0\0", 3);
    is_text(load(arena, path).summary, "u=1,2,7 y=a,b,b", "members, each with a header, and zeros");
    add_bytes(path, "4,a\n", 4);
    has_text(load(arena, path).summary, "other bytes follow", "appended rows are an error");

    enum { ROWS = 100000 }; /* 10 MB */
    path = scratch_path("long.csv.gz");
    add_member(path, "u,y\n");
    add_member(path, repeat_rows(arena, rx_format(arena, "%%d.5%92s,%%b\n", ""), ROWS));
    loaded data = load(arena, path);
    ok(data.dataset && data.dataset->rows == ROWS && strstr(data.summary, ",100000.5 y="),
       "long text is read through a temporary file");
    add_member(path, "1,0,0\n");
    has_text(load(arena, path).summary, ":100002:1", "where an error keeps its line");
}
#else
void run_tests(rx_arena *arena) {
    (void)arena;
    skip("this build lacks zlib");
}
#endif
