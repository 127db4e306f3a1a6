// Rays, held to marching by the distance to the surface.
#include "geometry/figures.h"

// Negative where a ray from there hits nothing.
static double clearance(const shape *form, vec3 point) {
    double distance = distance_from(form, point);
    return form->solid.mesh_use == MESH_GROUND && mesh_ray_is_odd(form->mesh, point, 2, UINT32_MAX) ? -distance
                                                                                                    : distance;
}

// NAN for a ray that passes too near to tell.
static double march(const shape *form, const touch_case *ray, double scale) {
    double distance = 0;
    for (int i = 0; i < 300 && distance <= ray->margin; i++) {
        double step = clearance(form, vec3_add_scaled(ray->position, ray->z, distance));
        if (step < 0 && i == 0)
            return INFINITY;
        if (step < 1e-9 * scale)
            return step < -1e-6 * scale ? NAN : distance;
        distance += step;
    }
    return distance > ray->margin ? INFINITY : NAN;
}

static rig *rig_of_targets(double scale) {
    rig *own = rig_of_convex_figures(scale);
    for (u32 kind = TUMBLE_SHAPE_SPHERE; kind <= TUMBLE_SHAPE_CONE; kind++) {
        tumble_shape_def def = round_def(kind, 1.2 * scale, 0.5 * scale, 2 * scale);
        vec3_store(def.sides, vec3_of(2 * scale, 3 * scale, 2.5 * scale));
        def.inside = true;
        rig_add(own, def);
        def.inside = false;
        def.open = true;
        if (kind >= TUMBLE_SHAPE_CYLINDER)
            rig_add(own, def);
    }
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    plane.normal[0] = 0.5;
    rig_add(own, plane);
    rig_add(own, mesh_def(TUMBLE_SHAPE_MESH, torus_mesh(0.8 * scale, 0.4 * scale)));
    double heights[] = {0, 1, 0, 2, 0, 1, 0, 3, 1}, size[] = {20 * scale, 20 * scale, scale};
    tumble_mesh *hills;
    assert_ok(tumble_mesh_from_heights(heights, 3, 3, size, &hills));
    rig_add(own, mesh_def(TUMBLE_SHAPE_HEIGHTFIELD, hills));
    return own;
}

static void check_rays(double scale, u32 repeats) {
    rig *own = rig_of_targets(scale);
    random_stream stream = random_start(5, repeats);
    static double distances[MOST_CASES];
    u32 hits = 0;
    while (own->count < repeats * own->table.count) {
        touch_case *ray = &own->cases[own->count];
        vec3 origin = random_point(&stream, 3 * scale), way = vec3_sub(random_point(&stream, scale), origin);
        // Some run along an axis, and some of those along the figure's own.
        if (own->count % 4 == 0)
            way = vec3_scale(own->count % 8 ? vec3_of(1, 0, 0) : vec3_of(0, 0, 1), origin.z > 0 ? -1 : 1);
        if (own->count % 16 == 0)
            origin = vec3_of(0, 0, origin.z);
        *ray = (touch_case){.position = origin,
                            .z = vec3_scale(way, 1 / vec3_length(way)),
                            .margin = 2.5 * scale,
                            .second = own->count / repeats};
        distances[own->count] = march(&own->shapes[ray->second], ray, scale);
        hits += isfinite(distances[own->count]) != 0;
        own->count += !isnan(distances[own->count]);
    }
    assert_true(hits > own->count / 4);
    for (tumble_precision precision = 0; precision <= TUMBLE_PRECISION_DOUBLE; precision++) {
        rig_run(own, precision, true);
        for (u32 index = 0; index < own->count; index++) {
            const touch_case *ray = &own->cases[index];
            ray_hit hit = own->hits[index];
            assert_case(isinf(hit.distance), isinf(distances[index]), 0);
            if (isinf(hit.distance))
                continue;
            assert_case(hit.distance, distances[index], 1e-5 * scale);
            assert_case(vec3_length(hit.normal), 1, 1e-6);
            // Only along the normal does the distance grow as fast as a point moves. Rays at x = y = 0 meet corners.
            vec3 off =
                vec3_add_scaled(vec3_add_scaled(ray->position, ray->z, distances[index]), hit.normal, 1e-5 * scale);
            if (ray->position.x != 0)
                assert_case(clearance(&own->shapes[ray->second], off), 1e-5 * scale, 1e-8 * scale);
            assert_true(vec3_dot(hit.normal, ray->z) <= 0);
        }
    }
    rig_destroy(own);
}

static void rays_meet_every_figure_where_marching_does(void **state) {
    (void)state;
    check_rays(1, 128);
    check_rays(1e-6, 16);
    check_rays(1e6, 16);
}

static void no_ray_slips_through_a_seam(void **state) {
    (void)state;
    rig *own = rig_create();
    const tumble_mesh *torus = torus_mesh(2, 1);
    rig_add(own, mesh_def(TUMBLE_SHAPE_MESH, torus));
    for (u32 i = 0; i < torus->triangle_count; i++) {
        triangle corners = torus->triangles[i];
        vec3 target = i % 2 ? corners.a : vec3_scale(vec3_add(corners.a, corners.b), 0.5);
        vec3 origin = vec3_scale(vec3_of(target.x, target.y, 0), 2 / hypot(target.x, target.y)),
             way = vec3_sub(target, origin);
        own->cases[own->count++] =
            (touch_case){.position = origin, .x = way, .z = vec3_scale(way, 1 / vec3_length(way)), .margin = INFINITY};
    }
    rig_run(own, TUMBLE_PRECISION_MIXED, true);
    for (u32 index = 0; index < own->count; index++)
        assert_case(own->hits[index].distance, vec3_length(own->cases[index].x), 1e-9);
    rig_destroy(own);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_meet_every_figure_where_marching_does),
        cmocka_unit_test(no_ray_slips_through_a_seam),
    };
    return run_on_backend(argc, argv, tests);
}
