// Changing a group's rigid motion, and leaving the motions within it as they are.
//
// Its sums are added in order of id, so that they have the same bits on any number of ranks.
#include "core/compare.h"
#include "core/memory.h"
#include "device/segments.h"
#include "scene/build/build.h"

// Those that this rank holds.
typedef struct members {
    bool is_grains;
    size_t count;
    tumble_id *ids; // by world
    uint32_t *world_starts;
    vec3 *positions, *velocities, *spins;
    double *radii, *masses;
} members;

static tumble_status sort_ids(tumble_world *world, int64_t wanted, members *group, tumble_id *all, uint32_t *labels) {
    uint32_t worlds = (uint32_t)tumble_world_count(world), count = (uint32_t)part_own_count(world),
             *order = labels + count;
    TRY(tumble_get_ids(world, tumble_range(0, count), all));
    TRY(tumble_get_groups(world, tumble_range(0, count), order));
    TRY(tumble_get_world_indices(world, tumble_range(0, count), (int32_t *)labels));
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
    if (!(status = ALLOCATE(all, part_own_count(world), "a group's ids")) &&
        !(status = ALLOCATE(labels, 2 * part_own_count(world), "a group's ids")))
        status = sort_ids(world, world_group_named(world, name), group, all, labels);
    free(all), free(labels);
    return status;
}

// Grains may be yet to be poured, and any group all removed.
static tumble_status fetch(tumble_world *world, const scene_group *source, members *group) {
    TRY(part_show_members(world));
    TRY(find_ids(world, source->name, group));
    REQUIRE(world_group_named(world, source->name) >= 0 || source->is_grains,
            "the world has no group named '%s', so it is not this scene's", source->name);
    TRY(ALLOCATE(group->positions, group->count, "a group's positions"));
    TRY(ALLOCATE(group->velocities, group->count, "a group's velocities"));
    TRY(ALLOCATE(group->masses, group->count, "a group's masses"));
    if (!group->count)
        return TUMBLE_OK;
    tumble_selection selection = tumble_list(group->ids, group->count);
    TRY(tumble_get_positions(world, selection, (double *)group->positions));
    TRY(tumble_get_velocities(world, selection, (double *)group->velocities));
    TRY(tumble_get_masses(world, selection, group->masses));
    if (!source->is_grains)
        return TUMBLE_OK;
    TRY(ALLOCATE(group->spins, group->count, "a group's spins"));
    TRY(ALLOCATE(group->radii, group->count, "a group's radii"));
    TRY(tumble_get_spins(world, selection, (double *)group->spins));
    return tumble_get_radii(world, selection, group->radii);
}

// The members of one world, or a rank's stretch of them.
typedef struct lineup {
    size_t count;
    const vec3 *positions, *velocities, *spins; // particles have no spins or radii
    const double *radii, *masses;
} lineup;

typedef struct group_sums {
    double count, mass;
    vec3 origin, centre; // the first member's position, and the centre of mass from there
    vec3 mean_velocity;
    double spin_rows[3][4]; // [inertia | momentum], for a unit of mass
} group_sums;

// Its share of the whole mass; equal in a group that has none.
static double weight_of(const group_sums *sums, double mass) {
    return sums->mass > 0 ? mass / sums->mass : 1 / sums->count;
}

static vec3 arm_of(const group_sums *sums, vec3 position) {
    return vec3_sub(vec3_sub(position, sums->origin), sums->centre);
}

typedef group_sums adder(lineup line, group_sums sums);

static group_sums add_masses(lineup line, group_sums sums) {
    if (line.count && sums.count == 0)
        sums.origin = line.positions[0];
    sums.count += (double)line.count;
    for (size_t i = 0; i < line.count; i++)
        sums.mass += line.masses[i];
    return sums;
}

static group_sums add_means(lineup line, group_sums sums) {
    for (size_t i = 0; i < line.count; i++) {
        double weight = weight_of(&sums, line.masses[i]);
        sums.centre = vec3_add_scaled(sums.centre, vec3_sub(line.positions[i], sums.origin), weight);
        sums.mean_velocity = vec3_add_scaled(sums.mean_velocity, line.velocities[i], weight);
    }
    return sums;
}

// A clump's own inertia counts as that of a sphere of its volume.
static group_sums add_spins(lineup line, group_sums sums) {
    for (size_t member = 0; member < line.count; member++) {
        vec3 arm = arm_of(&sums, line.positions[member]);
        double offset[3], momentum[3], weight = weight_of(&sums, line.masses[member]);
        vec3_store(offset, arm);
        double own_inertia = line.spins ? 0.4 * line.radii[member] * line.radii[member] : 0;
        vec3 orbital = vec3_cross(arm, vec3_sub(line.velocities[member], sums.mean_velocity));
        vec3_store(momentum, line.spins ? vec3_add_scaled(orbital, line.spins[member], own_inertia) : orbital);
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j < 3; j++)
                sums.spin_rows[i][j] +=
                    weight * ((i == j ? vec3_dot(arm, arm) + own_inertia : 0) - offset[i] * offset[j]);
            sums.spin_rows[i][3] += weight * momentum[i];
        }
    }
    return sums;
}

