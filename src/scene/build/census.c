#include "core/memory.h"
#include "scene/build/grains.h"

// Particles are the members with no radius.
static tumble_status count_particles(const tumble_scene *scene, tumble_world *world, uint64_t *count) {
    uint64_t most = scene->particle_group_count ? tumble_count(world) : 0;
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

tumble_status scene_take_census(const tumble_scene *scene, tumble_world *world, grain_census *census) {
    const char *what = "a list of the grains";
    TRY(count_particles(scene, world, &census->first));
    census->count = tumble_count(world) - census->first;
    if (!census->count)
        return TUMBLE_OK;
    census->groups = (const scene_group **)memory_allocate(census->count, sizeof(void *), what);
    if (!census->groups)
        return TUMBLE_NO_MEMORY;
    TRY(ALLOCATE(census->positions, census->count, what));
    TRY(ALLOCATE(census->radii, census->count, what));
    TRY(find_groups(scene, world, census));
    tumble_selection grains = tumble_range(census->first, census->count);
    TRY(tumble_get_positions(world, grains, (double *)census->positions));
    return tumble_get_radii(world, grains, census->radii);
}

void scene_free_census(grain_census *census) {
    free((void *)census->groups);
    free(census->positions);
    free(census->radii);
}
