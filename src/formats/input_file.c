#include "formats/input_file.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

tumble_status input_open(input_file *file, const char *path) {
    *file = (input_file){0};
    struct stat found;
    REQUIRE(stat(path, &found) == 0, "cannot read %s: %s", path, strerror(errno));
    REQUIRE(S_ISREG(found.st_mode), "cannot read %s: it is %s", path,
            S_ISDIR(found.st_mode) ? "a folder" : "not an ordinary file");
    REQUIRE(found.st_size > 0, "%s: the file is empty", path);
    file->stream = fopen(path, "re");
    REQUIRE(file->stream, "cannot read %s: %s", path, strerror(errno));
    file->size = (uint64_t)found.st_size;
    return TUMBLE_OK;
}

void input_close(input_file *file) {
    if (file->stream)
        (void)fclose(file->stream);
    file->stream = NULL;
}

tumble_status input_seek(input_file *file, uint64_t offset) {
    REQUIRE(fseeko(file->stream, (off_t)offset, SEEK_SET) == 0, "cannot seek in it: %s", strerror(errno));
    return TUMBLE_OK;
}

tumble_status input_read_at(input_file *file, uint64_t offset, size_t count, void *bytes) {
    TRY(input_seek(file, offset));
    if (fread(bytes, 1, count, file->stream) == count)
        return TUMBLE_OK;
    REQUIRE(!ferror(file->stream), "cannot read it: %s", strerror(errno));
    return FAIL(TUMBLE_BAD_INPUT, "the file is cut short: it has %" PRIu64 " bytes, and needs at least %" PRIu64,
                file->size, offset + count);
}

tumble_status input_rewind_text(input_file *file) {
    char start[3] = {0};
    if (file->size >= sizeof start)
        TRY(input_read_at(file, 0, sizeof start, start));
    return input_seek(file, memcmp(start, "\xef\xbb\xbf", sizeof start) == 0 ? sizeof start : 0);
}

tumble_status input_check_letter(const input_file *file, int letter, uint64_t line) {
    REQUIRE(letter != '\0', "line %" PRIu64 ": it holds a zero byte, so it is not plain text; save it as UTF-8", line);
    REQUIRE(letter != EOF || !ferror(file->stream), "line %" PRIu64 ": cannot read it: %s", line, strerror(errno));
    return TUMBLE_OK;
}