// Each rank goes on from the last one's sums.
static tumble_status sum_up(team *team, lineup line, bool with_spin, group_sums *sums) {
    adder *const passes[] = {add_masses, add_means, with_spin ? add_spins : NULL};
    for (size_t pass = 0; pass < COUNT_OF(passes) && passes[pass]; pass++)
        for (uint32_t rank = 0; rank < team_ranks(team); rank++) {
            if (rank == team_rank(team))
                *sums = passes[pass](line, *sums);
            TRY(team_pass(team, rank, rank + 1 < team_ranks(team) ? rank + 1 : EVERY_RANK, sums, sizeof *sums));
        }
    return TUMBLE_OK;
}

typedef struct member {
    tumble_id id;
    vec3 position, velocity, spin;
    double radius, mass;
} member;

// Deals each rank a stretch of the members in order of id.
static tumble_status sum_up_among(team *team, const tumble_id *ids, lineup own, bool is_grains, bool with_spin,
                                  group_sums *sums) {
    const vec3 none = {0, 0, 0};
    size_t count = own.count;
    member *sorted;
    vec3 *vectors = NULL;
    TRY(ALLOCATE(sorted, count, "a group's members"));
    for (size_t i = 0; i < count; i++)
        sorted[i] = (member){ids[i],
                             own.positions[i],
                             own.velocities[i],
                             own.spins ? own.spins[i] : none,
                             own.spins ? own.radii[i] : 0,
                             own.masses[i]};
    tumble_status status = team_sort(team, (void *)&sorted, &count, sizeof *sorted, compare_u64);
    if (!status && !(status = ALLOCATE(vectors, 4 * count, "a group's members"))) {
        vec3 *velocities = vectors + count, *spins = velocities + count;
        double *radii = (double *)(spins + count), *masses = radii + count;
        for (size_t i = 0; i < count; i++) {
            vectors[i] = sorted[i].position, velocities[i] = sorted[i].velocity, spins[i] = sorted[i].spin;
            radii[i] = sorted[i].radius, masses[i] = sorted[i].mass;
        }
        status = sum_up(team, (lineup){count, vectors, velocities, is_grains ? spins : NULL, radii, masses}, with_spin,
                        sums);
    }
    free(sorted), free(vectors);
    return status;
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

typedef struct change {
    enum { ADD_SPIN, STEER_SPIN, STEER_VELOCITY } kind;
    vec3 value;
    double part;
} change;

// Notes if that changed its members' own spins.
static tumble_status change_in_world(team *team, members *group, int32_t world_index, change change,
                                     bool *has_new_spins) {
    const vec3 none = {0, 0, 0};
    size_t first = group->world_starts[world_index], end = group->world_starts[world_index + 1];
    group_sums sums = {0};
    lineup own = {end - first,
                  group->positions + first,
                  group->velocities + first,
                  group->spins ? group->spins + first : NULL,
                  group->radii ? group->radii + first : NULL,
                  group->masses + first};
    TRY(team ? sum_up_among(team, group->ids + first, own, group->is_grains, change.kind == STEER_SPIN, &sums)
             : sum_up(NULL, own, change.kind == STEER_SPIN, &sums));
    bool is_velocity = change.kind == STEER_VELOCITY;
    vec3 now = is_velocity ? sums.mean_velocity : change.kind == STEER_SPIN ? solve_spin(sums.spin_rows) : none;
    vec3 added = vec3_scale(vec3_sub(change.value, now), change.part);
    vec3 velocity = is_velocity ? added : none, spin = is_velocity ? none : added;
    for (size_t i = first; i < end; i++) {
        vec3 more = vec3_add(velocity, vec3_cross(spin, arm_of(&sums, group->positions[i])));
        group->velocities[i] = vec3_add(group->velocities[i], more);
        if (group->spins)
            group->spins[i] = vec3_add(group->spins[i], spin);
    }
    *has_new_spins |= first < end && group->spins && vec3_reach(spin) > 0;
    return TUMBLE_OK;
}

static tumble_status change_members(team *team, tumble_world *world, const scene_group *source, change change,
                                    members *group) {
    bool has_new_spins = false;
    headcount all;
    TRY(fetch(world, source, group));
    TRY(team_count(team, group->count, &all));
    if (!all.total)
        return TUMBLE_OK;
    for (int32_t index = 0; index < tumble_world_count(world); index++)
        TRY(change_in_world(team, group, index, change, &has_new_spins));
    tumble_selection selection = tumble_list(group->ids, group->count);
    TRY(tumble_set_velocities(world, selection, (const double *)group->velocities));
    if (has_new_spins)
        TRY(tumble_set_spins(world, selection, (const double *)group->spins));
    return part_after_changing(world);
}

static tumble_status change_motion(team *team, tumble_world *world, const scene_group *source, change change) {
    members group = {.is_grains = source->is_grains};
    tumble_status status = change_members(team, world, source, change, &group);
    free(group.world_starts);
    free(group.ids);
    free(group.positions);
    free(group.velocities);
    free(group.spins);
    free(group.radii);
    free(group.masses);
    return status;
}

tumble_status scene_group_add_spin(team *team, tumble_world *world, const scene_group *group, vec3 spin) {
    return change_motion(team, world, group, (change){ADD_SPIN, spin, 1});
}

tumble_status scene_group_steer_spin(tumble_world *world, const scene_group *group, vec3 target, double part) {
    return change_motion(part_team(world), world, group, (change){STEER_SPIN, target, part});
}

tumble_status scene_group_steer_velocity(tumble_world *world, const scene_group *group, vec3 target, double part) {
    return change_motion(part_team(world), world, group, (change){STEER_VELOCITY, target, part});
}
