#include "support/bodies.h"

#include "core/memory.h"

bodies make_bodies(size_t count) {
    bodies made = {.count = count};
    assert_ok(ALLOCATE(made.positions, count, "a test"));
    assert_ok(ALLOCATE(made.velocities, count, "a test"));
    assert_ok(ALLOCATE(made.masses, count, "a test"));
    assert_ok(ALLOCATE(made.softenings, count, "a test"));
    for (size_t i = 0; i < count; i++)
        made.softenings[i] = TUMBLE_WORLD_SOFTENING;
    return made;
}

void free_bodies(bodies *bodies) {
    free(bodies->positions);
    free(bodies->velocities);
    free(bodies->masses);
    free(bodies->softenings);
}

bodies random_cluster(size_t count, u64 seed) {
    bodies made = make_bodies(count);
    for (size_t i = 0; i < count; i++) {
        random_stream random = random_start(seed, i);
        double radius = 0.6 / sqrt(pow(random_uniform(&random), -2.0 / 3) - 1);
        made.positions[i] = vec3_scale(random_direction(&random), radius);
        made.velocities[i] = vec3_scale(random_direction(&random), 0.7 / sqrt(1 + radius));
        made.masses[i] = (0.2 + 1.6 * random_uniform(&random)) / (double)count;
    }
    return made;
}

tumble_world_def gravity_def(tumble_precision precision, double softening) {
    tumble_world_def def = test_world_def();
    def.precision = precision;
    def.gravity.mutual = true;
    def.gravity.G = 1;
    def.gravity.softening = softening;
    return def;
}

void add_bodies(tumble_world *world, const bodies *bodies, const char *group, int32_t world_index) {
    tumble_particles_def def = tumble_default_particles();
    def.count = bodies->count;
    def.positions = (const double *)bodies->positions;
    def.velocities = (const double *)bodies->velocities;
    def.masses = bodies->masses;
    def.softenings = bodies->softenings;
    def.group = group;
    def.world_index = world_index;
    assert_ok(tumble_add_particles(world, &def, NULL));
}

tumble_world *world_of(const tumble_world_def *def, const bodies *bodies) {
    tumble_world *world;
    assert_ok(tumble_world_create(def, &world));
    add_bodies(world, bodies, NULL, 0);
    return world;
}

static vec3 *read_vectors(tumble_world *world, tumble_status (*get)(tumble_world *, tumble_selection, double *)) {
    vec3 *vectors;
    assert_ok(ALLOCATE(vectors, tumble_count(world), "a test"));
    assert_ok(get(world, tumble_all(world), (double *)vectors));
    return vectors;
}

vec3 *positions_of(tumble_world *world) {
    return read_vectors(world, tumble_get_positions);
}

vec3 *velocities_of(tumble_world *world) {
    return read_vectors(world, tumble_get_velocities);
}

vec3 *accelerations_of(tumble_world *world) {
    return read_vectors(world, tumble_get_accelerations);
}

tumble_diagnostics diagnostics_of(tumble_world *world) {
    tumble_diagnostics diagnostics = {.size = sizeof diagnostics};
    assert_ok(tumble_get_diagnostics(world, TUMBLE_ALL_WORLDS, &diagnostics));
    return diagnostics;
}

void assert_same_state(tumble_world *a, tumble_world *b) {
    assert_int_equal(tumble_count(a), tumble_count(b));
    assert_true(tumble_time(a) == tumble_time(b) && tumble_steps_taken(a) == tumble_steps_taken(b));
    vec3 *(*const readers[])(tumble_world *) = {positions_of, velocities_of};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        vec3 *first = readers[i](a), *second = readers[i](b);
        assert_memory_equal(first, second, tumble_count(a) * sizeof(vec3));
        free(first);
        free(second);
    }
}

// The spline as published (Springel, Yoshida and White 2001, equation 71), and its derivative.
static void spline(long double r, long double h, long double *pull, long double *potential) {
    long double u = r / h;
    if (u < 0.5L) {
        *pull = (32.0L / 3 - 38.4L * u * u + 32 * u * u * u) / (h * h * h);
        *potential = (16.0L / 3 * u * u - 9.6L * powl(u, 4) + 6.4L * powl(u, 5) - 2.8L) / h;
    } else {
        *pull = (64.0L / 3 - 48 * u + 38.4L * u * u - 32.0L / 3 * u * u * u - 1 / (15 * u * u * u)) / (h * h * h);
        *potential =
            (1 / (15 * u) + 32.0L / 3 * u * u - 16 * u * u * u + 9.6L * powl(u, 4) - 32.0L / 15 * powl(u, 5) - 3.2L) /
            h;
    }
}

static double softening_of(const bodies *bodies, size_t body, const tumble_gravity_def *gravity) {
    return bodies->softenings[body] < 0 ? gravity->softening : bodies->softenings[body];
}

exact_force exact_force_on(const bodies *bodies, size_t target, const tumble_gravity_def *gravity) {
    long double sum[3] = {0}, total_potential = 0, pulls = 0;
    bool is_spline = gravity->kernel == TUMBLE_KERNEL_SPLINE;
    for (size_t source = 0; source < bodies->count; source++) {
        if (source == target || bodies->masses[source] == 0)
            continue;
        vec3 from = bodies->positions[target], to = bodies->positions[source];
        long double offset[3] = {(long double)to.x - from.x, (long double)to.y - from.y, (long double)to.z - from.z};
        long double r = sqrtl(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]);
        long double softening = MAX(softening_of(bodies, source, gravity), softening_of(bodies, target, gravity));
        long double softened = is_spline ? r : sqrtl(r * r + softening * softening);
        long double pull = 1 / (softened * softened * softened), potential = -1 / softened;
        if (is_spline && r < 2.8L * softening)
            spline(r, 2.8L * softening, &pull, &potential);
        long double strength = (long double)gravity->G * bodies->masses[source];
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += strength * pull * offset[axis];
        total_potential += strength * potential;
        pulls += strength * pull * softened;
    }
    return (exact_force){{(double)sum[0], (double)sum[1], (double)sum[2]}, (double)total_potential, (double)pulls};
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}
