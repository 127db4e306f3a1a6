// Listing the things of one world, from the state as the solvers keep it.
#pragma once

#include "grains/clump.h"
#include "grains/domain.h"
#include "grains/report.h"
#include "picture/thing.h"
#include "rigid/bodies.h"

PORTABLE bool is_cut_away(GLOBAL const listing *asked, vec3 centre) {
    return !(vec3_dot(vec3_sub(centre, asked->cut_point), asked->cut_normal) <= 0); // or not finite
}

PORTABLE u32 form_of_row(GLOBAL const listing *asked, GLOBAL const u32 *forms, u32 row) {
    return asked->has_forms ? forms[row] : (u32)FORM_PARTICLE;
}

#define ROWS_TO_LIST \
    IN(listing, asked), IN(vec3, positions), IN(u32, forms), IN(clump_template, templates), OUT(u32, starts)

PICTURE_KERNEL(picture_count_rows, 4096, ROWS_TO_LIST, IN(u32, worlds)) {
    u32 form = form_of_row(asked, forms, item);
    bool is_shown = worlds[item] == asked->world && !is_cut_away(asked, positions[item]);
    starts[item] = !is_shown ? 0 : form < FORM_CLUMP ? 1 : templates[form - FORM_CLUMP].member_count;
}

PICTURE_KERNEL(picture_list_rows, 4096, ROWS_TO_LIST, IN(vec3, velocities), IN(double, radii),
               IN(quaternion, orientations), IN(u64, ids), IN(u32, groups), IN(double, values),
               IN(clump_member, members), OUT(thing, things), OUT(thing, followed)) {
    u32 form = form_of_row(asked, forms, item), colouring = asked->colouring;
    bool is_grain = form != FORM_PARTICLE;
    double radius = is_grain ? radii[item] : 0, value = NAN;
    if (colouring == BY_SPEED)
        value = vec3_length(velocities[item]);
    else if (is_grain && colouring != BY_GROUP)
        value = colouring == BY_RADIUS ? radius : asked->has_values ? values[item] : value;
    thing whole = {positions[item], radius, value, ids[item], (u32)(is_grain ? THING_GRAIN : THING_PARTICLE),
                   groups[item]};
    if (whole.id == asked->followed)
        *followed = whole;
    for (u32 place = starts[item]; place < starts[item + 1]; place++) {
        thing part = whole;
        if (form >= FORM_CLUMP) {
            clump_member member = members[templates[form - FORM_CLUMP].first_member + place - starts[item]];
            part.centre = vec3_add_scaled(whole.centre, quaternion_turn(orientations[item], member.centre), radius);
            part.radius = member.radius * radius;
        }
        things[place] = part;
    }
}

PORTABLE vec3 end_of_cord(GLOBAL const rigid_state *states, u32 body, vec3 anchor) {
    return body == IN_WORLD_AXES ? anchor
                                 : vec3_add(states[body].position, quaternion_turn(states[body].orientation, anchor));
}

// As a capsule. Gives the radius that bounds it.
PORTABLE double stretch_cord(GLOBAL const rigid_state *states, GLOBAL drawn_shape *cord) {
    vec3 from = end_of_cord(states, cord->body, cord->pose.position);
    vec3 span = vec3_sub(end_of_cord(states, cord->other_body, cord->middle), from);
    double length = vec3_length(span), radius = cord->solid.size.x, sign = span.z < 0 ? -1 : 1;
    cord->pose.position = vec3_add_scaled(from, span, 0.5);
    if (length > 0) // the shortest turn from z to whichever way along it is nearer
        cord->pose.orientation =
            quaternion_normalised(quaternion_of(length + fabs(span.z), vec3_of(-sign * span.y, sign * span.x, 0)));
    cord->solid.size.z = fmax(length / 2, radius);
    cord->middle = vec3_of(0, 0, 0), cord->half_sides = vec3_of(radius, radius, cord->solid.size.z + radius);
    return cord->half_sides.z;
}

