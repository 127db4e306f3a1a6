#include "scene/run/folder.h"

#include "core/memory.h"
#include "formats/atomic_file.h"
#include "tumble/snapshot.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// In the order of deletion: without its checkpoint, a half-cleared folder cannot be resumed by mistake.
static const char *const result_files[] = {CHECKPOINT_FILE, SERIES_FILE, LOG_FILE};
static const char *const partial_files[] = {"." CHECKPOINT_FILE ".partial", "." SERIES_FILE ".partial",
                                            "." SCENE_FILE ".partial"};
static const char scene_heading[] = "# The scene as Tumble ran it, with defaults filled in.";

file_path folder_file(const output_folder *folder, const char *name) {
    file_path path;
    bool has_slash = folder->path[strlen(folder->path) - 1] == '/';
    (void)snprintf(path.text, sizeof path.text, "%s%s%s", folder->path, has_slash ? "" : "/", name);
    return path;
}

bool folder_has(const output_folder *folder, const char *name) {
    struct stat status;
    return lstat(folder_file(folder, name).text, &status) == 0;
}

tumble_status folder_lock(output_folder *folder) {
    REQUIRE(folder->path && *folder->path, "the output folder has no name");
    REQUIRE(strlen(folder->path) < PATH_MAX - NAME_MAX, "the output folder's name is too long");
    folder->lock = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock < 0) {
        REQUIRE(errno == ENOENT, "cannot use %s as the output folder: %s", folder->path, strerror(errno));
        return TUMBLE_OK;
    }
    // Some cluster file systems have no locks; a run goes on without one there.
    REQUIRE(flock(folder->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK, "another run is writing to %s",
            folder->path);
    return TUMBLE_OK;
}

tumble_status folder_make(output_folder *folder) {
    file_path path = folder_file(folder, "");
    for (char *slash = strchr(path.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        folder->made = mkdir(path.text, 0777) == 0;
        int cause = errno;
        if (!folder->made && access(path.text, F_OK) != 0)
            return FAIL(TUMBLE_IO_ERROR, "cannot make the folder %s: %s", path.text, strerror(cause));
        *slash = '/';
    }
    return TUMBLE_OK;
}

void folder_release(output_folder *folder) {
    if (folder->lock >= 0)
        (void)close(folder->lock);
    folder->lock = -1;
}

static bool skip(const char **text, const char *start) {
    bool found = strncmp(*text, start, strlen(start)) == 0;
    *text += found ? strlen(start) : 0;
    return found;
}

// Whether `name` is that of a snapshot in any format, or of the ids beside a Tipsy one, with `ending` after it.
static bool is_snapshot(const char *name, const char *ending, uint64_t *step) {
    size_t digits = strspn(name, "0123456789");
    *step = strtoull(name, NULL, 10);
    for (int format = TUMBLE_FORMAT_AUTO + 1; tumble_format_extension((tumble_format)format); format++) {
        const char *rest = name + digits;
        if (digits < SNAPSHOT_DIGITS || !skip(&rest, tumble_format_extension((tumble_format)format)))
            continue;
        (void)skip(&rest, ".iord");
        if (strcmp(rest, ending) == 0)
            return true;
    }
    return false;
}

// The writers' temporary files.
static bool is_leftover(const char *name) {
    uint64_t step;
    if (skip(&name, ".spool-"))
        return strlen(name) == strlen("XXXXXX");
    return skip(&name, ".") && is_snapshot(name, ".partial", &step);
}

static bool has_snapshots(const output_folder *folder) {
    DIR *snapshots = opendir(folder_file(folder, SNAPSHOT_FOLDER).text);
    if (!snapshots)
        return false;
    uint64_t step;
    const struct dirent *entry = readdir(snapshots);
    while (entry && !is_snapshot(entry->d_name, "", &step))
        entry = readdir(snapshots);
    bool found = entry != NULL;
    (void)closedir(snapshots);
    return found;
}

const char *folder_find_result(const output_folder *folder) {
    for (size_t i = 0; i < COUNT_OF(result_files); i++)
        if (folder_has(folder, result_files[i]))
            return result_files[i];
    if (has_snapshots(folder))
        return SNAPSHOT_FOLDER;
    return folder_has(folder, SCENE_FILE) ? SCENE_FILE : NULL;
}

bool folder_holds_snapshot(const output_folder *folder, const char *path) {
    char file[PATH_MAX], snapshots[PATH_MAX];
    if (!realpath(path, file) || !realpath(folder_file(folder, SNAPSHOT_FOLDER).text, snapshots))
        return false;
    size_t length = strlen(snapshots);
    uint64_t step;
    return strncmp(file, snapshots, length) == 0 && file[length] == '/' && is_snapshot(file + length + 1, "", &step);
}

static tumble_status delete_file(int parent, const char *parent_path, const char *name) {
    if (unlinkat(parent, name, 0) != 0 && errno != ENOENT)
        return FAIL(TUMBLE_IO_ERROR, "cannot delete %s/%s: %s", parent_path, name, strerror(errno));
    return TUMBLE_OK;
}

tumble_status folder_trim(const output_folder *folder, uint64_t step) {
    for (size_t i = 0; i < COUNT_OF(partial_files); i++)
        TRY(delete_file(folder->lock, folder->path, partial_files[i]));
    file_path path = folder_file(folder, SNAPSHOT_FOLDER);
    DIR *snapshots = opendir(path.text);
    if (!snapshots)
        return TUMBLE_OK;
    tumble_status status = TUMBLE_OK;
    for (const struct dirent *entry = readdir(snapshots); entry && !status; entry = readdir(snapshots)) {
        const char *name = entry->d_name;
        uint64_t its_step;
        if ((is_snapshot(name, "", &its_step) && its_step >= step) || is_leftover(name))
            status = delete_file(dirfd(snapshots), path.text, name);
    }
    (void)fsync(dirfd(snapshots));
    (void)closedir(snapshots);
    return status;
}

tumble_status folder_clear(const output_folder *folder) {
    for (size_t i = 0; i < COUNT_OF(result_files); i++)
        TRY(delete_file(folder->lock, folder->path, result_files[i]));
    (void)fsync(folder->lock);
    TRY(folder_trim(folder, 0));
    (void)unlinkat(folder->lock, SNAPSHOT_FOLDER, AT_REMOVEDIR);
    return TUMBLE_OK;
}

void folder_undo(const output_folder *folder) {
    if (!folder->made || folder->lock < 0)
        return;
    (void)unlinkat(folder->lock, LOG_FILE, 0);
    (void)unlinkat(folder->lock, SCENE_FILE, 0);
    (void)unlinkat(folder->lock, SNAPSHOT_FOLDER, AT_REMOVEDIR);
    (void)rmdir(folder->path);
}

tumble_status folder_write_scene(const output_folder *folder, const char *text) {
    atomic_file file;
    TRY(atomic_file_open(&file, folder_file(folder, SCENE_FILE).text));
    (void)fprintf(file.stream, "%s\n%s", scene_heading, text);
    return atomic_file_commit(&file);
}

tumble_status folder_require_scene_is_ours(const output_folder *folder) {
    file_path path = folder_file(folder, SCENE_FILE);
    FILE *file = fopen(path.text, "re");
    if (!file)
        return TUMBLE_OK;
    char start[sizeof scene_heading] = "";
    bool ours = fgets(start, sizeof start, file) && strcmp(start, scene_heading) == 0;
    (void)fclose(file);
    REQUIRE(ours, "%s was not written by a run, so it will not be replaced; choose another output folder", path.text);
    return TUMBLE_OK;
}
