// A star cluster through the C API: generate it, run it for a few crossing times, and watch its energies.
//   cc cluster.c $(pkg-config --cflags --libs tumble)
#include <tumble/tumble.h>

#include <stdio.h>

enum { STARS = 4000 };

static tumble_status add_cluster(tumble_world *world, const tumble_gravity_def *gravity) {
    static double positions[3 * STARS], velocities[3 * STARS], masses[STARS];
    tumble_generator_def model = tumble_default_generator(TUMBLE_MODEL_PLUMMER);
    model.count = STARS;
    model.scale_radius = 0.589049; // 3 pi / 16, which makes the kinetic energy 1/4 and the potential -1/2
    model.G = gravity->G;
    model.softening = gravity->softening;

    tumble_particles_def stars = tumble_default_particles();
    stars.count = STARS;
    stars.positions = positions;
    stars.velocities = velocities;
    stars.masses = masses;

    tumble_generator *generator;
    tumble_status status = tumble_generator_create(&model, &generator);
    if (!status)
        status = tumble_generate(generator, 0, STARS, positions, velocities, masses);
    tumble_generator_destroy(generator);
    return status ? status : tumble_add_particles(world, &stars, NULL);
}

static tumble_status print_energies(tumble_world *world) {
    tumble_diagnostics totals = {.size = sizeof totals};
    tumble_status status = tumble_get_diagnostics(world, TUMBLE_ALL_WORLDS, &totals);
    if (!status)
        printf("time %g  kinetic %.6f  potential %.6f\n", tumble_time(world), totals.kinetic, totals.potential);
    return status;
}

int main(void) {
    tumble_world_def def = tumble_default_world();
    def.time_step = 0.01;
    def.gravity.mutual = true;
    def.gravity.G = 1;
    def.gravity.softening = 0.02;

    tumble_world *world = NULL;
    bool failed = tumble_world_create(&def, &world) || add_cluster(world, &def.gravity) || print_energies(world);
    for (int report = 0; report < 5 && !failed; report++)
        failed = tumble_step(world, 100) || print_energies(world);
    if (failed)
        (void)fprintf(stderr, "%s\n", tumble_last_error());
    tumble_world_destroy(world);
    return failed;
}
