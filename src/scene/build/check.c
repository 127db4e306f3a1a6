// What a scene's world needs: memory, and a small enough step.
//
// Leapfrog follows an oscillation of frequency w only for steps below 2 / w. For each particle, w^2 is taken as |a| /
// L, where L is the length over which its pull may change: its softening or, if that is zero or longer, |potential| /
// |a|, which for an orbit about a point mass is the radius.
#include "core/memory.h"
#include "core/sized.h"
#include "scene/build/grains.h"
#include "space/hill.h"

#include <inttypes.h>
#include <stdio.h>

enum { CHUNK = 16384 };

typedef struct survey {
    vec3 uniform; // taken out, since it is the same everywhere and limits no step
    double orbit; // its tide is in the potentials and not in the accelerations, so it is taken out too
    bool softened;
    vec3 positions[CHUNK], accelerations[CHUNK];
    double potentials[CHUNK], softenings[CHUNK];
    tumble_scene_report report;
} survey;

static void consider(survey *self, size_t slot, tumble_id id) {
    const double rounding = 1e-6;
    double pull = vec3_length(vec3_sub(self->accelerations[slot], self->uniform));
    double depth = fabs(self->potentials[slot] + vec3_dot(self->uniform, self->positions[slot]) -
                        hill_potential(self->orbit, self->positions[slot]));
    if (pull <= rounding * vec3_length(self->uniform) || depth == 0)
        return;
    double softening = self->softenings[slot];
    bool by_softening = self->softened && softening > 0 && softening < depth / pull;
    double step = 2 * sqrt((by_softening ? softening : depth / pull) / pull);
    if (step >= self->report.stable_step)
        return;
    self->report.stable_step = step;
    (void)snprintf(self->report.stable_step_basis, sizeof self->report.stable_step_basis,
                   "%s as things stand, least for particle %" PRIu64 "; closer encounters need less",
                   by_softening ? "2 sqrt(softening / |acceleration|)" : "2 sqrt(|potential|) / |acceleration|", id);
}

static tumble_status find_stable_step(survey *self, tumble_world *world) {
    uint64_t particles = self->report.particles / (uint64_t)tumble_world_count(world); // the first world's
    for (tumble_id first = 0; first < particles; first += CHUNK) {
        tumble_selection chunk = tumble_range(first, MIN(particles - first, CHUNK));
        TRY(tumble_get_positions(world, chunk, (double *)self->positions));
        TRY(tumble_get_potentials(world, chunk, self->potentials));
        TRY(tumble_get_accelerations(world, chunk, (double *)self->accelerations));
        TRY(tumble_get_softenings(world, chunk, self->softenings));
        for (size_t slot = 0; slot < chunk.count; slot++)
            consider(self, slot, first + slot);
    }
    return TUMBLE_OK;
}

static tumble_status count_load(const tumble_scene *scene, tumble_world *world, tumble_scene_report *report,
                                scene_load *load) {
    grain_census census = {0};
    tumble_status status = scene_take_census(scene, world, &census);
    report->particles = load->particles = census.first;
    report->grains = census.count;
    report->walls = (scene->body_copies - scene->dynamic_copies) * scene->worlds;
    report->bodies = scene->dynamic_copies * scene->worlds;
    report->joints = scene->joint_copies * scene->worlds;
    report->robots = scene->robot_count * scene->worlds;
    for (size_t i = 0; i < census.count && !status; i++)
        load->spheres += census.groups[i] ? MAX(census.groups[i]->grains.fill.clump_sphere_count, 1) : 1;
    scene_free_census(&census);
    TRY(status);
    EACH_GROUP (group, scene) {
        uint64_t count = group->source == SOURCE_POUR ? scene_count_pour(scene, group) * scene->worlds : 0;
        report->grains_to_pour += count;
        *load = scene_load_with(*load, group, count);
    }
    return TUMBLE_OK;
}

static tumble_status consider_contacts(const tumble_scene *scene, tumble_world *world, tumble_scene_report *report) {
    double limit;
    TRY(scene_stable_step_in(scene, world, &limit));
    if (limit < report->stable_step || !report->particles) {
        report->stable_step = limit;
        (void)snprintf(report->stable_step_basis, sizeof report->stable_step_basis, "%s",
                       isinf(limit)          ? "no grain moves"
                       : scene->has_dynamics ? "the contacts of densely packed grains, and of bodies buried in them"
                                             : "the contacts of densely packed grains");
    }
    TRY(scene_safe_every(scene, world, &report->safe_solver_every));
    TRY(tumble_get_solver_every(world, &report->solver_every));
    report->solver_every = scene->solver.every ? scene->solver.every : report->solver_every;
    return scene_warn_of_long_interval(scene, world);
}

static tumble_status look_over(survey *self, const tumble_scene *scene, tumble_world *world) {
    scene_forces forces;
    scene_forces_at(scene, (double)tumble_steps_taken(world), &forces);
    self->uniform = vec3_load(forces.uniform);
    self->orbit = scene->domain.orbit;
    self->softened = scene->mutual;
    self->report = (tumble_scene_report){sizeof self->report, 0, INFINITY,
                                         .stable_step_basis = "no particle feels a pull that varies"};
    tumble_device_info device = {.size = sizeof device};
    TRY(tumble_world_device(world, &device));
    tumble_world_def def = scene_world_def(scene, tumble_default_device());
    def.device.backend = device.backend;
    def.device.index = device.index;
    def.worlds = (int32_t)scene->worlds;
    scene_load load = {0};
    TRY(count_load(scene, world, &self->report, &load));
    TRY(scene_estimate_memory(scene, &def, load, &self->report.memory_bytes));
    if (scene->has_dynamics && !self->report.particles)
        (void)snprintf(self->report.stable_step_basis, sizeof self->report.stable_step_basis,
                       "a longer one only makes contacts and joints softer");
    TRY(find_stable_step(self, world));
    if (scene->blocks.levels > 1 && isfinite(self->report.stable_step)) {
        self->report.stable_step = ldexp(self->report.stable_step, scene->blocks.levels - 1);
        (void)snprintf(self->report.stable_step_basis, sizeof self->report.stable_step_basis,
                       "what the deepest level of block steps can follow, as things stand");
    } else if (scene->domain.orbit > 0 && 2 / scene->domain.orbit < self->report.stable_step) {
        self->report.stable_step = 2 / scene->domain.orbit;
        (void)snprintf(self->report.stable_step_basis, sizeof self->report.stable_step_basis, "2 / domain.orbit");
    }
    TRY(scene_safe_gravity_every(scene, world, &self->report.safe_gravity_every));
    TRY(scene_warn_of_gravity_every(scene, world));
    return scene_has_grains(scene) ? consider_contacts(scene, world, &self->report) : TUMBLE_OK;
}

tumble_status tumble_scene_check(const tumble_scene *scene, tumble_world *world, tumble_scene_report *report) {
    REQUIRE(scene && world, "the scene or its world is NULL");
    TRY(scene_check_start(scene, world));
    survey *self;
    TRY(ALLOCATE(self, 1, "a chunk of particles"));
    tumble_status status = look_over(self, scene, world);
    if (!status)
        status = sized_write(report, &self->report, "tumble_scene_report");
    free(self);
    return status;
}
