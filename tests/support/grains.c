#include "support/grains.h"

tumble_material_def soft_material(void) {
    tumble_material_def def = tumble_default_material();
    def.name = "default";
    def.density = 2500, def.young = 1e7, def.poisson = 0.3;
    def.restitution = def.friction = 0.5;
    return def;
}

tumble_world *grain_world(tumble_precision precision, size_t worlds, double time_step, tumble_material_def material) {
    tumble_world_def def = test_world_def();
    def.precision = precision;
    def.worlds = (int32_t)worlds;
    def.time_step = time_step;
    tumble_world *world = empty_world(def);
    assert_ok(tumble_set_material(world, &material));
    return world;
}

void use_hooke(tumble_world *world, double stiffness) {
    tumble_contact_def def = tumble_default_contact();
    def.model = TUMBLE_CONTACT_HOOKE;
    def.stiffness = stiffness;
    assert_ok(tumble_set_contact(world, &def));
}

void set_gravity(tumble_world *world, int32_t world_index, vec3 acceleration) {
    assert_ok(tumble_set_uniform_gravity(world, world_index, (const double *)&acceleration));
}

tumble_domain_def periodic_domain(vec3 low, vec3 high, const char *periodic) {
    tumble_domain_def def = tumble_default_domain();
    double min[3], max[3];
    vec3_store(min, low), vec3_store(max, high);
    for (; *periodic; periodic++) {
        int axis = *periodic - 'x';
        def.min[axis] = min[axis], def.max[axis] = max[axis], def.periodic[axis] = true;
    }
    return def;
}

tumble_id add_grain(tumble_world *world, grain grain) {
    tumble_grains_def def = tumble_default_grains();
    def.count = 1;
    def.positions = (const double *)&grain.position;
    def.velocities = (const double *)&grain.velocity;
    def.spins = (const double *)&grain.spin;
    def.radii = &grain.radius;
    def.masses = grain.mass > 0 ? &grain.mass : NULL;
    def.material = grain.material, def.group = grain.group;
    def.world_index = (int32_t)grain.world;
    def.fixed = grain.fixed;
    tumble_id id;
    assert_ok(tumble_add_grains(world, &def, &id));
    return id;
}

size_t add_fill(tumble_world *world, const tumble_fill_def *fill, tumble_grains_def def, double speed) {
    tumble_filling filling = tumble_default_filling();
    vec3 *velocities;
    assert_ok(tumble_fill(fill, &filling));
    assert_ok(ALLOCATE(velocities, filling.count, "a test"));
    random_stream random = random_start(fill->seed, filling.count);
    for (size_t i = 0; i < filling.count; i++) {
        vec3 direction = random_direction(&random);
        velocities[i] = vec3_scale(direction, speed * random_uniform(&random));
    }
    def.count = filling.count;
    def.positions = filling.positions, def.radii = filling.radii, def.orientations = filling.orientations;
    def.velocities = (const double *)velocities;
    assert_ok(tumble_add_grains(world, &def, NULL));
    tumble_filling_free(&filling);
    free(velocities);
    return def.count;
}

tumble_shape_def box_shape(vec3 sides, vec3 centre) {
    tumble_shape_def def = tumble_default_shape(TUMBLE_SHAPE_BOX);
    vec3_store(def.sides, sides), vec3_store(def.position, centre);
    return def;
}

tumble_body_def wall_of(const tumble_shape_def *shape, tumble_motion motion, size_t world_index) {
    tumble_body_def def = tumble_default_body();
    def.shapes = shape;
    def.motion = motion;
    def.world_index = (int32_t)world_index;
    return def;
}

tumble_id add_wall(tumble_world *world, tumble_body_def def) {
    tumble_id id;
    assert_ok(tumble_add_body(world, &def, &id));
    return id;
}

tumble_id add_floor(tumble_world *world, size_t world_index, const char *material) {
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    tumble_body_def def = wall_of(&plane, TUMBLE_MOTION_FIXED, world_index);
    def.material = material;
    return add_wall(world, def);
}

tumble_body_state state_of_wall(tumble_world *world, tumble_id wall) {
    tumble_body_state state = {.size = sizeof state};
    assert_ok(tumble_get_body(world, wall, &state));
    return state;
}

size_t contact_count_of(tumble_world *world) {
    const tumble_contact *contacts;
    size_t count;
    assert_ok(tumble_get_contacts(world, &contacts, &count));
    return count;
}

tumble_contact contact_of(tumble_world *world, tumble_id first) {
    const tumble_contact *contacts;
    tumble_contact found = {0};
    size_t count, matches = 0;
    assert_ok(tumble_get_contacts(world, &contacts, &count));
    for (size_t i = 0; i < count; i++)
        if (contacts[i].first == first)
            found = contacts[i], matches++;
    assert_int_equal(matches, 1);
    return found;
}

tumble_diagnostics diagnostics_in(tumble_world *world, size_t world_index) {
    tumble_diagnostics diagnostics = {.size = sizeof diagnostics};
    assert_ok(tumble_get_diagnostics(world, (int32_t)world_index, &diagnostics));
    return diagnostics;
}

double stable_step_of(tumble_world *world) {
    double step;
    assert_ok(tumble_stable_time_step(world, &step));
    return step;
}

double mass_of_sphere(const tumble_material_def *material, double radius) {
    return 4 * PI / 3 * pow(radius, 3) * material->density;
}

double hertz_modulus(const tumble_material_def *material) {
    return material->young / (2 * (1 - material->poisson * material->poisson));
}

double hertz_duration(const tumble_material_def *material, double effective_mass, double effective_radius,
                      double speed) {
    return 2.8683 * pow(pow(effective_mass / hertz_modulus(material), 2) / (effective_radius * speed), 0.2);
}

double hertz_overlap(const tumble_material_def *material, double effective_radius, double force) {
    return pow(0.75 * force / (hertz_modulus(material) * sqrt(effective_radius)), 2.0 / 3);
}
