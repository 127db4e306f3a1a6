#pragma once

#include "geometry/touch_concave.h"
#include "rigid/meeting.h"

// An item is a candidate, with a slot for each patch.
COSTLY_KERNEL(rigid_meet_concave, 8, FIGURE_PARAMETERS, MEETING_PARAMETERS) {
    const figure_data data = GIVEN_FIGURES;
    const meeting_room room = GIVEN_ROOM;
    meeting met;
    manifold patches[MOST_PATCHES];
    if (!begin_meeting(&room, figures, PAIR_CONCAVE, item, &met))
        return;
    u32 count = touch_concave(&data, met.figures[0], met.figures[1], met.place, met.margin, patches), claimed = 0;
    for (u32 patch = 0; patch < count; patch++)
        if (is_in_reach(&met, patches + patch))
            record_contact(&room, &met, patches + patch, patch, true, &claimed);
}
