// Saved states of a live world, from which it is wound back. They are files with no name, so none can be left behind.
#pragma once

#include "tumble/tumble.h"

enum { MOST_BOOKMARKS = 32 };

typedef struct bookmark {
    uint64_t step, bytes;
    int file;
} bookmark;

// Starts zeroed.
typedef struct bookmarks {
    bookmark kept[MOST_BOOKMARKS + 1]; // by step; the first is the scene's start, and only clearing drops it
    size_t count;
} bookmarks;

// Does nothing if the state cannot be saved, as on a full disk: winding back then starts from further off.
void bookmarks_add(bookmarks *self, tumble_world *world);
void bookmarks_drop_from(bookmarks *self, uint64_t step);
void bookmarks_clear(bookmarks *self);

// The latest at or before `step`, or NULL.
const bookmark *bookmarks_find(const bookmarks *self, uint64_t step);
tumble_world *bookmark_load(const bookmark *self, const tumble_device_def *device); // NULL if it cannot
