#include "core/memory.h"
#include "device/segments.h"
#include "scene/build/grains.h"

static const char *const WHAT = "a list of the grains";

// Particles are the members with no radius.
static tumble_status count_particles(const tumble_scene *scene, tumble_world *world, uint64_t *count) {
    uint64_t most = scene->particle_group_count ? part_own_count(world) : 0;
    for (*count = scene_has_grains(scene) ? 0 : most; *count < most;) {
        uint64_t middle = (*count + most) / 2;
        double radius;
        TRY(tumble_get_radii(world, tumble_range(middle, 1), &radius));
        if (radius > 0)
            most = middle;
        else
            *count = middle + 1;
    }
    return TUMBLE_OK;
}

static tumble_status find_groups(const tumble_scene *scene, tumble_world *world, grain_census *census) {
    enum { CHUNK = 16384 };
    const scene_group *known[SCENE_MAX_GROUPS] = {0};
    for (uint32_t i = 0; i < MIN(tumble_group_count(world), SCENE_MAX_GROUPS); i++)
        known[i] = scene_find_group(scene, tumble_group_name(world, i));
    for (size_t done = 0; done < census->count; done += CHUNK) {
        uint32_t numbers[CHUNK];
        size_t count = MIN(census->count - done, CHUNK);
        TRY(tumble_get_groups(world, tumble_range(census->first + done, count), numbers));
        for (size_t i = 0; i < count; i++)
            census->groups[done + i] = numbers[i] < SCENE_MAX_GROUPS ? known[numbers[i]] : NULL;
    }
    return TUMBLE_OK;
}

static void reorder(void *array, size_t bytes, const uint32_t *order, size_t count, char *scratch) {
    for (size_t i = 0; i < count; i++)
        memcpy(scratch + i * bytes, (char *)array + order[i] * bytes, bytes);
    memcpy(array, scratch, count * bytes);
}

// It has every member so far, and the particles go.
static tumble_status sort_by_world(tumble_world *world, grain_census *census, uint32_t *labels, vec3 *scratch) {
    uint32_t worlds = (uint32_t)tumble_world_count(world), members = (uint32_t)census->count, *order = labels + members;
    TRY(tumble_get_world_indices(world, tumble_all(world), (int32_t *)labels));
    for (size_t i = 0; i < members; i++)
        labels[i] = census->radii[i] > 0 ? labels[i] : worlds;
    TRY(ALLOCATE(census->world_starts, worlds + 2, WHAT));
    segments_from_labels(labels, members, worlds + 1, order, census->world_starts);
    census->count = census->world_starts[worlds], census->first = members - census->count;
    reorder((void *)census->groups, sizeof(void *), order, census->count, (char *)scratch);
    reorder(census->positions, sizeof(vec3), order, census->count, (char *)scratch);
    reorder(census->radii, sizeof(double), order, census->count, (char *)scratch);
    return TUMBLE_OK;
}

static tumble_status count_from_first(const tumble_scene *scene, tumble_world *world, grain_census *census) {
    census->count = part_own_count(world) - census->first;
    if (!census->count)
        return TUMBLE_OK;
    census->groups = (const scene_group **)memory_allocate(census->count, sizeof(void *), WHAT);
    if (!census->groups)
        return TUMBLE_NO_MEMORY;
    TRY(ALLOCATE(census->positions, census->count, WHAT));
    TRY(ALLOCATE(census->radii, census->count, WHAT));
    TRY(find_groups(scene, world, census));
    tumble_selection grains = tumble_range(census->first, census->count);
    TRY(tumble_get_positions(world, grains, (double *)census->positions));
    return tumble_get_radii(world, grains, census->radii);
}

tumble_status scene_take_census(const tumble_scene *scene, tumble_world *world, grain_census *census) {
    if (census->is_taken)
        return TUMBLE_OK;
    census->is_taken = true;
    if (tumble_world_count(world) == 1 || !scene_has_grains(scene)) {
        TRY(count_particles(scene, world, &census->first));
        return count_from_first(scene, world, census);
    }
    TRY(count_from_first(scene, world, census));
    uint32_t *labels = NULL;
    vec3 *scratch = NULL;
    tumble_status status = TUMBLE_OK;
    if (census->count && !(status = ALLOCATE(labels, 2 * census->count, WHAT)) &&
        !(status = ALLOCATE(scratch, census->count, WHAT)))
        status = sort_by_world(world, census, labels, scratch);
    free(labels), free(scratch);
    return status;
}

grain_census scene_census_of_world(const grain_census *census, uint32_t world_index) {
    if (!census->world_starts)
        return *census;
    uint32_t start = census->world_starts[world_index];
    return (grain_census){.count = census->world_starts[world_index + 1] - start,
                          .groups = census->groups + start,
                          .positions = census->positions + start,
                          .radii = census->radii + start};
}

void scene_free_census(grain_census *census) {
    free(census->world_starts);
    free((void *)census->groups);
    free(census->positions);
    free(census->radii);
}
