#include "bookmarks.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <unistd.h>

static const uint64_t most_bytes = 1U << 30;

// Saving and loading go by name, so a bookmark has one while they last.
typedef struct passing_name {
    char folder[PATH_MAX], path[PATH_MAX + 16];
} passing_name;

static bool make_name(passing_name *name) {
    const char *parent = getenv("TMPDIR");
    (void)snprintf(name->folder, sizeof name->folder, "%s/tumble-view-XXXXXX", parent && *parent ? parent : "/tmp");
    return mkdtemp(name->folder) && snprintf(name->path, sizeof name->path, "%s/world.h5", name->folder) > 0;
}

static void remove_name(const passing_name *name) {
    (void)unlink(name->path);
    (void)rmdir(name->folder);
}

static int save_nameless(tumble_world *world) {
    passing_name name;
    if (!make_name(&name))
        return -1;
    int file = tumble_world_save(world, name.path) ? -1 : open(name.path, O_RDONLY | O_CLOEXEC);
    remove_name(&name);
    return file;
}

static void drop(bookmarks *self, size_t index) {
    (void)close(self->kept[index].file);
    memmove(self->kept + index, self->kept + index + 1, (--self->count - index) * sizeof *self->kept);
}

static bool is_too_full(const bookmarks *self) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < self->count; i++)
        bytes += self->kept[i].bytes;
    return self->count > MOST_BOOKMARKS || (self->count > 2 && bytes > most_bytes);
}

// The one whose loss leaves the shortest gap.
static size_t least_needed(const bookmarks *self) {
    const bookmark *kept = self->kept;
    size_t least = 1;
    for (size_t i = 2; i + 1 < self->count; i++)
        if (kept[i + 1].step - kept[i - 1].step < kept[least + 1].step - kept[least - 1].step)
            least = i;
    return least;
}

void bookmarks_add(bookmarks *self, tumble_world *world) {
    uint64_t step = tumble_steps_taken(world);
    if (self->count && self->kept[self->count - 1].step > step)
        return;
    int file = save_nameless(world);
    if (file < 0)
        return;
    self->kept[self->count++] = (bookmark){step, (uint64_t)lseek(file, 0, SEEK_END), file};
    while (is_too_full(self))
        drop(self, least_needed(self));
}

void bookmarks_drop_from(bookmarks *self, uint64_t step) {
    while (self->count > 1 && self->kept[self->count - 1].step >= step)
        drop(self, self->count - 1);
}

void bookmarks_clear(bookmarks *self) {
    while (self->count)
        drop(self, self->count - 1);
}

const bookmark *bookmarks_find(const bookmarks *self, uint64_t step) {
    size_t after = self->count;
    while (after && self->kept[after - 1].step > step)
        after--;
    return after ? &self->kept[after - 1] : NULL;
}

tumble_world *bookmark_load(const bookmark *self, const tumble_device_def *device) {
    passing_name name;
    tumble_world *world = NULL;
    if (!make_name(&name))
        return NULL;
    int copy = open(name.path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    off_t done = 0;
    while (copy >= 0 && sendfile(copy, self->file, &done, self->bytes) > 0)
        continue;
    if (copy >= 0 && close(copy) == 0 && tumble_world_load(name.path, device, &world))
        world = NULL;
    remove_name(&name);
    return world;
}
