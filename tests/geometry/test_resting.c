// The manifolds that things rest, roll and slide on, which must not change when a pose barely does.
#include "geometry/figures.h"

enum { TRIES = 24, TABLE = CONVEX_COUNT, VAST_TABLE, HULL_TABLE, VAST_DRUM, GROUND };

static rig *rig_with_floors(void) {
    rig *own = rig_of_convex_figures(1);
    rig_add(own, box_def(8, 8, 1));
    rig_add(own, box_def(1e5, 1e5, 1));
    rig_add(own, mesh_def(TUMBLE_SHAPE_CONVEX, box_mesh(vec3_of(1000, 1000, 1), 12)));
    rig_add(own, round_def(TUMBLE_SHAPE_CYLINDER, 500, 0, 1));
    rig_add(own, tumble_default_shape(TUMBLE_SHAPE_PLANE));
    return own;
}

typedef struct rest {
    u32 count;
    double width; // the distance from each point to the farthest other
} rest;

static rest rests[MOST_CASES];

// The exact pose, and then ones that differ by a solver's noise.
static void add_rest(rig *own, u32 first, u32 second, pose at, rest expected) {
    random_stream stream = random_start(5, own->count);
    for (int i = 0; i < TRIES; i++) {
        double noise = i ? 3e-5 : 0;
        quaternion tilt = quaternion_from_rotation(random_point(&stream, noise));
        rests[own->count] = expected;
        rig_case(own, first, second,
                 (pose){vec3_add(at.position, random_point(&stream, noise)), quaternion_product(tilt, at.orientation)},
                 0.02);
    }
}

static void check_rest(const rig *own, u32 index) {
    const touch_patch *found = own->results[index].patches, *exact = own->results[index - index % TRIES].patches;
    assert_case(own->results[index].count, rests[index].count > 0, 0);
    if (rests[index].count == 0)
        return;
    assert_case(found->count, rests[index].count, 0);
    assert_case(vec3_length(vec3_sub(found->normal, vec3_of(0, 0, 1))), 0, 2e-4);
    for (u32 i = 0; i < found->count; i++) {
        double moved = INFINITY, width = 0;
        for (u32 j = 0; j < found->count; j++) {
            moved = fmin(moved, vec3_length(vec3_sub(found->points[i], exact->points[j])));
            width = fmax(width, vec3_length(vec3_sub(found->points[i], found->points[j])));
        }
        assert_case(moved, 0, 3e-3);
        assert_case(width, rests[index].width, 5e-3);
        assert_case(found->gaps[i], 0, 2e-4);
    }
}

static void figures_lie_and_stand_on_any_floor(void **state) {
    (void)state;
    rig *own = rig_with_floors();
    for (u32 floor = TABLE; floor <= GROUND; floor++) {
        double top = floor == GROUND ? 0 : 0.5, x = floor == TABLE ? 1 : floor == VAST_TABLE ? 4e4 : 300;
        quaternion yaw = turn_by(0, 0, 0.4), lying = quaternion_product(yaw, turn_by(PI / 2, 0, 0));
        add_rest(own, CUBE, floor, (pose){{x, 1, top + 0.5}, yaw}, (rest){4, sqrt(2)});
        add_rest(own, HULL_BRICK, floor, (pose){{x, 1, top + 0.3}, yaw}, (rest){4, hypot(1.2, 0.8)});
        add_rest(own, CAN, floor, (pose){{x, 1, top + 0.6}, yaw}, (rest){4, 0.8});
        add_rest(own, SPIKE, floor, (pose){{x, 1, top + 0.6}, yaw}, (rest){4, 1});
        add_rest(own, PILL, floor, (pose){{x, 1, top + 0.3}, lying}, (rest){2, 1});
        for (int roll = 0; roll < 5; roll++)
            add_rest(own, CAN, floor, (pose){{x, 1, top + 0.4}, quaternion_product(lying, turn_by(0, 0, 0.17 * roll))},
                     (rest){2, 1.2});
        // A cone lies on its side once it is tipped by its half angle past level.
        double half_angle = atan(0.5 / 1.2);
        add_rest(own, SPIKE, floor, (pose){{x, 1, top + 0.6 * sin(half_angle)}, turn_by(PI / 2 + half_angle, 0, 0)},
                 (rest){2, 1.3});
    }
    rig_check(own, check_rest);
    rig_destroy(own);
}

static void equal_figures_stack(void **state) {
    (void)state;
    rig *own = rig_with_floors();
    quaternion square = quaternion_identity();
    add_rest(own, CUBE, CUBE, (pose){{0, 0, 1}, square}, (rest){4, sqrt(2)});
    add_rest(own, CUBE, CUBE, (pose){{0, 0, 1}, turn_by(PI / 2, 0, 0)}, (rest){4, sqrt(2)});
    add_rest(own, CUBE, CUBE, (pose){{0.5, 0, 1}, square}, (rest){4, hypot(0.5, 1)});
    add_rest(own, CUBE, CUBE, (pose){{0.5, -0.5, 1}, square}, (rest){4, sqrt(0.5)});
    add_rest(own, CUBE, CUBE, (pose){{0, 0, 1}, turn_by(0, 0, PI / 4)}, (rest){4, 1 / cos(PI / 8)});
    add_rest(own, PLANK, PLANK, (pose){{0, 0, 0.3}, turn_by(0, 0, PI / 2)}, (rest){4, 0.7 * sqrt(2)});
    add_rest(own, HULL_BRICK, HULL_BRICK, (pose){{0, 0, 0.6}, square}, (rest){4, hypot(1.2, 0.8)});
    add_rest(own, HULL_BRICK, HULL_BRICK, (pose){{0.6, 0, 0.6}, square}, (rest){4, 1});
    add_rest(own, CAN, CAN, (pose){{0, 0, 1.2}, square}, (rest){4, 0.8});
    add_rest(own, COIN, CAN, (pose){{0.1, 0, 0.75}, square}, (rest){4, 0.8});
    add_rest(own, TABLE, CUBE, (pose){{1, 2, 1}, turn_by(0, 0, 0.3)}, (rest){4, sqrt(2)});
    rig_check(own, check_rest);
    rig_destroy(own);
}

