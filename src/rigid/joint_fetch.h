// Setting up a joint whose bodies lie in the solver's arrays.
#pragma once

#include "rigid/joint_system.h"

PORTABLE bool fetch_joint(const joint_room *room, u32 joint, joint_system *system) {
    joint_link link = room->links[joint];
    UNROLL
    for (u32 side = 0; side < 2; side++) {
        u32 body = body_of_link(link, side);
        joint_end end = {room->strides + body, room->attitudes + body, room->turns + body, room->bases + body};
        system->ends[side] = end;
    }
    return place_joint(link.type, room->terms + joint, span_of_link(room->states, link), system);
}
