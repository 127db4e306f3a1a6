#pragma once

#include "geometry/touch_convex.h"
#include "rigid/meeting.h"

MEETING_KERNEL(rigid_meet_convex, PAIR_CONVEX, touch_convex, 32)
