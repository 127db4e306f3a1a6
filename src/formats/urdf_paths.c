// Finding the meshes that a URDF names, without ROS's index of packages.
#include "core/memory.h"
#include "formats/urdf.h"

#include <stdio.h>
#include <unistd.h>

static bool exists_in(const char *folder, const char *name, char path[PATH_MAX]) {
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX && access(path, F_OK) == 0;
}

// `name` is PACKAGE/REST. The package may be in the folder, or be the folder.
static bool exists_in_package(const char *folder, const char *name, char path[PATH_MAX]) {
    const char *slash = strrchr(folder, '/'), *own_name = slash ? slash + 1 : folder;
    size_t length = strcspn(name, "/");
    bool is_package = name[length] && strlen(own_name) == length && strncmp(own_name, name, length) == 0;
    return (is_package && exists_in(folder, name + length + 1, path)) || exists_in(folder, name, path);
}

static bool go_up(char *folder) {
    char *slash = strrchr(folder, '/');
    if (slash)
        *slash = '\0';
    return slash != NULL;
}

static tumble_status find_in_packages(const urdf_reader *self, char *folder, const char *name, char path[PATH_MAX]) {
    char above[PATH_MAX];
    for (const char *const *given = self->packages; given && *given; given++)
        if (realpath(*given, above) && exists_in_package(above, name, path))
            return TUMBLE_OK;
    memcpy(above, folder, strlen(folder) + 1);
    do
        if (exists_in_package(above, name, path))
            return TUMBLE_OK;
    while (go_up(above));
    // A package that has been copied under another name, with the file at its top or one folder down.
    const char *rest = name + strcspn(name, "/");
    if (*rest && (exists_in(folder, rest + 1, path) || (go_up(folder) && exists_in(folder, rest + 1, path))))
        return TUMBLE_OK;
    return FAIL(TUMBLE_BAD_INPUT,
                "cannot find the collision mesh package://%s in any folder above the file; name the package's folder "
                "in `packages`",
                name);
}

static char *after(char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

tumble_status urdf_find_mesh(const urdf_reader *self, const char *filename, char path[PATH_MAX]) {
    char text[PATH_MAX], given[PATH_MAX], folder[PATH_MAX];
    (void)snprintf(text, sizeof text, "%s", filename);
    for (char *backslash; (backslash = strchr(text, '\\'));)
        *backslash = '/';
    const char *slash = strrchr(self->path, '/');
    (void)snprintf(given, sizeof given, "%.*s.", slash ? (int)(slash + 1 - self->path) : 0, self->path);
    REQUIRE(realpath(given, folder), "cannot find the file's folder, %s", given);

    char *name = after(text, "file://") ? after(text, "file://") : text;
    char *packaged = after(name, "package://") ? after(name, "package://") : after(name, "model://");
    char *closing = strchr(name, ')');
    if (after(name, "$(find ") && closing) {
        packaged = after(name, "$(find ");
        memmove(closing, closing + 1, strlen(closing));
    }
    if (packaged)
        return find_in_packages(self, folder, packaged, path);
    REQUIRE(!strstr(name, "://"), "the collision mesh %s is not a file; only package://, model:// and file:// are read",
            filename);
    REQUIRE(exists_in(*name == '/' ? "" : folder, name + (*name == '/'), path), "cannot find the collision mesh %s",
            path);
    return TUMBLE_OK;
}
