// The softened pull of a thick exponential disc.
#pragma once

#include "scene/generate/sources.h"

// Adds the pull at `radius` and the heights 0, `height_step`, ... to `count` entries of `column`.
void disc_gravity_add(const source *disc, double radius, double height_step, int count, pull *column);
