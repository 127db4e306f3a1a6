// ParaView's JSON index of a series of files.
#include "formats/atomic_file.h"
#include "formats/text.h"
#include "tumble/snapshot.h"

#include <math.h>

tumble_status tumble_write_series(const char *path, const char *const *names, const double *times, size_t count) {
    for (size_t i = 0; i < count; i++)
        REQUIRE(names && names[i] && times && isfinite(times[i]),
                "file %zu of the series lacks a name or a finite time", i);
    atomic_file file;
    TRY(atomic_file_open(&file, path));
    (void)fputs("{\n  \"file-series-version\": \"1.0\",\n  \"files\": [", file.stream);
    for (size_t i = 0; i < count; i++) {
        (void)fprintf(file.stream, "%s\n    {\"name\": ", i ? "," : "");
        text_write_json(file.stream, names[i]);
        (void)fputs(", \"time\": ", file.stream);
        text_write_double(file.stream, times[i]);
        (void)fputc('}', file.stream);
    }
    (void)fputs("\n  ]\n}\n", file.stream);
    return atomic_file_commit(&file);
}
