// A file that appears under its name only when whole and on the disk, even across a crash or a power cut.
// It is written as ".NAME.partial" in the same folder, so a rerun reuses what a killed process left.
#pragma once

#include "core/error.h"

#include <stdint.h>
#include <stdio.h>

typedef struct atomic_file {
    FILE *stream; // for reading and writing; stdio's errors need no checks, since committing finds them
    char *path, *temporary_path;
} atomic_file;

// On failure `file` is left zeroed.
tumble_status atomic_file_open(atomic_file *file, const char *path);

tumble_status atomic_file_write(atomic_file *file, const void *bytes, size_t count);

// Fails if any write to the stream has. Call it straight after them, while errno still holds the cause.
tumble_status atomic_file_check(const atomic_file *file);

// Both release `file` and zero it. A failed commit removes the temporary and keeps any earlier file.
tumble_status atomic_file_commit(atomic_file *file);
void atomic_file_abandon(atomic_file *file); // does nothing to a zeroed one

// Makes a new name last. Cuts `path` short.
void sync_folder_of(char *path);

// TUMBLE_IO_ERROR or TUMBLE_NO_MEMORY, with "cannot write PATH: " and the meaning of the errno value `cause`.
tumble_status write_failure(const char *path, int cause);
