// Between callers' arrays and the state. Unless it says otherwise, a kernel's item is a row of the whole batch.
#pragma once

#include "grains/rows.h"
#include "rigid/joint.h"
#include "rigid/prescribed.h"
#include "rigid/shapes.h"
#include "world/array_numbers.h"
#include "world/body_forecast.h"

// `order` has the table's row for each of the array's, or is null where they are the same.
#define ROWS IN(u32, order), VALUE(u32, rows)
#define CHOSEN_ROWS_OF_WORLDS ROWS, IN(u32, chosen)

// An item is a world. A null mask chooses all.
KERNEL(array_choose, GIVEN(mask), OUT(u32, chosen)) {
    chosen[item] = !mask || number_at(mask, mask_type, item) != 0;
}

// What a row must be beyond finite. A particle may have a mass of zero, and no spin but that.
enum { ROW_ANY, ROW_NOT_ZERO, ROW_MASS, ROW_SPIN };
enum { FAULT_NONE, FAULT_TOO_LARGE, FAULT_TOO_SMALL, FAULT_ZERO, FAULT_SPINS, FAULT_NOT_FINITE, FAULT_KINDS };

// For each kind of fault, `faults` rises to the complement of the first row that has it.
KERNEL(array_check, GIVEN(values), CHOSEN_ROWS_OF_WORLDS, VALUE(u32, width), VALUE(u32, rule), VALUE(double, most),
       VALUE(u32, has_particles), IN(u32, forms), OUT(u32, faults)) {
    if (chosen && !chosen[item / rows])
        return;
    bool is_particle = has_particles && !(forms && forms[order ? order[item] : item] != FORM_PARTICLE);
    double largest = 0, first = number_at(values, values_type, (u64)item * width);
    u32 fault = FAULT_NONE;
    for (u32 i = 0; i < width; i++) {
        double value = number_at(values, values_type, (u64)item * width + i);
        fault = isfinite(value) ? fault : FAULT_NOT_FINITE;
        largest = fmax(largest, fabs(value));
    }
    if (fault == FAULT_NONE && largest > most && !is_particle)
        fault = FAULT_TOO_LARGE;
    else if (fault == FAULT_NONE && rule == ROW_MASS && first < (is_particle ? 0 : 1 / most))
        fault = FAULT_TOO_SMALL;
    else if (fault == FAULT_NONE && rule == ROW_NOT_ZERO && largest < 1e-150)
        fault = FAULT_ZERO;
    else if (fault == FAULT_NONE && rule == ROW_SPIN && is_particle && largest > 0)
        fault = FAULT_SPINS;
    if (fault != FAULT_NONE)
        atomic_raise_u32(faults + fault, ~item);
}

// A null column reads as zero.
KERNEL(array_get_column, IN(double, column), ROWS, VALUE(u32, width), FILLED(values)) {
    u64 row = order ? order[item] : item;
    for (u32 i = 0; i < width; i++)
        put_number(values, values_type, (u64)item * width + i, column ? column[row * width + i] : 0);
}

// `next_steps`, unless it is null, is cleared.
KERNEL(array_set_column, OUT(double, column), CHOSEN_ROWS_OF_WORLDS, VALUE(u32, width), GIVEN(values),
       OUT(double, next_steps)) {
    u64 row = order ? order[item] : item;
    if (!chosen[item / rows])
        return;
    for (u32 i = 0; i < width; i++)
        column[row * width + i] = number_at(values, values_type, (u64)item * width + i);
    if (next_steps)
        next_steps[row] = 0;
}

// `origins` has each body's own axes in those of the solver.
PORTABLE pose own_pose(GLOBAL const rigid_state *state, pose origin) {
    pose principal = {state->position, state->orientation};
    return pose_then(principal, origin);
}

// `grain_loads` is null in a world with no grains.
KERNEL(array_get_bodies, VALUE(u32, quantity), IN(u32, order), IN(rigid_body, bodies), IN(rigid_state, states),
       IN(pose, origins), IN(rigid_load, loads), IN(double, grain_loads), FILLED(values)) {
    u32 body = order[item];
    vec3 found = quantity == QUANTITY_BODY_SPINS ? states[body].spin : states[body].velocity;
    if (quantity == QUANTITY_BODY_MASSES) {
        put_number(values, values_type, item, bodies[body].mass);
        return;
    }
    if (quantity == QUANTITY_BODY_ORIENTATIONS) {
        quaternion turn = own_pose(states + body, origins[body]).orientation;
        put_number(values, values_type, 4 * (u64)item, turn.w);
        put_vector(values, values_type, 4 * (u64)item + 1, turn.axis);
        return;
    }
    if (quantity == QUANTITY_BODY_POSITIONS) {
        found = own_pose(states + body, origins[body]).position;
    } else if (quantity == QUANTITY_BODY_FORCES || quantity == QUANTITY_BODY_TORQUES) {
        found = quantity == QUANTITY_BODY_FORCES ? bodies[body].force : bodies[body].torque;
    } else if (quantity >= QUANTITY_CONTACT_FORCES) {
        bool is_force = quantity == QUANTITY_CONTACT_FORCES;
        found = is_force ? loads[body].force : loads[body].torque;
        if (grain_loads)
            found = vec3_add(found, vec3_load(grain_loads + (u64)body * LOAD_WORDS + (is_force ? 0 : 3)));
    }
    put_vector(values, values_type, 3 * (u64)item, found);
}

