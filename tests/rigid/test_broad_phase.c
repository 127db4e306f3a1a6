// The broad phase and rays, against brute force over spheres whose sizes are 1:1000 apart.
#include "support/rigid.h"

#include <stdlib.h>

// In many worlds each has 64 shapes, which is the most that are listed without a tree.
enum { SPHERES = 1536, FEW_WORLDS = 3, MANY_WORLDS = 24, RAYS = 400 };

typedef struct scatter {
    tumble_world *world;
    u32 worlds;
    vec3 centres[SPHERES];
    double radii[SPHERES];
} scatter;

// Each lies near the surface of an earlier one of its world, so that all sizes meet. Every seventh is fixed.
static void make_scatter(scatter *made, u32 worlds, u64 seed, vec3 origin) {
    tumble_world_def def = test_world_def();
    def.worlds = (int32_t)worlds, made->worlds = worlds;
    made->world = rigid_world_from(def, 1e-3, 0);
    pull_towards(made->world, vec3_of(0, 0, 0));
    random_stream random = random_start(seed, 0);
    for (u32 i = 0; i < SPHERES; i++) {
        double radius = made->radii[i] = i < worlds ? 10 : 0.01 * pow(1000, pow(random_uniform(&random), 4));
        made->centres[i] = origin;
        if (i >= worlds) {
            u64 near = i % worlds + random_bits(&random) % (i / worlds) * worlds;
            made->centres[i] = vec3_add_scaled(made->centres[near], random_direction(&random),
                                               made->radii[near] + radius * (0.5 + random_uniform(&random)));
        }
        made->centres[i].x += i + 1 == SPHERES ? 1e9 : 0;
        tumble_shape_def shape = ball_shape(radius);
        tumble_body_def body = body_at(&shape, made->centres[i]);
        body.world_index = (int32_t)(i % worlds), body.motion = i % 7 ? TUMBLE_MOTION_DYNAMIC : TUMBLE_MOTION_FIXED;
        place_body(made->world, body);
    }
}

static void read_centres(scatter *own) {
    static tumble_id ids[SPHERES];
    static tumble_body_state states[SPHERES] = {{.size = sizeof *states}};
    assert_ok(tumble_get_body_ids(own->world, ids));
    assert_ok(tumble_get_bodies(own->world, ids, SPHERES, states));
    for (u32 i = 0; i < SPHERES; i++)
        own->centres[i] = vec3_load(states[i].position);
}

static void assert_step_finds_overlaps(scatter *own) {
    const tumble_body_contact *contacts;
    size_t count, next = 0, found = 0;
    read_centres(own);
    assert_ok(tumble_step(own->world, 1));
    assert_ok(tumble_get_body_contacts(own->world, &contacts, &count));
    for (u32 a = 0; a < SPHERES; a++)
        for (u32 b = a + own->worlds; b < SPHERES; b += own->worlds) {
            double reach = own->radii[a] + own->radii[b],
                   overlap = reach - vec3_length(vec3_sub(own->centres[a], own->centres[b]));
            bool is_listed = next < count && contacts[next].first == a && contacts[next].second == b;
            if (overlap > 1e-5 * reach)
                assert_int_equal(is_listed, a % 7 || b % 7);
            if (is_listed && overlap > 0)
                assert_near(contacts[next].overlap, overlap, 1e-5 * reach);
            next += is_listed, found += is_listed;
        }
    assert_int_equal(next, count);
    assert_true(found > SPHERES / 2);
}

static void every_overlap_is_found_once(void **state) {
    (void)state;
    static scatter own;
    for (u64 seed = 0; seed < 4; seed++) {
        make_scatter(&own, seed < 2 ? FEW_WORLDS : MANY_WORLDS, seed, vec3_of(1e5 * (double)(seed % 2), 0, 0));
        for (int look = 0; look < 3; look++) {
            assert_step_finds_overlaps(&own);
            assert_ok(tumble_step(own.world, 2));
        }
        tumble_world_destroy(own.world);
    }
}

