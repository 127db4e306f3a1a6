// The contacts between grains and walls of every shape, against brute force.
#include "brute_force.h"
#include "geometry/meshes.h"

static const vec3 SIDES = {2, 3, 2.5};
enum { MOST_FACES = 6, SHAPES = 14 };

static double distance_to_segment(vec3 point, vec3 from, vec3 to) {
    vec3 along = vec3_sub(to, from), offset = vec3_sub(point, from);
    double share = vec3_length(along) > 0 ? vec3_dot(offset, along) / vec3_dot(along, along) : 0;
    return vec3_length(vec3_add_scaled(offset, along, -fmax(0, fmin(share, 1))));
}

static double least_among(const double *values, size_t count) {
    double least = INFINITY;
    for (size_t i = 0; i < count; i++)
        least = fmin(least, values[i]);
    return least;
}

// These give a distance for each face that can be touched, negative within the material, and their count.

static size_t distances_to_box(const tumble_shape_def *shape, vec3 point, double *distances) {
    double at[3], half[3], beyond[3];
    vec3_store(at, point), vec3_store(half, vec3_scale(SIDES, 0.5));
    for (size_t axis = 0; axis < 3; axis++) {
        distances[2 * axis] = half[axis] - at[axis], distances[2 * axis + 1] = half[axis] + at[axis];
        beyond[axis] = fmax(fabs(at[axis]) - half[axis], 0);
    }
    double depth = least_among(distances, 6);
    if (shape->inside || (shape->mesh && depth > 0))
        return 6;
    distances[0] = depth > 0 ? -depth : vec3_length(vec3_load(beyond));
    return 1;
}

static size_t distances_to_cone(const tumble_shape_def *shape, vec3 point, double *distances) {
    double half = shape->length / 2, top_radius = shape->kind == TUMBLE_SHAPE_CONE ? shape->top_radius : shape->radius;
    vec3 flat = {hypot(point.x, point.y), 0, point.z}, bottom = {shape->radius, 0, -half}, top = {top_radius, 0, half};
    vec3 slant = vec3_sub(top, bottom);
    distances[0] = vec3_cross(vec3_sub(flat, bottom), slant).y / vec3_length(slant);
    distances[1] = half + point.z, distances[2] = half - point.z;
    if (shape->inside)
        return 3;
    const double to_parts[] = {distance_to_segment(flat, bottom, top),
                               distance_to_segment(flat, bottom, vec3_of(0, 0, -half)),
                               distance_to_segment(flat, top, vec3_of(0, 0, half))};
    distances[0] = shape->open ? to_parts[0] : copysign(least_among(to_parts, 3), -least_among(distances, 3));
    return 1;
}

static size_t distances_to(const tumble_shape_def *shape, vec3 point, double *distances) {
    if (shape->kind == TUMBLE_SHAPE_BOX || shape->kind == TUMBLE_SHAPE_MESH)
        return distances_to_box(shape, point, distances);
    if (shape->kind == TUMBLE_SHAPE_CYLINDER || shape->kind == TUMBLE_SHAPE_CONE)
        return distances_to_cone(shape, point, distances);
    vec3 end = {0, 0, shape->length / 2};
    distances[0] =
        shape->kind == TUMBLE_SHAPE_PLANE
            ? point.z
            : (distance_to_segment(point, end, vec3_scale(end, -1)) - shape->radius) * (shape->inside ? -1 : 1);
    return 1;
}

// Solids first, then shells, containers and the plane.
static tumble_shape_def shape_numbered(size_t number, const tumble_mesh *mesh) {
    const tumble_shape_kind kinds[SHAPES] = {
        TUMBLE_SHAPE_SPHERE,  TUMBLE_SHAPE_BOX,      TUMBLE_SHAPE_CAPSULE, TUMBLE_SHAPE_CYLINDER, TUMBLE_SHAPE_CONE,
        TUMBLE_SHAPE_MESH,    TUMBLE_SHAPE_CYLINDER, TUMBLE_SHAPE_CONE,    TUMBLE_SHAPE_SPHERE,   TUMBLE_SHAPE_BOX,
        TUMBLE_SHAPE_CAPSULE, TUMBLE_SHAPE_CYLINDER, TUMBLE_SHAPE_CONE,    TUMBLE_SHAPE_PLANE};
    tumble_shape_def def = tumble_default_shape(kinds[number]);
    def.open = number == 6 || number == 7;
    def.inside = number >= 8 && number < 13;
    if (def.kind == TUMBLE_SHAPE_BOX)
        vec3_store(def.sides, SIDES);
    else if (def.kind == TUMBLE_SHAPE_MESH)
        def.mesh = mesh;
    else if (def.kind != TUMBLE_SHAPE_PLANE)
        def.radius = 1.3, def.length = def.kind == TUMBLE_SHAPE_SPHERE ? 0 : 2;
    def.top_radius = def.kind == TUMBLE_SHAPE_CONE ? 0.5 : 0;
    vec3_store(def.position, vec3_of(0.3, -0.2, 0.1));
    quaternion_store(def.orientation, quaternion_from_rotation(vec3_of(0.3, 0.5, -0.4)));
    return def;
}

