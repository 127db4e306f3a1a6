// Checkpoints as bytes, to compare and to damage.
#pragma once

#include "support/testing.h"

typedef struct contents {
    unsigned char *bytes; // to free
    size_t size;
} contents;

contents read_file(const char *path);
const char *write_file(const void *bytes, size_t size); // gives the path, which ends in "damaged.h5"
void assert_file_holds(const char *path, contents expected);

// Saves and destroys the world, and loads it on the back end under test.
tumble_world *reloaded(tumble_world *world);
