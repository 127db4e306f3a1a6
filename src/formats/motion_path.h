// The path of a driven body: a CSV file with the columns time, x, y, z and perhaps qw, qx, qy, qz.
#pragma once

#include "core/error.h"

#include <stddef.h>

enum { PATH_COLUMNS = 8 };

// Gives rows of those eight, by rising time and with unit quaternions. The caller frees them; a failure leaves none.
tumble_status motion_path_read(const char *path, double **rows, size_t *count);