// Bodies start unturned at time 0.
static void note_wall(census *census, const tumble_body_def *body, tumble_id id, double time, double period) {
    quaternion turn = quaternion_from_rotation(vec3_scale(vec3_load(body->spin), time));
    vec3 position = vec3_add_scaled(vec3_load(body->position), vec3_load(body->velocity), time);
    for (const ball *own = census->balls; own < census->balls + census->ball_count; own++) {
        if (own->type / PER_WORLD != (u32)body->world_index || own->type & IS_FIXED)
            continue;
        vec3 offset = vec3_sub(own->centre, position);
        offset = vec3_of(remainder(offset.x, period), remainder(offset.y, period), remainder(offset.z, period));
        for (const tumble_shape_def *shape = body->shapes; shape < body->shapes + body->shape_count; shape++) {
            vec3 local = quaternion_turn_back(quaternion_load(shape->orientation),
                                              vec3_sub(quaternion_turn_back(turn, offset), vec3_load(shape->position)));
            double distances[MOST_FACES];
            for (size_t face = 0, count = distances_to(shape, local, distances); face < count; face++)
                note_touch(census, own->id, id, own->radius - distances[face]);
        }
    }
}

// Each world has one shape, but for the last, which has a compound of the first four.
static void follow(size_t shape_count, double period, vec3 position, vec3 velocity, vec3 spin) {
    tumble_mesh *mesh = box_mesh(SIDES, 12);
    tumble_shape_def shapes[SHAPES];
    tumble_body_def walls[SHAPES + 1];
    tumble_id ids[SHAPES + 1];
    vec3 corner = vec3_scale(vec3_of(1, 1, 1), isinf(period) ? 2.5 : period / 2), low = vec3_scale(corner, -1);
    tumble_domain_def domain = periodic_domain(low, corner, isinf(period) ? "" : "xyz");
    for (size_t i = 0; i < SHAPES; i++)
        shapes[i] = shape_numbered(i, mesh);
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = ghostly_world(precision, shape_count + 1, &domain);
        for (size_t i = 0; i <= shape_count; i++) {
            add_crowd(world, (crowd){isinf(period) ? 30 : 70, i, low, corner, 0.15, 0.5, 0});
            add_crowd(world, (crowd){3, i, low, corner, 0.4, 0.4, IS_CLUMP});
            add_crowd(world, (crowd){2, i, low, corner, 0.4, 0.4, IS_FIXED});
            bool is_still = vec3_length(velocity) + vec3_length(spin) == 0;
            walls[i] = wall_of(&shapes[i % shape_count], is_still ? TUMBLE_MOTION_FIXED : TUMBLE_MOTION_DRIVEN, i);
            walls[i].shape_count = i < shape_count ? 1 : 4;
            vec3_store(walls[i].position, position), vec3_store(walls[i].velocity, velocity);
            vec3_store(walls[i].spin, spin);
            ids[i] = add_wall(world, walls[i]);
        }
        for (uint64_t look = 0; look < 14; look++) {
            census *census = take_census(world, &domain);
            size_t between_grains = census->touch_count;
            for (size_t i = 0; i <= shape_count; i++)
                note_wall(census, &walls[i], ids[i], tumble_time(world), period);
            assert_true(assert_contacts_match(world, census) > between_grains + shape_count);
            assert_ok(tumble_step(world, 1 + look * 7 % 23));
        }
        tumble_world_destroy(world);
    }
    tumble_mesh_destroy(mesh);
}

static const vec3 NONE = {0, 0, 0};

static void with_walls_at_rest(void **state) {
    (void)state;
    follow(SHAPES, INFINITY, NONE, NONE, NONE);
}

static void with_walls_that_move(void **state) {
    (void)state;
    follow(SHAPES, INFINITY, vec3_of(-2, 0, 1), vec3_of(3, 0.5, -1.5), NONE);
}

static void with_walls_that_turn(void **state) {
    (void)state;
    follow(SHAPES, INFINITY, NONE, vec3_of(0.1, 0, 0), vec3_of(2, -3, 1));
}

static void with_walls_across_periodic_faces(void **state) {
    (void)state;
    follow(8, 6.5, vec3_of(3, -3.2, 2.5), NONE, NONE);
    follow(8, 6.5, vec3_of(0, 2, -2), vec3_of(6, 2, -3), vec3_of(1, 0, 2));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_walls_at_rest),
        cmocka_unit_test(with_walls_that_move),
        cmocka_unit_test(with_walls_that_turn),
        cmocka_unit_test(with_walls_across_periodic_faces),
    };
    return run_on_backend(argc, argv, tests);
}
