// Worlds small enough for a GPU's bundles, and for pairs that are listed with no tree, keep their bits.
#include "support/rigid.h"

enum { STEPS = 40, PILE = 41, TOO_MANY_SHAPES = 70 };

// A floor and layers of bricks that lean on each other, with more contacts than a bundle holds. Gives the floor.
static tumble_id add_pile(tumble_world *world, int32_t world_index, int count, int hinges) {
    const tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE), brick = brick_shape(1, 0.99, 0.5);
    random_stream random = random_start((u64)count, 0);
    tumble_id first = 0;
    for (int i = 0; i < count; i++) {
        int column = i % 4, row = i / 4 % 3, level = i / 12;
        vec3 place = vec3_of(column + 0.3 * (level % 2), row + 0.3 * (level % 2), i ? 0.25 + 0.5 * level : 0);
        tumble_body_def def = body_at(i ? &brick : &plane, place);
        def.world_index = world_index;
        vec3_store(def.spin, vec3_scale(random_direction(&random), i ? 0.3 : 0));
        tumble_id body = place_body(world, def);
        first = i ? first : body;
        if (i >= count - hinges)
            place_joint(world, joint_between(TUMBLE_JOINT_HINGE, body - 1, body, place, vec3_of(0, 1, 0)));
    }
    return first;
}

static tumble_world *batch_of(int32_t worlds) {
    tumble_world_def def = test_world_def();
    def.worlds = worlds;
    return rigid_world_from(def, FRAME, 0.5);
}

// The pile's neighbours move it to other threads of a bundle, and the largest has its pairs listed by the tree.
static void a_small_world_goes_as_it_would_alone(void **state) {
    (void)state;
    const int neighbours[] = {2, 30, TOO_MANY_SHAPES};
    for (int hinges = 0; hinges <= 3; hinges += 3) {
        tumble_world *alone = batch_of(1);
        add_pile(alone, 0, PILE, hinges);
        assert_ok(tumble_step(alone, STEPS));
        assert_true(totals_now(alone).contacts > 64);
        for (int trial = 0; trial < 3; trial++) {
            tumble_world *batch = batch_of(2);
            add_pile(batch, 0, neighbours[trial], trial);
            tumble_id first = add_pile(batch, 1, PILE, hinges);
            assert_ok(tumble_step(batch, STEPS));
            for (tumble_id body = 0; body < PILE; body++) {
                body_view own = view_of(alone, body), other = view_of(batch, first + body);
                assert_memory_equal(&own, &other, offsetof(body_view, is_asleep));
            }
            tumble_world_destroy(batch);
        }
        tumble_world_destroy(alone);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_small_world_goes_as_it_would_alone)};
    return run_on_backend(argc, argv, tests);
}