static void cubes_that_meet_along_an_edge_do_not_catch(void **state) {
    (void)state;
    rig *own = rig_with_floors();
    static const vec3 places[] = {{1, 0, 1}, {1, 1, 1}, {1, 1, 0}, {1.01, 0.3, 0.998}, {1.01, 0, 1.002}};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        add_rest(own, CUBE, CUBE, (pose){places[i], quaternion_identity()}, (rest){0, 0});
    add_rest(own, CUBE, CUBE, (pose){{1.21, 0, 0.999}, turn_by(0, 0, PI / 4)}, (rest){0, 0});
    rig_check(own, check_rest);
    rig_destroy(own);
}

static void check_side_by_side(const rig *own, u32 index) {
    const touch_patch *found = own->results[index].patches;
    assert_case(found->count, 2, 0);
    assert_case(vec3_length(vec3_sub(found->normal, vec3_of(0.6, 0.8, 0))), 0, 3e-4);
    assert_case(fabs(found->points[0].z - found->points[1].z), rests[index].width, 1e-3);
    assert_case(fmax(fabs(found->gaps[0]), fabs(found->gaps[1])), 0, 1e-4);
}

static void parallel_sides_touch_at_both_ends(void **state) {
    (void)state;
    rig *own = rig_with_floors();
    quaternion yaw = turn_by(0, 0, 1);
    add_rest(own, CAN, CAN, (pose){{0.48, 0.64, 0.2}, yaw}, (rest){2, 1});
    add_rest(own, PILL, PILL, (pose){{0.36, 0.48, 0.2}, yaw}, (rest){2, 0.8});
    add_rest(own, PILL, CAN, (pose){{0.42, 0.56, 0}, yaw}, (rest){2, 1});
    add_rest(own, CAN, CUBE, (pose){{0.74, 0.82, 0}, yaw}, (rest){2, 1});
    tumble_shape_def drum = round_def(TUMBLE_SHAPE_CYLINDER, 1.4, 0, 5);
    drum.inside = true;
    add_rest(own, CAN, rig_add(own, drum), (pose){{-0.6, -0.8, 0}, yaw}, (rest){2, 1.2});
    rig_check(own, check_side_by_side);
    rig_destroy(own);
}

static void check_held_up(const rig *own, u32 index) {
    const touch_result *found = &own->results[index];
    vec3 sum = {0};
    u32 count = 0;
    for (const touch_patch *patch = found->patches; patch < found->patches + found->count; patch++)
        for (u32 i = 0; i < patch->count; i++, count++) {
            sum = vec3_add(sum, patch->normal);
            assert_case(patch->gaps[i], 0, 2e-4);
        }
    assert_case(count, rests[index].count, 0);
    assert_case(vec3_length(vec3_sub(sum, vec3_scale(own->cases[index].z, rests[index].width))), 0, 1e-3);
}

// Here a rest's width is the sum of the normals, which lies along the first's z.
static void figures_sit_in_round_walls(void **state) {
    (void)state;
    rig *own = rig_with_floors();
    tumble_shape_def bowl = round_def(TUMBLE_SHAPE_SPHERE, 2, 0, 0), drum = round_def(TUMBLE_SHAPE_CYLINDER, 1.3, 0, 5),
                     tube = round_def(TUMBLE_SHAPE_CYLINDER, 0.3, 0, 2);
    bowl.inside = drum.inside = tube.open = true;
    u32 in_bowl = rig_add(own, bowl), in_drum = rig_add(own, drum), on_tube = rig_add(own, tube);
    quaternion square = quaternion_identity(), towards_x = turn_by(0, PI / 2, 0);
    add_rest(own, CUBE, in_bowl, (pose){{0, 0, 0.5 - sqrt(3.5)}, square}, (rest){4, 2 * sqrt(3.5)});
    add_rest(own, CUBE, in_drum, (pose){{-0.7, 0, 0}, towards_x}, (rest){4, 4 * 1.2 / 1.3});
    add_rest(own, CUBE, on_tube, (pose){{0.1, 0, 1.5}, square}, (rest){4, 4});
    rig_check(own, check_held_up);
    rig_destroy(own);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_lie_and_stand_on_any_floor),
        cmocka_unit_test(equal_figures_stack),
        cmocka_unit_test(cubes_that_meet_along_an_edge_do_not_catch),
        cmocka_unit_test(parallel_sides_touch_at_both_ends),
        cmocka_unit_test(figures_sit_in_round_walls),
    };
    return run_on_backend(argc, argv, tests);
}
