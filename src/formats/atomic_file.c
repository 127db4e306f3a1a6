#include "formats/atomic_file.h"

#include "core/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

tumble_status write_failure(const char *path, int cause) {
    return FAIL(cause == ENOMEM ? TUMBLE_NO_MEMORY : TUMBLE_IO_ERROR, "cannot write %s: %s", path,
                strerror(cause ? cause : EIO));
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static void release(atomic_file *file) {
    free(file->path);
    free(file->temporary_path);
    *file = (atomic_file){0};
}

static tumble_status open_temporary(atomic_file *file, const char *path) {
    // Renaming over a device such as /dev/null would destroy it.
    struct stat existing;
    REQUIRE(stat(path, &existing) != 0 || S_ISREG(existing.st_mode), "cannot write %s: it is %s", path,
            S_ISDIR(existing.st_mode) ? "a folder" : "not an ordinary file");
    size_t folder = folder_length(path), bytes = strlen(path) + sizeof "..partial";
    TRY(memory_copy_text(path, &file->path));
    TRY(ALLOCATE(file->temporary_path, bytes, "a file name"));
    (void)snprintf(file->temporary_path, bytes, "%.*s.%s.partial", (int)folder, path, path + folder);
    (void)unlink(file->temporary_path);
    file->stream = fopen(file->temporary_path, "w+xe");
    return file->stream ? TUMBLE_OK : write_failure(path, errno);
}

tumble_status atomic_file_open(atomic_file *file, const char *path) {
    *file = (atomic_file){0};
    REQUIRE(path && *path, "the name of the file to write is empty");
    tumble_status status = open_temporary(file, path);
    if (status)
        release(file);
    return status;
}

tumble_status atomic_file_write(atomic_file *file, const void *bytes, size_t count) {
    return count == 0 || fwrite(bytes, 1, count, file->stream) == count ? TUMBLE_OK : write_failure(file->path, errno);
}

tumble_status atomic_file_check(const atomic_file *file) {
    return ferror(file->stream) ? write_failure(file->path, errno) : TUMBLE_OK;
}

static tumble_status close_synced(atomic_file *file) {
    if (fflush(file->stream) != 0 || ferror(file->stream) || (fsync(fileno(file->stream)) != 0 && errno != EINVAL))
        return write_failure(file->path, errno);
    FILE *stream = file->stream;
    file->stream = NULL;
    return fclose(stream) == 0 ? TUMBLE_OK : write_failure(file->path, errno);
}

// Some file systems cannot sync a folder, and the file is whole either way.
void sync_folder_of(char *path) {
    path[folder_length(path)] = '\0';
    int folder = open(*path ? path : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    (void)fsync(folder);
    (void)close(folder);
}

tumble_status atomic_file_commit(atomic_file *file) {
    tumble_status status = close_synced(file);
    if (!status && rename(file->temporary_path, file->path) != 0)
        status = write_failure(file->path, errno);
    if (status) {
        atomic_file_abandon(file);
        return status;
    }
    sync_folder_of(file->path);
    release(file);
    return TUMBLE_OK;
}

void atomic_file_abandon(atomic_file *file) {
    if (file->stream)
        (void)fclose(file->stream);
    if (file->temporary_path)
        (void)unlink(file->temporary_path);
    release(file);
}
