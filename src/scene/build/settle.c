// Bringing a fill to rest before time starts, in a scratch world where all else is held still.
//
// Speeds are measured against sqrt(g d), and time in units of sqrt(d / g), where d is a typical diameter and g a
// typical pull. A drag stops what the contacts would not, such as balls rolling on a floor.
#include "core/compare.h"
#include "core/memory.h"
#include "geometry/shape.h"
#include "scene/build/grains.h"

static const double drag_share = 0.3; // of the fastest grain's weight, so that falling is little slowed
static const double resting_mean_speed = 1e-3, resting_top_speed = 0.1;
static const double most_time = 500;  // beyond that of the fall
static const double held_share = 0.1; // of the unit of time

static const char *const BENEATH = "the grains beneath a fill";

typedef struct earlier_grain {
    tumble_id id;
    size_t group;
    vec3 position;
    quaternion orientation;
    double radius, mass;
} earlier_grain;

typedef struct settling {
    const tumble_scene *scene;
    const scene_group *group;
    tumble_filling *filling;
    tumble_world *world;
    earlier_grain *earlier; // which hold still
    size_t first;           // their count, and so the fill's place
    double mass, diameter, pull;
    double height; // no less than any grain can fall
} settling;

static tumble_status list_earlier_grains(settling *self, tumble_world *from, grain_census *census, tumble_id **ids,
                                         double **masses) {
    TRY(scene_take_census(self->scene, from, census));
    tumble_selection grains = tumble_range(census->first, self->first = census->count);
    TRY(ALLOCATE(*masses, 5 * grains.count, BENEATH));
    double *orientations = *masses + grains.count;
    TRY(ALLOCATE(*ids, grains.count, BENEATH));
    TRY(tumble_get_ids(from, grains, *ids));
    TRY(tumble_get_masses(from, grains, *masses));
    TRY(grains.count ? tumble_get_orientations(from, grains, orientations) : TUMBLE_OK);
    TRY(ALLOCATE(self->earlier, grains.count, BENEATH));
    for (size_t i = 0; i < grains.count; i++)
        self->earlier[i] = (earlier_grain){(*ids)[i],
                                           (size_t)(census->groups[i] - self->scene->groups),
                                           census->positions[i],
                                           quaternion_load(orientations + 4 * i),
                                           census->radii[i],
                                           (*masses)[i]};
    return TUMBLE_OK;
}

static tumble_status collect_earlier_grains(settling *self, team *team, tumble_world *from) {
    grain_census census = {0};
    tumble_id *ids = NULL;
    double *masses = NULL;
    tumble_status status = list_earlier_grains(self, from, &census, &ids, &masses);
    scene_free_census(&census);
    free(ids), free(masses);
    TRY(status);
    return team_collect(team, 0, (void *)&self->earlier, &self->first, sizeof *self->earlier, compare_u64);
}

static tumble_status add_run_as_fixed(const settling *self, const earlier_grain *run, size_t count) {
    double *masses;
    TRY(ALLOCATE(masses, 9 * count, BENEATH));
    double *radii = masses + count, *positions = radii + count, *orientations = positions + 3 * count;
    for (size_t i = 0; i < count; i++) {
        masses[i] = run[i].mass, radii[i] = run[i].radius;
        vec3_store(positions + 3 * i, run[i].position);
        quaternion_store(orientations + 4 * i, run[i].orientation);
    }
    scene_group held = self->scene->groups[run->group];
    held.grains.fixed = true;
    group_chunk chunk = {{.count = count, .positions = positions, .masses = masses}, radii, NULL, orientations};
    tumble_status status = scene_add_grains(self->world, &held, &chunk, NULL);
    free(masses);
    return status;
}

static tumble_status add_earlier_grains(settling *self) {
    const earlier_grain *grains = self->earlier;
    for (size_t start = 0, end = 0; start < self->first; start = end) {
        for (; end < self->first && grains[end].group == grains[start].group; end++)
            self->height =
                fmax(self->height, vec3_length(vec3_sub(grains[end].position, vec3_load(self->group->position))));
        TRY(add_run_as_fixed(self, grains + start, end - start));
    }
    return TUMBLE_OK;
}

static tumble_status add_at_rest(settling *self) {
    tumble_scene unsheared = *self->scene;
    scene_group still = *self->group;
    unsheared.domain.strain_rate = unsheared.domain.orbit = still.region.velocity_dispersion = 0;
    vec3_store(still.velocity, vec3_of(0, 0, 0));
    still.grains.fixed = false;
    TRY(scene_add_placed(&unsheared, NULL, &still, self->filling, 0, self->world, 0));
    return tumble_set_domain(self->world, &unsheared.domain);
}

static double reach_of_fill(const settling *self) {
    double reach = 0;
    for (size_t i = 0; i < self->filling->count; i++) {
        vec3 place = vec3_load(self->filling->positions + 3 * i);
        reach = fmax(reach, vec3_length(vec3_sub(place, vec3_load(self->group->position))));
    }
    return reach;
}

