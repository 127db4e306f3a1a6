// Making parts.
#pragma once

#include "world/part/part.h"

// Makes an empty world into a part. Between them, the ranks' `whole` worlds have every member once; any may be NULL.
tumble_status part_split(team *team, bool is_pinned, tumble_world *whole, tumble_world *empty);
