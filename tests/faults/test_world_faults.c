// Calls on worlds whose allocations and writes fail; see support/sweep.h.
#include "support/grains.h"
#include "support/rigid.h"
#include "support/sweep.h"

enum { MOST = 96, SAMPLES = 4 };

typedef struct tale {
    int32_t worlds;
    tumble_gravity_method method; // auto for no mutual gravity
    uint64_t gravity_every;
    int32_t block_levels;
    bool has_particles, has_grains, has_clumps, has_bodies, is_periodic;
    tumble_precision precision;
} tale;

// Points about 0.02 apart, in layers of 4 by 4 from `height` up.
static void place_layers(vec3 *positions, vec3 *velocities, size_t count, double height) {
    random_stream random = random_start(count, 0);
    for (int i = 0; i < (int)count; i++) {
        div_t row = div(i, 4), layer = div(row.quot, 4);
        vec3 node = {0.02 * row.rem, 0.02 * layer.rem, height + 0.02 * layer.quot};
        vec3 direction = random_direction(&random);
        positions[i] = vec3_add(node, vec3_scale(direction, 2e-4));
        velocities[i] = vec3_scale(direction, 3);
    }
}

static void add_particles(tumble_world *world, size_t count, double height, const char *group) {
    vec3 positions[MOST], velocities[MOST];
    double masses[MOST];
    place_layers(positions, velocities, count, height);
    for (size_t i = 0; i < count; i++)
        masses[i] = i % 7 ? 1 : 0;
    tumble_particles_def def = tumble_default_particles();
    def.count = count, def.positions = &positions->x, def.velocities = &velocities->x, def.masses = masses;
    def.group = group;
    INSIST(tumble_add_particles(world, &def, NULL));
}

static void add_grains(tumble_world *world, size_t count, double height, int32_t clump) {
    vec3 positions[MOST], velocities[MOST];
    double radii[MOST];
    place_layers(positions, velocities, count, height);
    for (size_t i = 0; i < count; i++)
        radii[i] = clump == TUMBLE_NO_CLUMP ? 0.01 : 0.0085;
    tumble_grains_def def = tumble_default_grains();
    def.count = count, def.positions = &positions->x, def.velocities = &velocities->x, def.radii = radii;
    def.clump = clump;
    INSIST(tumble_add_grains(world, &def, NULL));
}

// A row that stands on the floor and is hinged together, beside the grains.
static void add_bodies_and_joints(tumble_world *world, double y) {
    // Each row has its own mesh, since a world that was loaded would keep a second copy of one, and save other bytes.
    const double corners[] = {0, 0, -0.01, 0.02, 0, -0.01, 0, 0.02, -0.01, 0, y / 100, 0.01};
    tumble_mesh *mesh;
    INSIST(tumble_mesh_hull_of_points(corners, 4, &mesh));
    tumble_shape_def shapes[] = {brick_shape(0.018, 0.02, 0.02), ball_shape(0.01),
                                 tumble_default_shape(TUMBLE_SHAPE_CONVEX), tumble_default_shape(TUMBLE_SHAPE_MESH)};
    shapes[2].mesh = shapes[3].mesh = mesh;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        tumble_body_def def = body_at(shapes + i, vec3_of(0.02 * (double)i, y, 0.0099));
        tumble_id id;
        INSIST(tumble_add_body(world, &def, &id));
        if (i % 2 == 0)
            continue;
        tumble_joint_def joint =
            joint_between(TUMBLE_JOINT_HINGE, id - 1, id, vec3_load(def.position), vec3_of(0, 1, 0));
        joint.coordinates[0].motor = tumble_default_motor(TUMBLE_MOTOR_SPEED, 15);
        INSIST(tumble_add_joint(world, &joint, NULL));
    }
    tumble_mesh_destroy(mesh);
}