PORTABLE rigid_state moved_to(rigid_state state, pose origin, pose own) {
    pose none = {vec3_of(0, 0, 0), quaternion_identity()};
    pose principal = pose_then(own, pose_within(origin, none));
    state.position = principal.position, state.orientation = principal.orientation;
    return state;
}

// `forecasts` is null in a world with no grains.
KERNEL(array_set_bodies, VALUE(u32, quantity), CHOSEN_ROWS_OF_WORLDS, IN(pose, origins), GIVEN(values),
       OUT(rigid_body, bodies), OUT(rigid_state, states), OUT(body_forecast, forecasts)) {
    u32 number = order[item];
    if (!chosen[item / rows])
        return;
    GLOBAL rigid_body *body = bodies + number;
    rigid_state state = states[number];
    pose own = own_pose(states + number, origins[number]);
    if (quantity == QUANTITY_BODY_MASSES) {
        double mass = number_at(values, values_type, item);
        body->moments = vec3_scale(body->moments, mass / body->mass), body->mass = mass;
    } else if (quantity == QUANTITY_BODY_ORIENTATIONS) {
        own.orientation = quaternion_normalised(quaternion_of(number_at(values, values_type, 4 * (u64)item),
                                                              vector_at(values, values_type, 4 * (u64)item + 1)));
        state = moved_to(state, origins[number], own);
    } else {
        vec3 given = vector_at(values, values_type, 3 * (u64)item);
        if (quantity == QUANTITY_BODY_POSITIONS)
            state.position = vec3_add(given, vec3_sub(state.position, own.position));
        else if (quantity == QUANTITY_BODY_VELOCITIES)
            state.velocity = with_imposed(body->imposed_velocity, given);
        else if (quantity == QUANTITY_BODY_SPINS)
            state.spin = with_imposed(body->imposed_spin, given);
        else if (vec3_reach(vec3_sub(given, quantity == QUANTITY_BODY_FORCES ? body->force : body->torque)) == 0)
            return;
        else if (quantity == QUANTITY_BODY_FORCES)
            body->force = given;
        else
            body->torque = given;
    }
    if (forecasts && (quantity == QUANTITY_BODY_VELOCITIES || quantity == QUANTITY_BODY_SPINS))
        forecasts[number].flags &= ~(u32)(quantity == QUANTITY_BODY_SPINS ? SPIN_IS_BEHIND : VELOCITY_IS_BEHIND);
    if (forecasts && quantity <= QUANTITY_BODY_ORIENTATIONS)
        forecasts[number].lag = forecasts[number].lag_turn = vec3_of(0, 0, 0);
    state.stillness = 0, state.is_asleep = false;
    states[number] = state;
}

// Each of `order` is a joint's number times COORDINATES, plus the coordinate.
KERNEL(array_get_coordinates, VALUE(u32, quantity), IN(u32, order), IN(joint_reading, readings),
       IN(joint_state, joint_states), IN(joint_terms, terms), FILLED(values)) {
    u32 joint = order[item] / COORDINATES, coordinate = order[item] % COORDINATES;
    double found = terms[joint].motors[coordinate].x;
    if (quantity == QUANTITY_JOINT_POSITIONS)
        found = readings[joint].position[coordinate];
    else if (quantity == QUANTITY_JOINT_SPEEDS)
        found = readings[joint].speed[coordinate];
    else if (quantity == QUANTITY_JOINT_EFFORTS)
        found = coordinate ? joint_states[joint].efforts.y : joint_states[joint].efforts.x;
    put_number(values, values_type, item, found);
}

// Items that share a body all write the same to it. `states` is null where nothing sleeps.
KERNEL(array_set_targets, CHOSEN_ROWS_OF_WORLDS, GIVEN(values), IN(joint_link, links), OUT(joint_terms, terms),
       OUT(rigid_state, states)) {
    u32 joint = order[item] / COORDINATES;
    GLOBAL real4 *motor = terms[joint].motors + order[item] % COORDINATES;
    real target = (real)number_at(values, values_type, item);
    if (motor->w == MOTOR_SPEED && motor->z > 0)
        target = real_clamp(target, -motor->z, motor->z);
    if (!chosen[item / rows] || target == motor->x)
        return;
    motor->x = target;
    for (u32 side = 0; side < 2 && states; side++)
        if (!(links[joint].bodies[side] & WALL_MARK))
            states[links[joint].bodies[side]].stillness = 0, states[links[joint].bodies[side]].is_asleep = false;
}
