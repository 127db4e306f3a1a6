// Crowds of grains so soft that they pass through each other, and their contacts found by trying every pair.
#pragma once

#include "support/grains.h"

// A grain's type holds what the world does not tell of it.
enum { IS_CLUMP = 1, IS_FIXED = 2, PER_WORLD = 4 };

static const double CLUMP[3][4] = {{0, 0, 0, 0.6}, {0.9, 0, 0, 0.25}, {-0.9, 0, 0, 0.25}};

typedef struct crowd {
    size_t count, world;
    vec3 low, high;
    double least_radius, largest_radius; // spread evenly in the logarithm
    u32 kind;
} crowd;

static inline tumble_world *ghostly_world(tumble_precision precision, size_t worlds, const tumble_domain_def *domain) {
    tumble_world *world = grain_world(precision, worlds, 0.01, soft_material());
    int32_t clump;
    use_hooke(world, 1e-3);
    assert_ok(tumble_set_domain(world, domain));
    assert_ok(tumble_add_clump(world, (const double *)CLUMP, COUNT_OF(CLUMP), &clump));
    return world;
}

static inline void add_crowd(tumble_world *world, crowd crowd) {
    for (size_t i = 0; i < crowd.count; i++) {
        random_stream random = random_start(crowd.count, tumble_count(world));
        vec3 position = vec3_sub(crowd.high, crowd.low);
        position.x *= random_uniform(&random), position.y *= random_uniform(&random);
        position.z *= random_uniform(&random);
        position = vec3_add(position, crowd.low);
        vec3 velocity = random_direction(&random), spin = random_direction(&random);
        quaternion orientation = quaternion_from_rotation(vec3_scale(random_direction(&random), 2));
        double radius = crowd.least_radius * pow(crowd.largest_radius / crowd.least_radius, random_uniform(&random));
        tumble_grains_def def = tumble_default_grains();
        def.count = 1;
        def.positions = (const double *)&position, def.velocities = (const double *)&velocity;
        def.spins = (const double *)&spin;
        def.radii = &radius, def.masses = &(double){1};
        def.types = &(uint32_t){crowd.kind + PER_WORLD * (u32)crowd.world};
        def.orientations = crowd.kind & IS_CLUMP ? (const double *)&orientation : NULL;
        def.clump = crowd.kind & IS_CLUMP ? 0 : TUMBLE_NO_CLUMP;
        def.fixed = crowd.kind & IS_FIXED;
        def.world_index = (int32_t)crowd.world;
        assert_ok(tumble_add_grains(world, &def, NULL));
    }
}

typedef struct ball {
    vec3 centre;
    double radius;
    tumble_id id;
    u32 type;
} ball;

enum { MOST_BALLS = 1024, MOST_TOUCHES = 1 << 15 };

// What brute force finds, with those too that miss by less than `tolerance`.
typedef struct census {
    ball balls[MOST_BALLS];
    struct {
        tumble_id first, second;
        double overlap;
    } touches[MOST_TOUCHES];
    size_t ball_count, touch_count;
    double tolerance;
} census;

static inline void note_touch(census *census, tumble_id first, tumble_id second, double overlap) {
    if (overlap < -census->tolerance)
        return;
    assert_true(census->touch_count < MOST_TOUCHES);
    census->touches[census->touch_count].first = first, census->touches[census->touch_count].second = second;
    census->touches[census->touch_count++].overlap = overlap;
}