static void populate(tumble_world *world, const tale *tale) {
    tumble_material_def material = soft_material();
    material.rolling_friction = 0.1;
    INSIST(tumble_set_material(world, &material));
    tumble_solver_def solver = tumble_default_solver();
    solver.every = 3, solver.substeps = 1, solver.sleep = true;
    INSIST(tumble_set_solver(world, &solver));
    tumble_blocks_def blocks = tumble_default_blocks();
    blocks.levels = MAX(tale->block_levels, 1);
    INSIST(tumble_set_blocks(world, &blocks));
    tumble_domain_def domain = periodic_domain(vec3_of(0, 0, -1), vec3_of(0.08, 0.08, 1), "xy");
    domain.min[2] = -1, domain.max[2] = 0.2015, domain.remove_outside = true, domain.strain_rate = 10;
    if (tale->is_periodic)
        INSIST(tumble_set_domain(world, &domain));
    if (tale->has_bodies)
        add_bodies_and_joints(world, -0.02);
    if (tale->has_particles)
        add_particles(world, tale->method == TUMBLE_METHOD_FMM ? MOST : 16, 0.2, "stars");
    if (tale->has_grains)
        add_grains(world, 16, 0.0101, TUMBLE_NO_CLUMP);
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    tumble_body_def floor = body_at(&plane, vec3_of(0, 0, 0));
    if (tale->has_grains || tale->has_bodies)
        INSIST(tumble_add_body(world, &floor, NULL));
    if (tale->worlds == 1)
        return;
    INSIST(tumble_copy_first_world(world));
    INSIST(tumble_mark_start(world));
}

static void reload(tumble_world **world) {
    tumble_device_def device = story_device();
    const char *path = scratch_file("world.h5");
    INSIST(tumble_world_save(*world, path));
    tumble_world_destroy(*world);
    INSIST(tumble_world_load(path, &device, world));
}

// Some of the steps may have been taken. Half of the plays then go on from a checkpoint.
static void advance(tumble_world **world, uint64_t steps) {
    uint64_t end = tumble_steps_taken(*world) + steps;
    while (is_worth_repeating(tumble_step(*world, end - tumble_steps_taken(*world)), "tumble_step"))
        if (planned_chance() % 2)
            reload(world);
}

#define NOTE(name) note_bytes(#name, &(name), sizeof(name))

static void read_members(tumble_world *world, const tale *tale) {
    double positions[3 * 4] = {0}, potentials[4] = {0}, stresses[6 * 4] = {0};
    const tumble_contact *contacts;
    size_t contact_count, cluster_count;
    tumble_clusters_def clusters = tumble_default_clusters();
    tumble_cluster cluster = {.size = sizeof cluster};
    tumble_gravity_report gravity = {.size = sizeof gravity};
    tumble_selection some = tumble_range(tumble_count(world) - 4, 4);
    INSIST(tumble_get_positions(world, some, positions));
    INSIST(tumble_get_potentials(world, some, potentials));
    INSIST(tumble_get_stresses(world, some, stresses));
    INSIST(tumble_get_contacts(world, &contacts, &contact_count));
    note_bytes("contacts", contacts, contact_count * sizeof *contacts);
    INSIST(tumble_find_clusters(world, &clusters, &cluster, 1, &cluster_count));
    if (tale->method)
        INSIST(tumble_measure_gravity(world, 0, &gravity));
    NOTE(positions), NOTE(potentials), NOTE(stresses), NOTE(cluster_count), NOTE(cluster.mass), NOTE(gravity.error_90);
}

static void read_bodies(tumble_world *world) {
    tumble_body_state body = {.size = sizeof body};
    tumble_joint_state joint = {.size = sizeof joint};
    const tumble_body_contact *contacts;
    size_t count;
    tumble_rays_def rays = tumble_default_rays();
    rays.count = 1, rays.origins = (const double[]){0, -0.02, 1}, rays.directions = (const double[]){0, 0, -1};
    tumble_ray_hit hit;
    double pull[3];
    INSIST(tumble_get_body(world, 0, &body));
    INSIST(tumble_get_joint(world, 0, &joint));
    INSIST(tumble_cast_rays(world, &rays, &hit));
    INSIST(tumble_get_body_gravity(world, &(tumble_id){0}, 1, pull, NULL, NULL));
    INSIST(tumble_get_body_contacts(world, &contacts, &count));
    note_bytes("contacts of bodies", contacts, count * sizeof *contacts);
    NOTE(body.position), NOTE(body.force), NOTE(joint.force), NOTE(hit), NOTE(pull);
}

static void draw(tumble_world *world) {
    uint8_t pixels[8 * 8 * 4];
    tumble_picture_def def = tumble_default_picture();
    def.width = def.height = 8, def.samples = 1, def.colouring = TUMBLE_COLOUR_FORCE;
    tumble_painter *painter;
    INSIST(tumble_painter_create(world, &painter));
    INSIST(tumble_draw(painter, &def, pixels));
    tumble_painter_destroy(painter);
    NOTE(pixels);
}

static void read_all(tumble_world *world, const tale *tale) {
    tumble_diagnostics totals = {.size = sizeof totals};
    INSIST(tumble_get_diagnostics(world, TUMBLE_ALL_WORLDS, &totals));
    NOTE(totals);
    if (tale->has_particles || tale->has_grains)
        read_members(world, tale);
    if (tale->has_bodies)
        read_bodies(world);
    draw(world);
}

