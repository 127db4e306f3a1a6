// A cohort is the particles of one group in one world. Ordering by cohort lets sums by cohort and by world be segmented
// reductions.
#pragma once

#include "device/segments.h"
#include "tumble/world.h"

// Cohort number is world * group count + group.
typedef struct cohorts {
    u32_buffer order; // particles by cohort, then id
    segments by_cohort, by_world;
    u32 *offsets;  // the host's copy of by_cohort's
    u32 *heaviest; // by cohort, unless it is empty: the first such particle
} cohorts;

tumble_status cohorts_check_count(u32 world_count, u32 group_count);

// From host copies of the particles' columns.
tumble_status cohorts_build(tumble_world *world, const double *masses, const u32 *worlds, const u32 *groups);
void cohorts_release(cohorts *cohorts);
