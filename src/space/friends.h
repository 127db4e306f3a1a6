// Friends of friends: which balls are joined by chains of overlaps. On the host, in time near N log N however sizes
// and crowding vary.
#pragma once

#include "core/error.h"
#include "core/vector.h"

typedef struct friend_ball {
    vec3 centre;
    double radius;
    u32 owner; // balls with one owner are joined from the start
} friend_ball;

// `leaders` gets, for each owner, the lowest owner that it is joined to. The balls are reordered.
tumble_status friends_join(friend_ball *balls, size_t count, u32 *leaders, u32 owner_count);