// Completes what the host has begun for each shape, and puts it after the rows' things.
PICTURE_KERNEL(picture_list_shapes, 1024, IN(listing, asked), IN(rigid_state, states), IN(thing, begun),
               OUT(drawn_shape, shapes), OUT(thing, things), VALUE(u32, first)) {
    GLOBAL drawn_shape *shape = shapes + item;
    thing made = begun[item];
    if (made.kind == THING_BODY) {
        rigid_state state = states[shape->body];
        pose body = {state.position, state.orientation};
        shape->pose = pose_then(body, shape->pose);
        made.value = asked->colouring == BY_SPEED ? vec3_length(state.velocity) : made.value;
        made.kind = state.is_absent || is_cut_away(asked, state.position) ? THING_ABSENT : THING_BODY;
    }
    if (made.kind == THING_CORD) {
        bool is_loose = (shape->body != IN_WORLD_AXES && states[shape->body].is_absent) ||
                        (shape->other_body != IN_WORLD_AXES && states[shape->other_body].is_absent);
        made.radius = stretch_cord(states, shape);
        made.kind = is_loose || is_cut_away(asked, shape->pose.position) ? THING_ABSENT : THING_CORD;
    }
    made.centre = vec3_add(shape->pose.position, quaternion_turn(shape->pose.orientation, shape->middle));
    things[first + item] = made;
}

// Takes one at random from each of `wanted` equal runs, since a steady stride might keep to one face of a lattice.
PICTURE_KERNEL(picture_sample, 4096, IN(thing, things), IN(drawn_shape, shapes), VALUE(u32, first_shape),
               VALUE(u32, first), VALUE(u32, count), VALUE(u32, wanted), OUT(thing_sample, samples)) {
    u32 from = (u32)((u64)item * count / wanted), until = (u32)(((u64)item + 1) * count / wanted);
    u32 number = first + from + (item * 2654435761U >> 8) % (until - from);
    thing own = things[number];
    thing_sample sample = {own, vec3_of(own.radius, own.radius, own.radius)};
    if (number >= first_shape && shapes[number - first_shape].solid.kind != SOLID_SPHERE)
        sample.reach = reach_of(shapes[number - first_shape].pose.orientation, shapes[number - first_shape].half_sides);
    samples[item] = sample;
}

// A grain's largest force is the unit in which its moments are summed, so that their order cannot matter.
#define MOMENT_UNITS 0x1p30

PICTURE_KERNEL(picture_largest_forces, 4096, IN(contact_record, records), OUT(u32, largest)) {
    u32 size = bits_of_float((float)vec3_length(records[item].force));
    atomic_raise_u32(largest + records[item].row, size);
    if (!(records[item].other_key & WALL_KEY))
        atomic_raise_u32(largest + records[item].other_row, size);
}

PICTURE_KERNEL(picture_sum_moments, 4096, IN(contact_record, records), IN(grain_settings, settings),
               VALUE(double, shear_offset), IN(vec3, positions), IN(double, radii), IN(u32, largest),
               OUT(u64, moments)) {
    contact_record record = records[item];
    for (u32 side = 0; side < (record.other_key & WALL_KEY ? 1U : 2U); side++) {
        u32 row = side ? record.other_row : record.row;
        vec3 to_member = vec3_sub(side ? record.other_centre : record.centre, positions[row]);
        vec3 arm = vec3_add_scaled(vec3_sub(record.point, record.centre), record.normal, side * record.distance);
        arm = vec3_add(arm, nearest_image(settings, shear_offset, to_member));
        double unit = float_of_bits(largest[row]) * radii[row] / MOMENT_UNITS;
        if (unit > 0)
            atomic_add_u64(moments + row, (u64)(i64)(vec3_dot(arm, record.force) / (side ? unit : -unit)));
    }
}

PICTURE_KERNEL(picture_contact_values, 4096, IN(double, radii), IN(u32, largest), IN(u64, moments),
               VALUE(u32, wants_pressure), OUT(double, values)) {
    double force = float_of_bits(largest[item]), area = 4 * PI * radii[item] * radii[item];
    values[item] = wants_pressure ? force * ((double)(i64)moments[item] / MOMENT_UNITS) / area : force;
}
