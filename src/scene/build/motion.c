// Changing a group's rigid motion, and leaving the motions within it as they are.
#include "core/memory.h"
#include "device/segments.h"
#include "scene/build/build.h"

typedef struct members {
    size_t count;
    tumble_id *ids; // by world
    uint32_t *world_starts;
    vec3 *offsets; // from the centre of mass
    vec3 *velocities, *spins;
    double *radii;
    double *weights; // masses as shares of the whole; equal in a group that has no mass
    vec3 mean_velocity;
} members;

static tumble_status sort_ids(tumble_world *world, int64_t wanted, members *group, tumble_id *all, uint32_t *labels) {
    uint32_t worlds = (uint32_t)tumble_world_count(world), count = (uint32_t)tumble_count(world),
             *order = labels + count;
    TRY(tumble_get_ids(world, tumble_all(world), all));
    TRY(tumble_get_groups(world, tumble_all(world), order));
    TRY(tumble_get_world_indices(world, tumble_all(world), (int32_t *)labels));
    for (uint32_t i = 0; i < count; i++)
        labels[i] = order[i] == wanted ? labels[i] : worlds;
    TRY(ALLOCATE(group->world_starts, worlds + 2, "a group's ids"));
    segments_from_labels(labels, count, worlds + 1, order, group->world_starts);
    TRY(ALLOCATE(group->ids, group->world_starts[worlds], "a group's ids"));
    for (; group->count < group->world_starts[worlds]; group->count++)
        group->ids[group->count] = all[order[group->count]];
    return TUMBLE_OK;
}

static tumble_status find_ids(tumble_world *world, const char *name, members *group) {
    tumble_id *all = NULL;
    uint32_t *labels = NULL;
    tumble_status status;
    if (!(status = ALLOCATE(all, tumble_count(world), "a group's ids")) &&
        !(status = ALLOCATE(labels, 2 * tumble_count(world), "a group's ids")))
        status = sort_ids(world, world_group_named(world, name), group, all, labels);
    free(all), free(labels);
    return status;
}

// A view of those in one world.
static members members_in(const members *group, int32_t world_index) {
    uint32_t start = group->world_starts[world_index];
    return (members){.count = group->world_starts[world_index + 1] - start,
                     .offsets = group->offsets + start,
                     .velocities = group->velocities + start,
                     .spins = group->spins ? group->spins + start : NULL,
                     .radii = group->radii ? group->radii + start : NULL,
                     .weights = group->weights + start};
}

static void centre(members *group) {
    double mass = 0;
    for (size_t i = 0; i < group->count; i++)
        mass += group->weights[i];
    vec3 origin = group->offsets[0], mean = vec3_of(0, 0, 0);
    for (size_t i = 0; i < group->count; i++) {
        group->weights[i] = mass > 0 ? group->weights[i] / mass : 1 / (double)group->count;
        group->offsets[i] = vec3_sub(group->offsets[i], origin);
        mean = vec3_add_scaled(mean, group->offsets[i], group->weights[i]);
        group->mean_velocity = vec3_add_scaled(group->mean_velocity, group->velocities[i], group->weights[i]);
    }
    for (size_t i = 0; i < group->count; i++)
        group->offsets[i] = vec3_sub(group->offsets[i], mean);
}

// Grains may be yet to be poured, and any group all removed.
static tumble_status fetch(tumble_world *world, const scene_group *source, members *group) {
    TRY(find_ids(world, source->name, group));
    REQUIRE(world_group_named(world, source->name) >= 0 || source->is_grains,
            "the world has no group named '%s', so it is not this scene's", source->name);
    if (!group->count)
        return TUMBLE_OK;
    TRY(ALLOCATE(group->offsets, group->count, "a group's positions"));
    TRY(ALLOCATE(group->velocities, group->count, "a group's velocities"));
    TRY(ALLOCATE(group->weights, group->count, "a group's masses"));
    tumble_selection selection = tumble_list(group->ids, group->count);
    TRY(tumble_get_positions(world, selection, (double *)group->offsets));
    TRY(tumble_get_velocities(world, selection, (double *)group->velocities));
    TRY(tumble_get_masses(world, selection, group->weights));
    if (!source->is_grains)
        return TUMBLE_OK;
    TRY(ALLOCATE(group->spins, group->count, "a group's spins"));
    TRY(ALLOCATE(group->radii, group->count, "a group's radii"));
    TRY(tumble_get_spins(world, selection, (double *)group->spins));
    return tumble_get_radii(world, selection, group->radii);
}

