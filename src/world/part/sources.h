// Mutual gravity in a part: its own members are the targets, and every rank's are the sources. Direct summation gathers
// them all. With multipoles each rank has a tree of its own members, and gets only excerpts of the others'.
#pragma once

#include "gravity/multipole/essential/essential.h"
#include "gravity/samples.h"
#include "team/team.h"
#include "tumble/world.h"

// Columns whose first rows are a part's own, and the rest other ranks'.
typedef struct joined_rows {
    vec3_buffer positions;
    double_buffer masses, softenings;
    u32_buffer worlds;
} joined_rows;

// Other ranks' targets, which visit to be pulled by this one's members.
typedef struct guests {
    traffic coming;
    tumble_stretch *returns; // by rank
    u32_buffer rows;
    double_buffer leaving;
    vec3_buffer given, returned;
} guests;

// In bytes of the excerpts that came, as members of different ranks mingle.
typedef struct mixing {
    u64 divided_at; // the step of the division that these count from, plus one
    double latest, first, wasted;
} mixing;

// Start from zero.
typedef struct all_sources {
    traffic traffic;
    joined_rows rows;
    essential_tree *essential;
    bool has_tuned; // itself, as a tuning for fewer trees is too loose
    guests guests;
    mixing mixing;
} all_sources;

// sources.c. These stand for mutual_prepare and mutual_queue, and are given the part's own bodies.
tumble_status part_prepare_gravity(tumble_world *world, gravity_census census);
tumble_status part_queue_gravity(tumble_world *world, gravity_bodies bodies, gravity_results results);
void part_release_sources(all_sources *sources);

// trees.c

// Gives all ranks one frame, unless some device has halted: then nothing more may be asked of the bodies.
tumble_status part_agree_on_frame(tumble_world *world, const gravity_bodies *bodies, bool *has_halted);
tumble_status part_queue_multipoles(tumble_world *world, const gravity_bodies *bodies, gravity_results results);

// After a step with multipoles. Shares the members out again once that pays. It does nothing in a whole world.
tumble_status part_follow_mixing(tumble_world *world);

// guests.c. Direct sums of accelerations for a few wanted rows, in the agreed frame.
tumble_status part_queue_listed(tumble_world *world, const gravity_bodies *bodies, gravity_results results);

// tuning.c. These stand for mutual_tune and its kin. One sample is drawn from all the ranks, so they tune alike.
tumble_status part_tune(tumble_world *world, const gravity_bodies *bodies);
tumble_status part_check_tuning(tumble_world *world, const gravity_bodies *bodies);
tumble_status part_measure_gravity(tumble_world *world, const gravity_bodies *bodies, gravity_errors *errors);