static void assert_rays_hit_nearest(u32 world_count) {
    static scatter own;
    static double origins[3 * RAYS], directions[3 * RAYS];
    static int32_t worlds[RAYS];
    static tumble_ray_hit hits[RAYS];
    make_scatter(&own, world_count, 5, vec3_of(0, 0, 0));
    assert_ok(tumble_step(own.world, 2));
    read_centres(&own);
    random_stream random = random_start(9, 0);
    for (size_t i = 0; i < RAYS; i++) {
        vec3 origin = vec3_scale(random_direction(&random), 40);
        vec3_store(origins + 3 * i, origin),
            vec3_store(directions + 3 * i, vec3_sub(vec3_scale(random_direction(&random), 16), origin));
        worlds[i] = (int32_t)(i % world_count);
    }
    tumble_rays_def def = tumble_default_rays();
    def.count = RAYS, def.origins = origins, def.directions = directions, def.world_indices = worlds, def.range = 42;
    assert_ok(tumble_cast_rays(own.world, &def, hits));
    size_t misses = 0;
    for (size_t i = 0; i < RAYS; i++) {
        vec3 origin = vec3_load(origins + 3 * i), along = vec3_load(directions + 3 * i);
        along = vec3_scale(along, 1 / vec3_length(along));
        tumble_id nearest = TUMBLE_NO_BODY;
        double least = def.range;
        for (u32 body = i % world_count; body < SPHERES; body += world_count) {
            vec3 offset = vec3_sub(own.centres[body], origin), across = vec3_cross(offset, along);
            double distance =
                vec3_dot(offset, along) - sqrt(own.radii[body] * own.radii[body] - vec3_dot(across, across));
            if (distance > 0 && distance < least)
                least = distance, nearest = body;
        }
        assert_int_equal(hits[i].body, nearest);
        misses += nearest == TUMBLE_NO_BODY;
        if (nearest == TUMBLE_NO_BODY)
            continue;
        assert_near(hits[i].distance, least, 1e-6);
        vec3 outwards = vec3_sub(vec3_add_scaled(origin, along, least), own.centres[nearest]);
        assert_vec3_near(vec3_load(hits[i].normal), vec3_scale(outwards, 1 / own.radii[nearest]), 1e-4);
    }
    assert_in_range(misses, 10, RAYS - 100);
    tumble_world_destroy(own.world);
}

static void rays_hit_the_nearest_sphere(void **state) {
    (void)state;
    assert_rays_hit_nearest(FEW_WORLDS);
    assert_rays_hit_nearest(MANY_WORLDS);
}

static void rays_see_walls_where_they_are_now(void **state) {
    (void)state;
    tumble_world *world = rigid_world(0.1, 0);
    tumble_ray_hit hit;
    tumble_rays_def ray = tumble_default_rays();
    ray.count = 1, ray.origins = (double[]){0, 0, 10}, ray.directions = (double[]){0, 0, -3};
    assert_ok(tumble_cast_rays(world, &ray, &hit));
    assert_true(hit.body == TUMBLE_NO_BODY && isinf(hit.distance));
    tumble_shape_def cube = brick_shape(1, 1, 1);
    tumble_body_def lift = body_at(&cube, vec3_of(0, 0, 1));
    lift.motion = TUMBLE_MOTION_DRIVEN, lift.velocity[2] = 2, lift.layers = 4, lift.collision_group = 3;
    tumble_id floor = place_floor(world), car = place_body(world, lift);
    run_for(world, 1);
    for (int kind = 0; kind < 3; kind++) {
        ray.meets = kind == 1 ? 1 : 5, ray.ignored_group = kind == 2 ? 3 : 0;
        assert_ok(tumble_cast_rays(world, &ray, &hit));
        assert_int_equal(hit.body, kind ? floor : car);
        assert_near(hit.distance, kind ? 10 : 6.5, 1e-9);
    }
    ray.directions = (double[]){0, 0, 0};
    assert_refused(tumble_cast_rays(world, &ray, &hit), TUMBLE_BAD_INPUT, "ray 0: its direction");
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_overlap_is_found_once),
        cmocka_unit_test(rays_hit_the_nearest_sphere),
        cmocka_unit_test(rays_see_walls_where_they_are_now),
    };
    return run_on_backend(argc, argv, tests);
}
