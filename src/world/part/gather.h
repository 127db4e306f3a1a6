// Copying members out of the parts.
#pragma once

#include "world/part/part.h"

// Copies every part's members into a world that has none, which rank 0 alone has.
tumble_status part_gather(tumble_world *world, tumble_world *whole);
