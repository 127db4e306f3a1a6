#pragma once

#include "geometry/touch_boxes.h"
#include "rigid/meeting.h"

MEETING_KERNEL(rigid_meet_boxes, PAIR_BOXES, touch_boxes, 128)
