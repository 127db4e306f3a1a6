// tumble check
#include "scene_options.h"

#include <inttypes.h>
#include <math.h>

// A scene's groups follow one another, so this one starts at `*next`.
static tumble_status print_group(tumble_world *world, uint32_t group, tumble_id *next) {
    enum { CHUNK = 1024 };
    uint32_t groups[CHUNK];
    double masses[CHUNK], mass = 0;
    tumble_id first = *next;
    size_t members = CHUNK;
    uint64_t count = tumble_count(world) / (uint64_t)tumble_world_count(world); // of the first world
    while (members == CHUNK && *next < count) {
        uint64_t left = count - *next;
        tumble_selection chunk = tumble_range(*next, left < CHUNK ? left : CHUNK);
        tumble_status status = tumble_get_groups(world, chunk, groups);
        if (!status)
            status = tumble_get_masses(world, chunk, masses);
        if (status)
            return status;
        for (members = 0; members < chunk.count && groups[members] == group; members++)
            mass += masses[members];
        *next += members;
    }
    printf("  %-12s %" PRIu64 ", of mass %.8g in all\n", tumble_group_name(world, group), *next - first, mass);
    return TUMBLE_OK;
}

// Groups of particles come before those of grains.
static tumble_status print_counts(tumble_world *world, tumble_scene_report each) {
    const tumble_scene_report *report = &each;
    uint64_t worlds = (uint64_t)tumble_world_count(world);
    uint64_t *counts[] = {&each.particles, &each.grains, &each.grains_to_pour, &each.robots,
                          &each.bodies,    &each.joints, &each.walls};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        *counts[i] /= worlds;
    if (worlds > 1)
        printf("worlds         %" PRIu64 ", each with\n", worlds);
    tumble_status status = TUMBLE_OK;
    tumble_id next = 0;
    uint32_t group = 0;
    if (report->particles)
        printf("particles      %" PRIu64 "\n", report->particles);
    while (next < report->particles && !status)
        status = print_group(world, group++, &next);
    if (report->grains || !(report->particles || report->bodies))
        printf("grains         %" PRIu64 "\n", report->grains);
    while (group < tumble_group_count(world) && !status)
        status = print_group(world, group++, &next);
    if (report->grains_to_pour)
        printf("to pour        about %" PRIu64 "\n", report->grains_to_pour);
    if (report->robots)
        printf("robots         %" PRIu64 "\n", report->robots);
    if (report->bodies)
        printf("bodies         %" PRIu64 "\n", report->bodies);
    if (report->joints)
        printf("joints         %" PRIu64 "\n", report->joints);
    if (report->walls)
        printf("walls          %" PRIu64 "\n", report->walls);
    return status;
}

static void print_needs(const tumble_scene_report *report, double time_step) {
    printf("memory         ");
    print_bytes(report->memory_bytes);
    if (isinf(report->stable_step))
        printf(" at most\nstable step    any: %s\n", report->stable_step_basis);
    else
        printf(" at most\nstable step    up to about %.3g, from %s\n", report->stable_step, report->stable_step_basis);
    if (report->safe_solver_every)
        printf("solver.every   %" PRIu64 "; up to %" PRIu64 " is safe\n", report->solver_every,
               report->safe_solver_every);
    if (report->safe_gravity_every)
        printf("gravity.every  up to %" PRIu64 " is safe\n", report->safe_gravity_every);
    if (time_step > report->stable_step)
        report_error(EXIT_DONE, "warning: time.step, %.10g, is above the largest stable step", time_step);
}

static tumble_status check_scene(const tumble_scene *scene, const tumble_device_def *device) {
    tumble_world *world;
    tumble_scene_report report = {.size = sizeof report};
    tumble_status status = tumble_scene_build(scene, device, &world);
    if (!status)
        status = tumble_scene_check(scene, world, &report);
    if (!status)
        status = print_counts(world, report);
    if (!status) {
        printf("steps          %" PRIu64 " of %.10g\n", tumble_scene_steps(scene), tumble_time_step(world));
        printf("device         %s\n", describe_device(world).text);
        print_needs(&report, tumble_time_step(world));
    }
    tumble_world_destroy(world);
    return status;
}

int command_check(int argc, char **argv) {
    scene_options typed = {.skip_settling = true};
    const command_option options[] = {SCENE_OPTIONS(typed), {0}};
    const command_usage usage = {
        "SCENE", 1, 1, "Validates a scene and its files, and prints counts, memory needed and the largest stable step.",
        options};
    word_list operands;
    int exit_status;
    if (!read_arguments(&usage, argc, argv, &operands, &exit_status))
        return exit_status;
    tumble_scene *scene = NULL;
    tumble_device_def device;
    exit_status = load_scene(operands.words[0], &typed, &scene, &device);
    if (exit_status == EXIT_DONE)
        exit_status = report_status(check_scene(scene, &device));
    tumble_scene_destroy(scene);
    return exit_status;
}
