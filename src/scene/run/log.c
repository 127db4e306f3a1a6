#include "scene/run/log.h"

#include "core/memory.h"
#include "formats/atomic_file.h"
#include "formats/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

// Takes back a row that did not fit.
static tumble_status append(run_log *log, const char *text) {
    size_t length = strlen(text);
    for (size_t done = 0; done < length;) {
        ssize_t written = pwrite(log->file, text + done, length - done, (off_t)(log->bytes + done));
        if (written > 0) {
            done += (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            tumble_status status = write_failure(log->path.text, errno);
            (void)!ftruncate(log->file, (off_t)log->bytes);
            return status;
        }
    }
    log->bytes += length;
    return TUMBLE_OK;
}

tumble_status run_log_open(run_log *log, const output_folder *folder, uint64_t kept_bytes) {
    log->path = folder_file(folder, LOG_FILE);
    log->bytes = kept_bytes;
    log->file = open(log->path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (log->file < 0 || ftruncate(log->file, (off_t)kept_bytes) != 0)
        return write_failure(log->path.text, errno);
    if (kept_bytes)
        return TUMBLE_OK;
    return append(log, "step,time,count,kinetic,rotational,potential,px,py,pz,lx,ly,lz,contacts,max_overlap\n");
}

tumble_status run_log_write(run_log *log, uint64_t step, double time, const tumble_diagnostics *totals) {
    enum { COLUMNS = 14 };
    const double *p = totals->momentum, *l = totals->angular_momentum;
    const double sums[] = {totals->kinetic, totals->rotational, totals->potential, p[0], p[1], p[2], l[0], l[1], l[2]};
    char row[COLUMNS * (NUMBER_TEXT_BYTES + 1)], number[NUMBER_TEXT_BYTES];
    int used =
        snprintf(row, sizeof row, "%" PRIu64 ",%s,%" PRIu64, step, text_from_double(time, number), totals->count);
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        used += snprintf(row + used, sizeof row - (size_t)used, ",%s", text_from_double(sums[i], number));
    (void)snprintf(row + used, sizeof row - (size_t)used, ",%" PRIu64 ",%s\n", totals->contacts,
                   text_from_double(totals->max_overlap, number));
    return append(log, row);
}

tumble_status run_log_sync(const run_log *log) {
    return fsync(log->file) == 0 || errno == EINVAL ? TUMBLE_OK : write_failure(log->path.text, errno);
}

void run_log_close(run_log *log) {
    if (log->file >= 0)
        (void)close(log->file);
    log->file = -1;
}

tumble_status run_log_require_length(const output_folder *folder, uint64_t bytes) {
    file_path path = folder_file(folder, LOG_FILE);
    struct stat status;
    REQUIRE(stat(path.text, &status) == 0, "%s: %s", path.text, strerror(errno));
    REQUIRE((uint64_t)status.st_size >= bytes, "%s is shorter than when the checkpoint was written", path.text);
    return TUMBLE_OK;
}
