#include "scene/run/folder.h"

#include "formats/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char scene_heading[] = "# The scene as Tumble ran it, with defaults filled in.";
static const char inputs_heading[] = "# The digest of its input files is ";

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

tumble_status folder_make_inner(const output_folder *folder, const char *name) {
    if (mkdirat(folder->lock, name, 0777) == 0 || errno == EEXIST)
        return TUMBLE_OK;
    int cause = errno;
    return write_failure(folder_file(folder, name).text, cause);
}

void folder_release(output_folder *folder) {
    if (folder->lock >= 0)
        (void)close(folder->lock);
    folder->lock = -1;
}

step_name name_for_step(const char *inner_name, uint64_t step, const char *extension) {
    step_name name;
    (void)snprintf(name.text, sizeof name.text, "%s/%0*" PRIu64 "%s", inner_name, SNAPSHOT_DIGITS, step, extension);
    return name;
}

const char *name_after_step(const char *name, uint64_t *step) {
    size_t digits = strspn(name, "0123456789");
    *step = strtoull(name, NULL, 10);
    return digits >= SNAPSHOT_DIGITS ? name + digits : NULL;
}

tumble_status folder_write_scene(const output_folder *folder, const char *text, uint64_t inputs) {
    atomic_file file;
    TRY(atomic_file_open(&file, folder_file(folder, SCENE_FILE).text));
    (void)fprintf(file.stream, "%s\n", scene_heading);
    if (inputs)
        (void)fprintf(file.stream, "%s%016" PRIx64 "\n", inputs_heading, inputs);
    (void)fputs(text, file.stream);
    return atomic_file_commit(&file);
}

uint64_t folder_read_inputs(const output_folder *folder) {
    FILE *file = fopen(folder_file(folder, SCENE_FILE).text, "re");
    if (!file)
        return 0;
    char heading[128], line[128];
    bool is_given = fgets(heading, sizeof heading, file) && fgets(line, sizeof line, file) &&
                    strncmp(line, inputs_heading, strlen(inputs_heading)) == 0;
    (void)fclose(file);
    return is_given ? strtoull(line + strlen(inputs_heading), NULL, 16) : 0;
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
