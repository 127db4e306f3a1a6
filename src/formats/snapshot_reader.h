// What the library may see of a reader beyond its public description.
#pragma once

#include "formats/columns.h"

// As tumble_reader_open, with the header's `needed_extra`.
tumble_status reader_open(const char *path, tumble_format format, const char *needed_extra, tumble_reader **reader);

const snapshot_header *reader_header(const tumble_reader *reader);
