#pragma once

#include "geometry/touch_round.h"
#include "rigid/meeting.h"

MEETING_KERNEL(rigid_meet_round, PAIR_ROUND, touch_round, 512)
