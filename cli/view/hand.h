// The pointer's hold on a live world: it drags a body, or sweeps grains and particles along.
#pragma once

#include "point.h"
#include "tumble/tumble.h"

typedef struct hand {
    tumble_pick_kind holds; // TUMBLE_PICK_NOTHING when it is open
    tumble_id body;
    int32_t world_index;
    point place, goal;  // where it is, and where the pointer is
    point facing;       // the normal of the plane that it moves in
    point to_body;      // from the goal to where the body's centre of mass belongs
    double reach;       // the radius within which it sweeps
    double most_a_step; // the furthest that anything is made to move in a step
} hand;

// `span` is the length that the picture's height covers there. Walls, and nothing at all, leave it open.
tumble_status hand_close(hand *self, tumble_world *world, int32_t world_index, const tumble_pick *pick, point facing,
                         double span);

// Moves the goal to where the pick's ray meets the hand's plane.
void hand_aim(hand *self, const tumble_pick *pick);

// Before that many steps. With none, a body is simply put at the goal.
tumble_status hand_act(hand *self, tumble_world *world, uint64_t steps);
