// Fills for a world that is split among ranks.
#pragma once

#include "scene/fill/ball_grid.h"
#include "team/dealing.h"
#include "tumble/fill.h"

// As tumble_fill. A team may make a lattice together: each rank is given every obstacle, and gets a stretch of the
// grains, with their volume alone.
tumble_status fill_make(const tumble_fill_def *def, team *team, tumble_filling *filling);

typedef struct obstacle {
    tumble_id id;
    ball ball;
} obstacle;

// Closes up the list, without those that are too far from the fill to make a difference to it.
tumble_status fill_keep_near(const tumble_fill_def *def, obstacle *obstacles, size_t *count);