static void change_members(tumble_world *world, const tale *tale) {
    tumble_id last;
    INSIST(tumble_get_ids(world, tumble_range(tumble_count(world) - 1, 1), &last));
    INSIST(tumble_set_velocities(world, tumble_list(&last, 1), (const double[]){1, 0, 0}));
    INSIST(tumble_set_positions(world, tumble_list(&last, 1), (const double[]){0.03, 0.03, 0.15}));
    tumble_damping_def damping = tumble_default_damping();
    damping.linear = 5, damping.internal = tale->has_particles;
    INSIST(tumble_set_damping(world, 0, &damping));
    if (tale->has_particles)
        add_particles(world, 32, 0.1, "more stars");
    if (!tale->has_grains)
        return;
    int32_t clump = TUMBLE_NO_CLUMP;
    INSIST(tumble_remove_grains(world, tumble_list(&last, 1)));
    if (tale->has_clumps)
        INSIST(tumble_add_clump(world, (const double[]){-0.5, 0, 0, 1, 0.5, 0, 0, 1}, 2, &clump));
    add_grains(world, 16, 0.028, clump);
    INSIST(tumble_add_flow_plane(world, 0, (const double[]){0, 0, 0.011}, (const double[]){0, 0, 1}, &(uint32_t){0}));
}

static void change_bodies(tumble_world *world) {
    INSIST(tumble_apply_impulse(world, 0, (const double[]){0, 1e-3, 0}, NULL));
    INSIST(tumble_set_body_pose(world, 3, (const double[]){0.061, -0.02, 0.01}, NULL));
    INSIST(tumble_remove_body(world, 2));
    add_bodies_and_joints(world, 0.081);
}

static void change_batch(tumble_world *world, const tale *tale) {
    double values[2 * MOST * 3], second_only[] = {0, 1};
    uint64_t shape[3];
    tumble_array mask = tumble_default_array(second_only, 2);
    const tumble_quantity quantities[] = {TUMBLE_FRICTION_SCALES, TUMBLE_BODY_VELOCITIES, TUMBLE_BODY_MASSES,
                                          TUMBLE_MOTOR_TARGETS,   TUMBLE_VELOCITIES,      TUMBLE_MASSES};
    for (size_t i = 0; i < (tale->has_grains ? COUNT_OF(quantities) : 4); i++) {
        INSIST(tumble_get_array_shape(world, quantities[i], shape));
        tumble_array array = tumble_default_array(values, shape[0] * shape[1] * shape[2]);
        INSIST(tumble_get_array(world, quantities[i], &array));
        for (size_t k = 0; k < array.count; k++)
            values[k] *= 1.5;
        INSIST(tumble_set_array(world, quantities[i], &array, &mask));
    }
    uint64_t start = tumble_steps_taken(world);
    INSIST(tumble_step(world, start + 1 - tumble_steps_taken(world)));
    INSIST(tumble_reset_worlds(world, &mask));
    INSIST(tumble_step(world, start + 2 - tumble_steps_taken(world)));
    INSIST(tumble_restart_fast_worlds(world, 2));
    INSIST(tumble_set_body_force(world, 0, (const double[]){1e308, 0, 0}, NULL)); // so that its world blows up
    INSIST(tumble_step(world, start + 6 - tumble_steps_taken(world)));
    INSIST(tumble_set_body_force(world, 0, NULL, NULL));
}

static void change(tumble_world *world, const tale *tale) {
    if (tale->worlds > 1) {
        change_batch(world, tale);
        return;
    }
    if (tale->has_particles || tale->has_grains)
        change_members(world, tale);
    if (tale->has_bodies)
        change_bodies(world);
    tumble_field_def field = field_of(TUMBLE_FIELD_PLUMMER, 0.1, 0.1, 0);
    INSIST(tumble_add_field(world, &field, NULL));
    INSIST(tumble_attach(world, "note", "text", 4));
}

static tumble_world_def world_def_of(const tale *tale) {
    tumble_world_def def = tumble_default_world();
    def.device = story_device(), def.worlds = tale->worlds, def.precision = tale->precision, def.time_step = 1e-4;
    def.gravity = (tumble_gravity_def){{0, 0, -GRAVITY},
                                       .mutual = tale->method != TUMBLE_METHOD_AUTO,
                                       .G = 1e-3,
                                       .softening = 1e-3,
                                       .method = tale->method,
                                       .every = tale->gravity_every};
    return def;
}

