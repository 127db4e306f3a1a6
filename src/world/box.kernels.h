// Particles in the domain, and the images of it that mutual gravity sums over.
#pragma once

#include "grains/rows.h"
#include "world/box_settings.h"

// An item is a row, from `first_row` on. Until a grain takes a step, the table's velocity is the one that is shown.
KERNEL(box_wrap, IN(box_settings, box), OUT(vec3, positions), OUT(vec3, velocities), FORMS, IN(u32, materials),
       VALUE(u32, first_row)) {
    u32 row = first_row + item;
    vec3 position = positions[row], velocity = wrap_particle(box, 0, &position, velocities[row]);
    positions[row] = position;
    if (!(IS_GRAIN(row) && materials[row] & MATERIAL_FIXED))
        velocities[row] = velocity;
}

KERNEL(box_mark_departed, IN(box_settings, box), IN(vec3, positions), FORMS, OUT(u32, marks), OUT(u32, departures),
       VALUE(u32, first_row)) {
    u32 row = first_row + item;
    marks[row] = !IS_GRAIN(row) && !is_in_box(box, positions[row]);
    if (marks[row])
        atomic_add_u32(departures, 1);
}

// An item is a pair of opposite images, so that forces are equal and opposite. Each row of sliding images is kept
// within half a period of straight across: as it slides, one box leaves its far end and another joins the near end.
KERNEL(box_place_images, IN(box_settings, box), OUT(vec3, images), VALUE(double, ahead)) {
    vec3 period = box->period;
    i32 rings[3] = {period.x > 0 ? box->ghosts : 0, period.y > 0 ? box->ghosts : 0, period.z > 0 ? box->ghosts : 0};
    i32 boxes[3], rest = (i32)item;
    for (u32 axis = 0; axis < 3; axis++) {
        boxes[axis] = rest % (2 * rings[axis] + 1) - rings[axis];
        rest /= 2 * rings[axis] + 1;
    }
    vec3 shift = vec3_of(boxes[0] * period.x, boxes[1] * period.y, boxes[2] * period.z);
    if (box->slide_period > 0) {
        double slid = boxes[box->orbit > 0 ? 0 : 1] * box_offset(box, halt_pass(halt) + ahead);
        shift = boosted(shift, box->orbit > 0, slid - box->slide_period * rint(slid / box->slide_period));
    }
    images[2 * (u64)item] = shift;
    images[2 * (u64)item + 1] = vec3_scale(shift, -1);
}
