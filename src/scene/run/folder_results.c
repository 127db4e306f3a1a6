// Telling a run's results from the user's own files in its folder, and deleting them.
#include "core/memory.h"
#include "formats/hdf5_shards.h"
#include "scene/run/folder.h"
#include "tumble/snapshot.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// In the order of deletion: without its checkpoint, a half-cleared folder cannot be resumed by mistake.
static const char *const result_files[] = {CHECKPOINT_FILE, SERIES_FILE, LOG_FILE, TRACK_FILE, JOINTS_FILE};
static const char *const result_folders[] = {SNAPSHOT_FOLDER, CONTACTS_FOLDER, PROBES_FOLDER, PICTURES_FOLDER};
static const char *const partial_files[] = {"." CHECKPOINT_FILE ".partial", "." SERIES_FILE ".partial",
                                            "." SCENE_FILE ".partial", "." REPORT_FILE ".partial"};

static bool skip(const char **text, const char *start) {
    bool found = strncmp(*text, start, strlen(start)) == 0;
    *text += found ? strlen(start) : 0;
    return found;
}

// Whether `name` is that of a snapshot in any format, or of the ids beside a Tipsy one, with `ending` after it.
static bool is_snapshot(const char *name, const char *ending, uint64_t *step) {
    const char *extension = name_after_step(name, step);
    for (int format = TUMBLE_FORMAT_AUTO + 1; extension && tumble_format_extension((tumble_format)format); format++) {
        const char *rest = extension;
        if (!skip(&rest, tumble_format_extension((tumble_format)format)))
            continue;
        (void)skip(&rest, ".iord");
        if (strcmp(rest, ending) == 0)
            return true;
    }
    return false;
}

static bool is_picture(const char *name, const char *ending, uint64_t *step) {
    const char *rest = name_after_step(name, step);
    return rest && skip(&rest, PICTURE_EXTENSION) && strcmp(rest, ending) == 0;
}

// The writers' temporary files.
static bool is_leftover(const char *name) {
    uint64_t step;
    if (skip(&name, ".spool-"))
        return strlen(name) == strlen("XXXXXX");
    return skip(&name, ".") && (is_snapshot(name, ".partial", &step) || is_picture(name, ".partial", &step));
}

static bool file_starts_with(int parent, const char *name, const char *text) {
    int file = openat(parent, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    char start[128] = "";
    bool found = read(file, start, sizeof start - 1) > 0 && strncmp(start, text, strlen(text)) == 0;
    (void)close(file);
    return found;
}

// Probes have the user's names, so theirs are told by their headers.
static bool is_probe(DIR *inner, const char *name) {
    const char *extension = strrchr(name, '.');
    return extension && strcmp(extension, ".csv") == 0 && file_starts_with(dirfd(inner), name, TABLE_START);
}

bool folder_has_foreign_report(const output_folder *folder) {
    return folder_has(folder, REPORT_FILE) && !file_starts_with(folder->lock, REPORT_FILE, REPORT_START);
}

// Whether a file in one of the result folders is a result from `first_step` on.
static bool is_result(const char *inner_name, DIR *inner, const char *name, uint64_t first_step) {
    uint64_t step;
    if (strcmp(inner_name, PICTURES_FOLDER) == 0)
        return is_picture(name, "", &step) && step >= first_step;
    return strcmp(inner_name, PROBES_FOLDER) == 0 ? is_probe(inner, name)
                                                  : is_snapshot(name, "", &step) && step >= first_step;
}

static bool has_results(const output_folder *folder, const char *inner_name) {
    DIR *inner = opendir(folder_file(folder, inner_name).text);
    if (!inner)
        return false;
    const struct dirent *entry = readdir(inner);
    while (entry && !is_result(inner_name, inner, entry->d_name, 0))
        entry = readdir(inner);
    bool found = entry != NULL;
    (void)closedir(inner);
    return found;
}

const char *folder_find_result(const output_folder *folder) {
    for (size_t i = 0; i < COUNT_OF(result_files); i++)
        if (folder_has(folder, result_files[i]))
            return result_files[i];
    for (size_t i = 0; i < COUNT_OF(result_folders); i++)
        if (has_results(folder, result_folders[i]))
            return result_folders[i];
    return folder_has(folder, SCENE_FILE) ? SCENE_FILE : NULL;
}

bool folder_holds_result(const output_folder *folder, const char *path) {
    char file[PATH_MAX], snapshots[PATH_MAX], track[PATH_MAX];
    if (!realpath(path, file))
        return false;
    if (realpath(folder_file(folder, TRACK_FILE).text, track) && strcmp(file, track) == 0)
        return true;
    if (!realpath(folder_file(folder, SNAPSHOT_FOLDER).text, snapshots))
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

static tumble_status sweep_if_shards(const output_folder *folder, const char *inner_name, const char *name,
                                     uint64_t first_step) {
    uint64_t step;
    if (!is_snapshot(name, SHARDS_ENDING, &step) || step < first_step)
        return TUMBLE_OK;
    step_name index = name_for_step(inner_name, step, tumble_format_extension(TUMBLE_FORMAT_VTKHDF));
    return shards_sweep(folder_file(folder, index.text).text);
}

static tumble_status trim_inner(const output_folder *folder, const char *inner_name, uint64_t first_step) {
    file_path path = folder_file(folder, inner_name);
    DIR *inner = opendir(path.text);
    if (!inner)
        return TUMBLE_OK;
    tumble_status status = TUMBLE_OK;
    for (const struct dirent *entry = readdir(inner); entry && !status; entry = readdir(inner))
        if (is_result(inner_name, inner, entry->d_name, first_step) || is_leftover(entry->d_name))
            status = delete_file(dirfd(inner), path.text, entry->d_name);
    (void)fsync(dirfd(inner));
    rewinddir(inner);
    for (const struct dirent *entry = readdir(inner); entry && !status; entry = readdir(inner))
        status = sweep_if_shards(folder, inner_name, entry->d_name, first_step);
    (void)closedir(inner);
    return status;
}

tumble_status folder_trim(const output_folder *folder, uint64_t snapshot_step, uint64_t contacts_step,
                          uint64_t picture_step) {
    for (size_t i = 0; i < COUNT_OF(partial_files); i++)
        TRY(delete_file(folder->lock, folder->path, partial_files[i]));
    TRY(shards_sweep(folder_file(folder, CHECKPOINT_FILE).text));
    TRY(trim_inner(folder, SNAPSHOT_FOLDER, snapshot_step));
    TRY(trim_inner(folder, PICTURES_FOLDER, picture_step));
    return trim_inner(folder, CONTACTS_FOLDER, contacts_step);
}

tumble_status folder_clear(const output_folder *folder) {
    for (size_t i = 0; i < COUNT_OF(result_files); i++)
        TRY(delete_file(folder->lock, folder->path, result_files[i]));
    if (!folder_has_foreign_report(folder))
        TRY(delete_file(folder->lock, folder->path, REPORT_FILE));
    (void)fsync(folder->lock);
    TRY(folder_trim(folder, 0, 0, 0));
    TRY(trim_inner(folder, PROBES_FOLDER, 0));
    for (size_t i = 0; i < COUNT_OF(result_folders); i++)
        (void)unlinkat(folder->lock, result_folders[i], AT_REMOVEDIR);
    return TUMBLE_OK;
}

void folder_undo(const output_folder *folder) {
    if (!folder->made || folder->lock < 0)
        return;
    (void)folder_clear(folder);
    (void)unlinkat(folder->lock, SCENE_FILE, 0);
    (void)rmdir(folder->path);
}
