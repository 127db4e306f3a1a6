// Where a shape stands at the start of a step, and the box of all that it may touch in it.
#pragma once

#include "rigid/box_tree.h"

PORTABLE float finite_or_zero(double length) {
    return length < (double)INFINITY ? (float)length : 0;
}

PORTABLE real3 half_sides_turned(GLOBAL const figure *own, real4 orientation) {
    real3 half_sides = real3_narrow(own->half_sides);
    if (own->solid.kind == SOLID_SPHERE || own->solid.kind == SOLID_PLANE)
        return half_sides;
    real3 x = real3_abs(rotation_turn(orientation, real3_of(half_sides.x, 0, 0)));
    real3 y = real3_abs(rotation_turn(orientation, real3_of(0, half_sides.y, 0)));
    real3 z = real3_abs(rotation_turn(orientation, real3_of(0, 0, half_sides.z)));
    return real3_min(real3_add(real3_add(x, y), z), real3_all((real)own->reach));
}

PORTABLE box swept_box(GLOBAL const figure *own, const placed_shape *placed) {
    real4 orientation = rotation_narrow(placed->orientation);
    real3 middle = rotation_turn(orientation, real3_narrow(own->middle)), sides = half_sides_turned(own, orientation);
    if (own->solid.mesh_use == MESH_GROUND) { // solid beneath, for as far as it is wide
        real3 down = rotation_turn(orientation, real3_of(0, 0, -(real)own->reach));
        middle = real3_add(middle, down), sides = real3_add(sides, real3_abs(down));
    }
    const float centre[] = {(float)middle.x, (float)middle.y, (float)middle.z};
    const float reach[] = {(float)sides.x, (float)sides.y, (float)sides.z};
    float room = 1.01F * (placed->slack + CONTACT_MARGIN * finite_or_zero(own->thickness));
    box swept;
    UNROLL
    for (u32 axis = 0; axis < 3; axis++) {
        swept.low[axis] = centre[axis] - reach[axis] - room + MIN(placed->sweep[axis], 0);
        swept.high[axis] = centre[axis] + reach[axis] + room + MAX(placed->sweep[axis], 0);
    }
    return swept;
}

// How far spin may take the surface towards anything. A sphere's own does not.
PORTABLE double travel_by_spin(GLOBAL const figure *own, vec3 offset, double angle) {
    double turning_reach = own->solid.kind == SOLID_SPHERE ? 0 : vec3_length(own->middle) + finite_or_zero(own->reach);
    return (vec3_length(offset) + turning_reach) * fmin(angle, 2.0);
}

#define PLACING_PARAMETERS                                                                                            \
    IN(shape_label, labels), IN(pose, offsets), IN(figure, figures), IN(rigid_body, bodies), IN(rigid_state, states), \
        IN(outside_pull, pulls), IN(tree_plan, plan), VALUE(double, step)

typedef struct placing {
    EACH(MEMBER, PLACING_PARAMETERS)
} placing;

PORTABLE placed_shape place_shape(const placing *job, u32 shape) {
    shape_label label = job->labels[shape];
    pose offset = job->offsets[shape];
    GLOBAL const figure *own = job->figures + label.figure;
    GLOBAL const rigid_body *body = job->bodies + label.body;
    rigid_state state = job->states[label.body];
    double step = job->step;
    vec3 sweep = vec3_scale(state.velocity, step);
    double slack = travel_by_spin(own, offset.position, vec3_length(state.spin) * step) +
                   vec3_length(acceleration_of_body(body, job->pulls[label.body].acceleration)) * step * step;
    bool is_still = body->traits & BODY_IS_DYNAMIC ? state.is_asleep : state.stillness > 0;
    placed_shape placed = {vec3_add(state.position, quaternion_turn(state.orientation, offset.position)),
                           {{0}, {0}},
                           {(float)sweep.x, (float)sweep.y, (float)sweep.z},
                           (float)slack,
                           label.figure,
                           label.material,
                           label.traits | (is_still ? SHAPE_IS_STILL : 0) | (state.is_absent ? SHAPE_IS_ABSENT : 0),
                           label.rank,
                           quaternion_product(state.orientation, offset.orientation),
                           body->world,
                           {0}};
    placed.swept = swept_box(own, &placed);
    return placed;
}

// Its swept box, from the tree's origin.
PORTABLE box box_of_placed(const placing *job, const placed_shape *placed) {
    return box_moved(placed->swept, vec3_sub(placed->position, job->plan->origin), 0);
}
