#include "scene/run/table.h"

#include "formats/atomic_file.h"
#include "formats/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

tumble_status table_append(run_table *table, const char *text) {
    size_t length = strlen(text);
    for (size_t done = 0; done < length;) {
        ssize_t written = pwrite(table->file, text + done, length - done, (off_t)(table->bytes + done));
        if (written > 0) {
            done += (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            tumble_status status = write_failure(table->path.text, errno);
            (void)!ftruncate(table->file, (off_t)table->bytes);
            return status;
        }
    }
    table->bytes += length;
    return TUMBLE_OK;
}

tumble_status table_open(run_table *table, file_path path, const char *header, uint64_t kept_bytes) {
    table->path = path;
    table->bytes = kept_bytes;
    table->file = open(table->path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (table->file < 0 || ftruncate(table->file, (off_t)kept_bytes) != 0)
        return write_failure(table->path.text, errno);
    return kept_bytes ? TUMBLE_OK : table_append(table, header);
}

tumble_status table_sync(const run_table *table) {
    return fsync(table->file) == 0 || errno == EINVAL ? TUMBLE_OK : write_failure(table->path.text, errno);
}

void table_close(run_table *table) {
    if (table->file >= 0)
        (void)close(table->file);
    table->file = -1;
}

static bool holds_at(int file, uint64_t place, char wanted) {
    char found;
    return pread(file, &found, 1, (off_t)place) == 1 && found == wanted;
}

tumble_status table_require_rows(file_path path, const char *header, uint64_t bytes) {
    int file = open(path.text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    REQUIRE(file >= 0, "%s: %s", path.text, strerror(errno));
    struct stat status;
    bool is_long_enough = fstat(file, &status) == 0 && (uint64_t)status.st_size >= bytes;
    // Damage that moves no row does not spoil those to come.
    bool is_as_written = !bytes || (holds_at(file, strcspn(header, ","), ',') &&
                                    holds_at(file, strlen(header) - 1, '\n') && holds_at(file, bytes - 1, '\n'));
    (void)close(file);
    REQUIRE(is_long_enough, "%s is shorter than when the checkpoint was written", path.text);
    REQUIRE(is_as_written, "%s has been edited, or saved by another program, since the run wrote it", path.text);
    return TUMBLE_OK;
}

void write_csv_numbers(FILE *stream, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        (void)fputc(',', stream);
        text_write_double(stream, numbers[i]);
    }
}
