#include "hand.h"

#include "view.h"

static const double reach_in_heights = 0.06;
static const double frames_to_arrive = 3;

// At the usual step, a grain that is struck at this speed overlaps by about 3% of its radius.
static const double most_radii_a_step = 0.005;
static const double most_heights_a_step = 0.01; // with no grains

enum { CHUNK = 4096 };

static tumble_selection chunk_from(const tumble_world *world, uint64_t first) {
    uint64_t left = tumble_count(world) - first;
    return tumble_range(first, left < CHUNK ? left : CHUNK);
}

static tumble_status limit_by_grains(hand *self, tumble_world *world) {
    double radii[CHUNK];
    for (uint64_t first = 0; first < tumble_count(world); first += CHUNK) {
        tumble_selection chunk = chunk_from(world, first);
        TRY(tumble_get_radii(world, chunk, radii));
        for (size_t i = 0; i < chunk.count; i++)
            if (radii[i] > 0)
                self->most_a_step = fmin(self->most_a_step, most_radii_a_step * radii[i]);
    }
    return TUMBLE_OK;
}

tumble_status hand_close(hand *self, tumble_world *world, int32_t world_index, const tumble_pick *pick, point facing,
                         double span) {
    point place = point_at(pick->point);
    *self = (hand){TUMBLE_PICK_NOTHING,
                   pick->id,
                   world_index,
                   place,
                   place,
                   facing,
                   .reach = reach_in_heights * span,
                   .most_a_step = most_heights_a_step * span};
    if (pick->kind == TUMBLE_PICK_NOTHING || pick->kind == TUMBLE_PICK_WALL)
        return TUMBLE_OK;
    TRY(limit_by_grains(self, world));
    if (pick->kind == TUMBLE_PICK_BODY) {
        tumble_body_state state = {.size = sizeof state};
        TRY(tumble_get_body(world, pick->id, &state));
        self->to_body = minus(point_at(state.centre_of_mass), place);
    } else if (pick->kind == TUMBLE_PICK_GRAIN) { // however near the camera is, the grain itself is in reach
        double centre[3];
        TRY(tumble_get_positions(world, tumble_list(&pick->id, 1), centre));
        self->reach = fmax(self->reach, 1.5 * length_of(minus(point_at(centre), place)));
    }
    self->holds = pick->kind;
    return TUMBLE_OK;
}

void hand_aim(hand *self, const tumble_pick *pick) {
    point origin = point_at(pick->origin), direction = point_at(pick->direction);
    double distance = dot(minus(self->goal, origin), self->facing) / dot(direction, self->facing);
    if (isfinite(distance))
        self->goal = plus(origin, distance, direction);
}

// What closes part of a gap in these steps, without outrunning the contacts.
static point velocity_to_close(const hand *self, point gap, const tumble_world *world, uint64_t steps) {
    double part_a_step = fmin(1 / (frames_to_arrive * (double)steps), self->most_a_step / length_of(gap));
    return scaled(gap, part_a_step / tumble_time_step(world));
}

// By its velocity, so that it pushes what it meets, and joints and walls still hold it.
static tumble_status drag_body(const hand *self, tumble_world *world, uint64_t steps) {
    tumble_body_state state = {.size = sizeof state};
    TRY(tumble_get_body(world, self->body, &state));
    point gap = minus(plus(self->goal, 1, self->to_body), point_at(state.centre_of_mass));
    if (!steps) {
        point_store(plus(point_at(state.position), 1, gap), state.position);
        return tumble_set_body_pose(world, self->body, state.position, NULL);
    }
    point_store(velocity_to_close(self, gap, world, steps), state.velocity);
    point_store(scaled(point_at(state.spin), 1 - 1 / frames_to_arrive), state.spin);
    return tumble_set_body_velocity(world, self->body, state.velocity, state.spin);
}

typedef struct swept {
    double vectors[CHUNK][3];
    int32_t worlds[CHUNK];
    tumble_id ids[CHUNK];
} swept;

static tumble_status sweep_chunk(const hand *self, tumble_world *world, tumble_selection chunk, point velocity) {
    static swept room;
    size_t count = 0;
    TRY(tumble_get_positions(world, chunk, room.vectors[0]));
    TRY(tumble_get_world_indices(world, chunk, room.worlds));
    TRY(tumble_get_ids(world, chunk, room.ids));
    for (size_t i = 0; i < chunk.count; i++) {
        point offset = minus(point_at(room.vectors[i]), self->place);
        if (dot(offset, offset) <= self->reach * self->reach && room.worlds[i] == self->world_index) {
            point_store(velocity, room.vectors[count]);
            room.ids[count++] = room.ids[i];
        }
    }
    return count ? tumble_set_velocities(world, tumble_list(room.ids, count), room.vectors[0]) : TUMBLE_OK;
}

tumble_status hand_act(hand *self, tumble_world *world, uint64_t steps) {
    if (self->holds == TUMBLE_PICK_BODY)
        return drag_body(self, world, steps);
    if (!steps)
        return TUMBLE_OK;
    point velocity = velocity_to_close(self, minus(self->goal, self->place), world, steps);
    for (uint64_t first = 0; first < tumble_count(world); first += CHUNK)
        TRY(sweep_chunk(self, world, chunk_from(world, first), velocity));
    self->place = plus(self->place, (double)steps * tumble_time_step(world), velocity);
    return TUMBLE_OK;
}
