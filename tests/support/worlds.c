#include "support/worlds.h"

tumble_world *empty_world(tumble_world_def def) {
    tumble_world *world;
    assert_ok(tumble_world_create(&def, &world));
    return world;
}

void add_body(tumble_world *world, const char *group, vec3 position, vec3 velocity, double mass) {
    add_bodies(world, &(bodies){1, &position, &velocity, &mass, NULL}, group, 0);
}

static vec3 read_vector(tumble_world *world, tumble_id body,
                        tumble_status (*get)(tumble_world *, tumble_selection, double *)) {
    double xyz[3];
    assert_ok(get(world, tumble_list(&body, 1), xyz));
    return vec3_load(xyz);
}

vec3 position_of(tumble_world *world, tumble_id body) {
    return read_vector(world, body, tumble_get_positions);
}

vec3 velocity_of(tumble_world *world, tumble_id body) {
    return read_vector(world, body, tumble_get_velocities);
}

vec3 acceleration_of(tumble_world *world, tumble_id body) {
    return read_vector(world, body, tumble_get_accelerations);
}

vec3 spin_of_grain(tumble_world *world, tumble_id grain) {
    return read_vector(world, grain, tumble_get_spins);
}

double potential_of(tumble_world *world, tumble_id body) {
    double potential;
    assert_ok(tumble_get_potentials(world, tumble_range(body, 1), &potential));
    return potential;
}

void set_damping(tumble_world *world, int32_t world_index, double rate, bool internal, const char *group) {
    tumble_damping_def def = tumble_default_damping();
    def.linear = rate;
    def.internal = internal;
    def.groups = &group;
    def.group_count = group != NULL;
    assert_ok(tumble_set_damping(world, world_index, &def));
}

tumble_field_def field_of(tumble_field_model model, double mass, double scale_radius, double scale_height) {
    tumble_field_def def = tumble_default_field();
    def.model = model;
    def.G = 1;
    def.mass = mass;
    def.scale_radius = scale_radius;
    def.scale_height = scale_height;
    return def;
}

size_t crowd_size(void) {
    return is_on_gpu() ? 20011 : 2203;
}

tumble_world *busy_world(tumble_world_def def, size_t count) {
    def.worlds = 2;
    def.time = -0.3;
    def.time_step = 0.01;
    def.gravity.uniform[1] = 0.02;
    tumble_world *world = empty_world(def);
    bodies stars = random_cluster(count, 1), gas = random_cluster(21, 2), dust = random_cluster(9, 3);
    for (size_t i = 0; i < dust.count; i++) {
        dust.masses[i] = 0;
        gas.softenings[2 * i] = 0.1;
    }
    add_bodies(world, &stars, "stars", 0);
    add_bodies(world, &gas, "gas", 1);
    add_bodies(world, &dust, "dust", 0);
    add_bodies(world, &dust, "dust", 1);
    free_bodies(&stars);
    free_bodies(&gas);
    free_bodies(&dust);

    tumble_field_def halo = field_of(TUMBLE_FIELD_NFW, 2, 3, 0),
                     disc = field_of(TUMBLE_FIELD_MIYAMOTO_NAGAI, 1, 2, 0.3);
    disc.world_index = 1;
    disc.G = 0.9;
    vec3_store(disc.position, vec3_of(0.1, 0.2, 0.3));
    assert_ok(tumble_add_field(world, &halo, NULL));
    assert_ok(tumble_add_field(world, &disc, NULL));
    assert_ok(tumble_set_gravitational_constant(world, 1, 1.5));
    assert_ok(tumble_set_softening(world, 1, 0.04));
    assert_ok(tumble_set_uniform_gravity(world, 1, (const double[]){0.01, 0.03, -0.05}));
    set_damping(world, 0, 0.3, true, "stars");
    set_damping(world, 1, 0.2, false, NULL);
    return world;
}
