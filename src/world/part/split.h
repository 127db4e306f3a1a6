// Making parts.
#pragma once

#include "world/part/part.h"

// Makes `world` a part. Between them, the ranks' `from` worlds have every member once; any may be NULL. `world` is
// empty, or is itself `from`.
tumble_status part_split(team *team, bool is_pinned, tumble_world *from, tumble_world *world);