// Nothing touches yet, so accelerations are gravity's.
static tumble_status measure(settling *self) {
    const tumble_filling *filling = self->filling;
    vec3 *pulls, centre = vec3_load(self->group->position);
    TRY(ALLOCATE(pulls, filling->count, "a fill's accelerations"));
    size_t count = tumble_count(self->world) - self->first;
    tumble_status status = tumble_get_accelerations(self->world, tumble_range(self->first, count), (double *)pulls);
    for (size_t i = 0; i < filling->count; i++) {
        self->pull += vec3_length(pulls[i]) / (double)filling->count;
        self->diameter += 2 * filling->radii[i] / (double)filling->count;
        self->mass += scene_grain_mass(self->group, filling->radii[i]);
    }
    free(pulls);
    TRY(status);
    REQUIRE(self->pull > 0, "it cannot settle, since no gravity acts on it");
    tumble_shape_def *walls;
    status = scene_list_body_shapes(self->scene, NULL, 0, WALLS | DYNAMIC_BODIES, &walls, &count);
    for (size_t i = 0; i < count && !status; i++) {
        shape wall;
        status = shape_from_def(&walls[i], &wall);
        double size = walls[i].kind == TUMBLE_SHAPE_PLANE ? 0 : fmax(vec3_length(wall.low), vec3_length(wall.high));
        self->height = fmax(self->height, vec3_length(vec3_sub(wall.position, centre)) + size);
    }
    free(walls);
    self->height += reach_of_fill(self) + self->diameter;
    return status;
}

static tumble_status prepare(settling *self) {
    const tumble_scene *scene = self->scene;
    TRY(scene_add_fields(scene, self->world));
    TRY(scene_add_materials(scene, self->world));
    TRY(add_earlier_grains(self));
    TRY(scene_add_still_walls(scene, self->world, vec3_load(self->group->position), 2 * reach_of_fill(self)));
    uint64_t before = tumble_count(self->world);
    TRY(add_at_rest(self));
    REQUIRE(tumble_count(self->world) == before + self->filling->count,
            "it cannot settle while grains start outside the domain, which removes them");
    double limit;
    TRY(tumble_stable_time_step(self->world, &limit));
    TRY(tumble_set_time_step(self->world, fmax(limit / 4, fmin(scene->time_step, limit / 2))));
    TRY(measure(self));
    if (scene->gravity_every <= 1)
        return TUMBLE_OK;
    // Nothing moves far, so gravity may be held for longer than the scene holds it.
    double held = sqrt(self->diameter / self->pull) * held_share / tumble_time_step(self->world);
    return tumble_set_gravity_every(self->world, (uint64_t)fmax(1, fmin(held, TUMBLE_MAX_GRAVITY_EVERY)));
}

static tumble_status come_to_rest(settling *self) {
    double time_unit = sqrt(self->diameter / self->pull), speed_unit = self->diameter / time_unit;
    double fall_speed = sqrt(2 * self->pull * self->height), top_speed = speed_unit;
    uint64_t steps = (uint64_t)ceil(0.5 * time_unit / tumble_time_step(self->world)), count = tumble_count(self->world);
    for (int quiet_looks = 0; quiet_looks < 2;) {
        if (self->scene->settling && !self->scene->settling(self->scene->notice_context))
            return FAIL(TUMBLE_INTERRUPTED, "stopped while settling");
        tumble_damping_def drag = tumble_default_damping();
        drag.linear = drag.angular = fmin(1 / time_unit, drag_share * self->pull / top_speed);
        TRY(tumble_set_damping(self->world, TUMBLE_ALL_WORLDS, &drag));
        TRY(tumble_step(self->world, steps));
        tumble_diagnostics totals = {.size = sizeof totals};
        TRY(tumble_get_diagnostics(self->world, TUMBLE_ALL_WORLDS, &totals));
        top_speed = totals.max_speed;
        REQUIRE(top_speed < 3 * fall_speed && totals.count == count,
                "it cannot settle: grains fall %s, with no wall or earlier grains to hold them",
                totals.count == count ? "for ever" : "out of the domain");
        double mean_speed = sqrt(2 * (totals.kinetic + totals.rotational) / self->mass);
        bool is_quiet = mean_speed < resting_mean_speed * speed_unit && top_speed < resting_top_speed * speed_unit;
        quiet_looks = is_quiet ? quiet_looks + 1 : 0;
        if (tumble_time(self->world) > most_time * time_unit + 6 * fall_speed / self->pull) {
            scene_notify(self->scene, TUMBLE_WARNING, self->group->entry,
                         "has not come to rest; its grains still move at %.2g, and start from where they are",
                         mean_speed);
            break;
        }
    }
    return TUMBLE_OK;
}

static tumble_status settle(settling *self) {
    tumble_filling *filling = self->filling;
    TRY(prepare(self));
    scene_notify(self->scene, TUMBLE_NOTE, self->group->entry, "settling %zu grains", filling->count);
    TRY(come_to_rest(self));
    tumble_selection fill = tumble_range(self->first, filling->count);
    TRY(tumble_get_positions(self->world, fill, filling->positions));
    return filling->orientations ? tumble_get_orientations(self->world, fill, filling->orientations) : TUMBLE_OK;
}

static tumble_status settle_on(settling self, tumble_device_def device) {
    tumble_world_def def = scene_world_def(self.scene, device);
    TRY(tumble_world_create(&def, &self.world));
    tumble_status status = settle(&self);
    tumble_world_destroy(self.world);
    return status;
}

// What is to be split need not fit one device, and then settles on the host.
static tumble_status settle_where_it_fits(const settling *self, bool is_split, tumble_device_def device) {
    tumble_device_def host = tumble_default_device();
    host.backend = TUMBLE_BACKEND_CPU;
    tumble_status status = settle_on(*self, device);
    return status == TUMBLE_NO_MEMORY && is_split && device.backend != host.backend ? settle_on(*self, host) : status;
}

tumble_status scene_settle(const tumble_scene *scene, team *team, const scene_group *group,
                           const tumble_device_def *device, tumble_world *world, tumble_filling *filling) {
    settling self = {scene, group, filling, .world = NULL};
    tumble_status status = collect_earlier_grains(&self, team, world);
    if (!status && team_rank(team) == 0)
        status = settle_where_it_fits(&self, team != NULL, *device);
    free(self.earlier);
    return status;
}