// Solves inertia * spin = momentum, given as the rows [inertia | momentum]. A group on a line has no inertia about
// that line, and no spin about it moves anything, so that part is left at zero.
static vec3 solve_spin(double rows[3][4]) {
    double negligible = 1e-13 * (rows[0][0] + rows[1][1] + rows[2][2]), spin[3] = {0, 0, 0};
    bool solved[3] = {false, false, false};
    for (int turn = 0; turn < 3; turn++) {
        int pivot = -1;
        for (int i = 0; i < 3; i++)
            if (!solved[i] && rows[i][i] > (pivot < 0 ? negligible : rows[pivot][pivot]))
                pivot = i;
        if (pivot < 0)
            break;
        solved[pivot] = true;
        for (int i = 0; i < 3; i++) {
            double factor = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
            for (int j = 0; j < 4; j++)
                rows[i][j] -= factor * rows[pivot][j];
        }
    }
    for (int i = 0; i < 3; i++)
        if (solved[i])
            spin[i] = rows[i][3] / rows[i][i];
    return vec3_load(spin);
}

// Of the rigid rotation that has the group's angular momentum. A clump's own counts as that of a sphere of its volume.
static vec3 measure_spin(const members *group) {
    double rows[3][4] = {{0}};
    for (size_t member = 0; member < group->count; member++) {
        vec3 arm = group->offsets[member];
        double offset[3], momentum[3], weight = group->weights[member];
        vec3_store(offset, arm);
        double own_inertia = group->spins ? 0.4 * group->radii[member] * group->radii[member] : 0;
        vec3 orbital = vec3_cross(arm, vec3_sub(group->velocities[member], group->mean_velocity));
        vec3_store(momentum, group->spins ? vec3_add_scaled(orbital, group->spins[member], own_inertia) : orbital);
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j < 3; j++)
                rows[i][j] += weight * ((i == j ? vec3_dot(arm, arm) + own_inertia : 0) - offset[i] * offset[j]);
            rows[i][3] += weight * momentum[i];
        }
    }
    return solve_spin(rows);
}

typedef enum change { ADD_SPIN, STEER_SPIN, STEER_VELOCITY } change;

// Says whether that changed its members' own spins.
static bool change_in_world(members group, change kind, vec3 value, double part) {
    const vec3 none = {0, 0, 0};
    if (!group.count)
        return false;
    centre(&group);
    vec3 now = kind == STEER_VELOCITY ? group.mean_velocity : kind == STEER_SPIN ? measure_spin(&group) : none;
    vec3 added = vec3_scale(vec3_sub(value, now), part);
    vec3 velocity = kind == STEER_VELOCITY ? added : none, spin = kind == STEER_VELOCITY ? none : added;
    for (size_t i = 0; i < group.count; i++) {
        group.velocities[i] = vec3_add(group.velocities[i], vec3_add(velocity, vec3_cross(spin, group.offsets[i])));
        if (group.spins)
            group.spins[i] = vec3_add(group.spins[i], spin);
    }
    return group.spins && vec3_reach(spin) > 0;
}

static tumble_status change_motion(tumble_world *world, const scene_group *source, change kind, vec3 value,
                                   double part) {
    members group = {0};
    tumble_status status = fetch(world, source, &group);
    if (!status && group.count) {
        bool has_new_spins = false;
        for (int32_t index = 0; index < tumble_world_count(world); index++)
            has_new_spins |= change_in_world(members_in(&group, index), kind, value, part);
        tumble_selection selection = tumble_list(group.ids, group.count);
        status = tumble_set_velocities(world, selection, (const double *)group.velocities);
        if (!status && has_new_spins)
            status = tumble_set_spins(world, selection, (const double *)group.spins);
    }
    free(group.world_starts);
    free(group.ids);
    free(group.offsets);
    free(group.velocities);
    free(group.spins);
    free(group.radii);
    free(group.weights);
    return status;
}

tumble_status scene_group_add_spin(tumble_world *world, const scene_group *group, vec3 spin) {
    return change_motion(world, group, ADD_SPIN, spin, 1);
}

tumble_status scene_group_steer_spin(tumble_world *world, const scene_group *group, vec3 target, double part) {
    return change_motion(world, group, STEER_SPIN, target, part);
}

tumble_status scene_group_steer_velocity(tumble_world *world, const scene_group *group, vec3 target, double part) {
    return change_motion(world, group, STEER_VELOCITY, target, part);
}
