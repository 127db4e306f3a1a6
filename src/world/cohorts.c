#include "core/memory.h"
#include "world/world.h"

enum { MOST_COHORTS = 1 << 26 };

tumble_status cohorts_check_count(u32 world_count, u32 group_count) {
    REQUIRE((u64)world_count * group_count <= MOST_COHORTS, "%u worlds times %u groups is more than the limit of %d",
            world_count, group_count, MOST_COHORTS);
    return TUMBLE_OK;
}

static tumble_status upload_order(tumble_world *world, const u32 *labels, u32 *scratch) {
    cohorts *cohorts = &world->cohorts;
    u32 count = world->particles.owned, group_count = world->groups.count,
        cohort_count = world->world_count * group_count;
    segments_from_labels(labels, count, cohort_count, scratch, cohorts->offsets);
    TRY(UPLOAD(world->device, cohorts->order, scratch, count, "the particles' order"));
    TRY(segments_set(world->device, &cohorts->by_cohort, cohorts->offsets, cohort_count));
    for (u32 i = 0; i <= world->world_count; i++)
        scratch[i] = cohorts->offsets[i * group_count];
    return segments_set(world->device, &cohorts->by_world, scratch, world->world_count);
}

tumble_status cohorts_build(tumble_world *world, const double *masses, const u32 *worlds, const u32 *groups) {
    cohorts *cohorts = &world->cohorts;
    size_t count = world->particles.owned, cohort_count = (size_t)world->world_count * world->groups.count;
    TRY(cohorts_check_count(world->world_count, world->groups.count));
    cohorts_release(cohorts);
    TRY(ALLOCATE(cohorts->offsets, cohort_count + 1, "the particles' order"));
    TRY(ALLOCATE(cohorts->heaviest, cohort_count, "the particles' order"));
    u32 *labels;
    TRY(ALLOCATE(labels, count + MAX(count, (size_t)world->world_count + 1), "the particles' order"));
    for (u32 i = 0; i < count; i++) {
        labels[i] = worlds[i] * world->groups.count + groups[i];
        u32 *heaviest = &cohorts->heaviest[labels[i]];
        if (labels[*heaviest] != labels[i] || masses[i] > masses[*heaviest])
            *heaviest = i;
    }
    tumble_status status = upload_order(world, labels, labels + count);
    free(labels);
    return status;
}

void cohorts_release(cohorts *cohorts) {
    free(cohorts->offsets);
    free(cohorts->heaviest);
    cohorts->offsets = NULL;
    cohorts->heaviest = NULL;
}