static inline void find_balls(tumble_world *world, census *census) {
    static tumble_id ids[MOST_BALLS];
    static uint32_t types[MOST_BALLS];
    static double radii[MOST_BALLS], orientations[MOST_BALLS][4];
    assert_true(tumble_count(world) <= MOST_BALLS);
    assert_ok(tumble_get_ids(world, tumble_all(world), ids));
    assert_ok(tumble_get_types(world, tumble_all(world), types));
    assert_ok(tumble_get_radii(world, tumble_all(world), radii));
    assert_ok(tumble_get_orientations(world, tumble_all(world), (double *)orientations));
    static tumble_clump_info clump = {.size = sizeof clump};
    if (clump.radius == 0)
        assert_ok(tumble_measure_clump((const double *)CLUMP, COUNT_OF(CLUMP), &clump));
    vec3 *positions = positions_of(world);
    for (size_t i = 0; i < tumble_count(world); i++) {
        assert_true(census->ball_count + COUNT_OF(CLUMP) <= MOST_BALLS);
        if (!(types[i] & IS_CLUMP))
            census->balls[census->ball_count++] = (ball){positions[i], radii[i], ids[i], types[i]};
        double scale = radii[i] / clump.radius;
        for (size_t member = 0; member < COUNT_OF(CLUMP) && types[i] & IS_CLUMP; member++) {
            vec3 lever = quaternion_turn(quaternion_load(orientations[i]),
                                         vec3_sub(vec3_load(CLUMP[member]), vec3_load(clump.centre)));
            census->balls[census->ball_count++] =
                (ball){vec3_add_scaled(positions[i], lever, scale), CLUMP[member][3] * scale, ids[i], types[i]};
        }
    }
    free(positions);
}

static inline double period_of(const tumble_domain_def *domain, int axis) {
    return domain->periodic[axis] ? domain->max[axis] - domain->min[axis] : INFINITY;
}

// The strain rate must have held since time 0.
static inline double distance_in(const tumble_domain_def *domain, double time, vec3 offset) {
    double y = remainder(offset.y, period_of(domain, 1)), slid = (offset.y - y) * domain->strain_rate * time;
    return vec3_length(
        vec3_of(remainder(offset.x - slid, period_of(domain, 0)), y, remainder(offset.z, period_of(domain, 2))));
}

// Of the contacts between grains. Free it.
static inline census *take_census(tumble_world *world, const tumble_domain_def *domain) {
    census *census;
    assert_ok(ALLOCATE(census, 1, "a test"));
    census->tolerance = tumble_world_precision(world) == TUMBLE_PRECISION_DOUBLE ? 1e-9 : 1e-5;
    find_balls(world, census);
    for (const ball *a = census->balls, *end = a + census->ball_count; a < end; a++)
        for (const ball *b = a + 1; b < end; b++)
            if (a->id != b->id && a->type / PER_WORLD == b->type / PER_WORLD && !(a->type & b->type & IS_FIXED))
                note_touch(census, a->id, b->id,
                           a->radius + b->radius -
                               distance_in(domain, tumble_time(world), vec3_sub(a->centre, b->centre)));
    return census;
}

// Frees the census, and gives the count of contacts.
static inline size_t assert_contacts_match(tumble_world *world, census *census) {
    const tumble_contact *contacts;
    size_t count;
    assert_ok(tumble_get_contacts(world, &contacts, &count));
    assert_int_equal(diagnostics_of(world).contacts, count);
    unsigned long long step = tumble_steps_taken(world);
    for (const tumble_contact *own = contacts; own < contacts + count; own++) {
        assert_true(own == contacts || own->first > own[-1].first ||
                    (own->first == own[-1].first && own->second >= own[-1].second));
        size_t i = 0;
        while (i < census->touch_count &&
               (census->touches[i].first != own->first || census->touches[i].second != own->second ||
                fabs(census->touches[i].overlap - own->overlap) > census->tolerance))
            i++;
        if (i == census->touch_count)
            fail_test(__FILE__, __LINE__, "step %llu: %d and %d do not overlap by %g", step, (int)own->first,
                      (int)own->second, own->overlap);
        census->touches[i] = census->touches[--census->touch_count];
    }
    for (size_t i = 0; i < census->touch_count; i++)
        if (census->touches[i].overlap > census->tolerance)
            fail_test(__FILE__, __LINE__, "step %llu: %d and %d overlap by %g, and are not listed", step,
                      (int)census->touches[i].first, (int)census->touches[i].second, census->touches[i].overlap);
    free(census);
    return count;
}
