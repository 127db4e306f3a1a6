// Damping, the last part of a step.
#pragma once

#include "world/cohorts.h"
#include "world/damping.kernels.h"

// A group named in one world's damping.
typedef struct damped_group {
    u32 world, group;
} damped_group;

typedef struct damping {
    cohort_damping_buffer by_cohort;
    double_buffer motion_sums;
    bool is_on, is_internal; // anywhere
} damping;

tumble_status damping_refresh(tumble_world *world);
tumble_status damping_queue(tumble_world *world);
tumble_status damping_queue_rigid_motions(tumble_world *world);

// In any world of the batch.
bool damping_is_asked(const tumble_world *world, bool internally);