static void live(const void *context) {
    const tale *tale = context;
    tumble_world_def def = world_def_of(tale);
    tumble_world *world;
    INSIST(tumble_world_create(&def, &world));
    populate(world, tale);
    advance(&world, 7);
    read_all(world, tale);
    change(world, tale);
    advance(&world, 7);
    INSIST(tumble_set_time_step(world, 0.8e-4));
    advance(&world, 2);
    reload(&world);
    advance(&world, tale->method == TUMBLE_METHOD_FMM ? 17 : 7); // past a check of the multipoles' tuning
    const char *path = scratch_file("world.h5");
    INSIST(tumble_world_save(world, path));
    note_file(path);
    tumble_world_destroy(world);
}

static void sweep(void **tale) {
    sweep_faults(live, *tale, SAMPLES);
}

// The third step ends with the bodies' first, which must make room for their contacts. A motor that runs away blows up
// the second world in that step, and not in the grains'.
static bool save_after_fault(fault_plan plan, bool runs_away, tumble_diagnostics *totals) {
    const tale batch = {2, .has_grains = true, .has_bodies = true};
    tumble_world_def def = world_def_of(&batch);
    tumble_world *world;
    faults_begin((fault_plan){0}); // only a device opened meanwhile can fail
    assert_int_equal(tumble_world_create(&def, &world), TUMBLE_OK);
    populate(world, &batch);
    double targets[] = {15, 15, runs_away ? 1e30 : 15, 15}, blow_ups[2];
    tumble_array array = tumble_default_array(targets, COUNT_OF(targets));
    assert_int_equal(tumble_set_array(world, TUMBLE_MOTOR_TARGETS, &array, NULL), TUMBLE_OK);
    assert_int_equal(tumble_step(world, 2), TUMBLE_OK);
    if (runs_away)
        reload(&world); // so that putting a world back needs memory too
    faults_begin(plan);
    tumble_status status = tumble_step(world, 1);
    assert_int_equal(status, faults_lift() ? TUMBLE_NO_MEMORY : TUMBLE_OK);
    faults_end();
    if (status)
        reload(&world);
    assert_int_equal(tumble_step(world, 7 - tumble_steps_taken(world)), TUMBLE_OK);
    array = tumble_default_array(blow_ups, COUNT_OF(blow_ups));
    assert_int_equal(tumble_get_array(world, TUMBLE_BLOW_UPS, &array), TUMBLE_OK);
    assert_true(blow_ups[0] == 0 && blow_ups[1] == (runs_away ? 2 : 0)); // one in each step of the bodies
    *totals = (tumble_diagnostics){.size = sizeof *totals};
    assert_int_equal(tumble_get_diagnostics(world, TUMBLE_ALL_WORLDS, totals), TUMBLE_OK);
    tumble_world_destroy(world);
    return status;
}

static void a_step_finished_by_saving_goes_on_as_if_it_had_not_failed(void **state) {
    (void)state;
    if (story_device().backend != TUMBLE_BACKEND_CPU && !is_on_gpu())
        skip(); // loading its kernels takes far longer than the test
    for (int runs_away = 0; runs_away < 2; runs_away++) {
        tumble_diagnostics undisturbed, resumed;
        assert_false(save_after_fault((fault_plan){0}, runs_away, &undisturbed));
        fault_plan plan = {FAULT_DEVICE, .chance = 1, .lasts = true};
        for (; save_after_fault(plan, runs_away, &resumed); plan.chance++)
            assert_memory_equal(&resumed, &undisturbed, sizeof resumed);
        assert_true(plan.chance > 1);
    }
}

#define TALE(title, ...)                                                \
    {                                                                   \
        .name = (title), .test_func = sweep, .initial_state = &(tale) { \
            __VA_ARGS__                                                 \
        }                                                               \
    }

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_finished_by_saving_goes_on_as_if_it_had_not_failed),
        TALE("particles_in_block_steps", 1, TUMBLE_METHOD_DIRECT, .block_levels = 3, .has_particles = true),
        TALE("multipoles", 1, TUMBLE_METHOD_FMM, .has_particles = true),
        TALE("a_sheared_box", 1, .has_particles = true, .has_grains = true, .is_periodic = true),
        TALE("bodies", 1, .has_bodies = true, .precision = TUMBLE_PRECISION_DOUBLE),
        TALE("everything_coupled", 1, TUMBLE_METHOD_DIRECT, 3, .has_particles = true, .has_grains = true,
             .has_bodies = true),
        TALE("clumps", 1, .has_grains = true, .has_clumps = true),
        TALE("a_batch", 2, .has_grains = true, .has_bodies = true),
    };
    return run_on_backend(argc, argv, tests);
}
