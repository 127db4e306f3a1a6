// How long the grains' step and the bodies' may be, for bodies that are buried in grains and pressed on every side.
#include "core/memory.h"
#include "world/world.h"

static const double COVER = 0.65; // the share of a surface that the grains which touch it hide
// The grains behind a contact give way too, at the pace of a body step.
static const double BED_SOFTNESS = 0.5;
// A forecast and its correction are stable until the body swings this far in an interval, in radians. One that is
// joined to another as heavy may swing half as far, which it does if a quarter of it is touched, or at a chosen
// `every`.
static const double LONGEST_SWING = PI;

// So that the usual spacings of outputs fall on body steps.
static const u32 USUAL_EVERIES[] = {1, 2, 5, 10, 20, 25, 50};

typedef struct step_limits {
    double grain_step, body_step;
} step_limits;

// From its bounds. A mesh may be touched within and without.
static double area_of(const collider *own) {
    vec3 half = own->half_sides;
    double share = own->solid.kind == SOLID_SPHERE ? PI / 6 : own->solid.kind == SOLID_BOX ? 1 : 0.8;
    if (own->solid.kind == SOLID_MESH)
        share = own->solid.mesh_use == MESH_CONVEX ? 1 : 1.5;
    return share * 8 * (half.x * half.y + half.y * half.z + half.z * half.x);
}

// The mean square distance of its surface from each of its body's principal axes.
static vec3 arms_squared(const body_record *record, const collider *own) {
    pose placed = pose_within(record->principal, own->offset);
    vec3 centre = vec3_add(placed.position, quaternion_turn(placed.orientation, own->middle));
    vec3 squares = vec3_times(centre, centre);
    for (int axis = 0; axis < 3; axis++) {
        vec3 side = vec3_times(own->half_sides, vec3_of(axis == 0, axis == 1, axis == 2));
        side = quaternion_turn(placed.orientation, side);
        squares = vec3_add_scaled(squares, vec3_times(side, side), own->solid.kind == SOLID_SPHERE ? 1.0 / 3 : 0.5);
    }
    return vec3_of(squares.y + squares.z, squares.z + squares.x, squares.x + squares.y);
}

// Of the grains of one radius on a body.
typedef struct burial {
    double yield;          // the sum over contacts of the acceleration that a unit force on each gives, at worst
    double contact_radius; // when they are deep
} burial;

static burial bury(const body_record *record, const collider *first, const collider *end, double radius) {
    burial found = {0, 0};
    double contacts = 0;
    vec3 turning = vec3_of(0, 0, 0);
    for (const collider *own = first; own < end; own++) {
        double root = sqrt(area_of(own)) / radius + sqrt(4 * PI), count = COVER / PI * root * root;
        double size = fmin(radius, vec3_reach(own->half_sides));
        contacts += count;
        turning = vec3_add_scaled(turning, arms_squared(record, own), count);
        found.contact_radius =
            fmax(found.contact_radius, sqrt(radius / (1 + radius * collider_curvature(own)) * DEEP_OVERLAP * size));
    }
    found.yield =
        fmax(contacts / record->mass, vec3_reach(spin_from_momentum(record->moments, quaternion_identity(), turning)));
    return found;
}

// `mass` is a contact's effective one. The limit on the grains' step is that of pairs.c.
static void limit_by_pair(u32 model, const pair_values *pair, burial burial, double mass, step_limits *limits) {
    double width = model == MODEL_HERTZ ? burial.contact_radius : 1;
    double square = fmax(pair->stiffness, pair->tangential_stiffness) * width * burial.yield;
    double damper = fmax(pair->normal_ratio, pair->tangential_ratio) * sqrt(pair->stiffness * width * mass) +
                    (model == MODEL_SPRING ? pair->normal_rate + pair->tangential_rate
                                           : fmax(pair->normal_rate, pair->tangential_rate) * mass);
    double decay = damper * burial.yield / 2;
    limits->grain_step = fmin(limits->grain_step, 2 / (sqrt(decay * decay + square) + decay));
    limits->body_step = fmin(limits->body_step, LONGEST_SWING / sqrt(BED_SOFTNESS * square));
}

static void limit_by_body(const tumble_world *world, const pair_table *pairs, const collider *first,
                          const collider *end, step_limits *limits) {
    const body_record *record = world->dynamics.bodies + first->body;
    const grain_extremes *sizes = &world->granular.extremes;
    const pair_values *row = pairs->values + (size_t)world->bodies.bodies[first->body].material * pairs->material_count;
    const double radii[] = {sizes->least_radius, sizes->largest_radius};
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        burial burial = bury(record, first, end, radii[i]);
        for (u32 material = 0; material < pairs->material_count; material++) {
            const material_use *use = world->materials.uses + material;
            double grain_mass = use->least_mass * pow(radii[i] / radii[0], 3);
            if (use->has_grains)
                limit_by_pair(pairs->kind.model, row + material, burial,
                              1 / (1 / record->mass + (grain_mass > 0 ? 1 / grain_mass : 0)), limits);
        }
    }
}

static tumble_status find_limits(const tumble_world *world, step_limits *limits) {
    *limits = (step_limits){INFINITY, INFINITY};
    if (!coupling_is_on(world))
        return TUMBLE_OK;
    pair_table pairs;
    tumble_status status = materials_mix(&world->materials, &pairs);
    const collider *first = world->bodies.colliders, *last = first + world->bodies.collider_count;
    for (const collider *end = first; first < last && !status; first = end) {
        while (end < last && end->body == first->body)
            end++;
        if (body_is_dynamic(&world->bodies, first->body))
            limit_by_body(world, &pairs, first, end, limits);
    }
    free(pairs.values);
    return status;
}

tumble_status coupling_limit_time_step(tumble_world *world, double *stable_step) {
    step_limits limits;
    TRY(find_limits(world, &limits));
    *stable_step = fmin(*stable_step, limits.grain_step);
    return TUMBLE_OK;
}

tumble_status tumble_stable_body_step(tumble_world *world, double *body_step) {
    step_limits limits;
    REQUIRE(world && body_step, "the world or the place for its step is NULL");
    TRY(find_limits(world, &limits));
    *body_step = limits.body_step;
    return TUMBLE_OK;
}

tumble_status coupling_choose_every(tumble_world *world, u32 *every) {
    double limit;
    if (world->dynamics.settings.every) {
        *every = (u32)world->dynamics.settings.every;
        return TUMBLE_OK;
    }
    TRY(tumble_stable_body_step(world, &limit));
    *every = 1;
    for (size_t i = 0; i < COUNT_OF(USUAL_EVERIES) && USUAL_EVERIES[i] * world->clock.time_step <= limit / 2; i++)
        *every = USUAL_EVERIES[i];
    return TUMBLE_OK;
}

tumble_status tumble_get_solver_every(tumble_world *world, uint64_t *every) {
    REQUIRE(world && every, "the world or the place for the count is NULL");
    u32 chosen = 1;
    if (coupling_is_on(world))
        TRY(coupling_choose_every(world, &chosen));
    *every = chosen;
    return TUMBLE_OK;
}
