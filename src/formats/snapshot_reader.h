// What the library may see of a reader beyond its public description.
#pragma once

#include "formats/columns.h"

const snapshot_header *reader_header(const tumble_reader *reader);
