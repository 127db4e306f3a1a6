// Public structs that begin with their size, which lets programs built against an older header keep working.
#pragma once

#include "core/error.h"

#include <stddef.h>

// Lays the caller's struct over `ours`, which holds the defaults. `what` is the struct's name.
tumble_status sized_read(void *ours, const void *callers, const char *what);

// Fills as much of the caller's struct as it has room for.
tumble_status sized_write(void *callers, const void *ours, const char *what);

// Reserved bytes must be zero: a newer version may have given them a meaning, which this one would ignore.
tumble_status sized_check_reserved(const void *reserved, size_t bytes, const char *what);
