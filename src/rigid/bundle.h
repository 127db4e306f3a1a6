// Small worlds on a GPU. A *bundle* of whole worlds takes all its sub-steps in one thread block, with a barrier between
// batches in place of a launch. Each body has a *slot* in the block's memory, and each joint a thread of its own.
#pragma once

#include "rigid/contact.h"
#include "rigid/joint.h"

// The last warp at least is left for contacts. The ground has the first slot of every bundle.
enum { BUNDLE_WIDTH = GPU_BLOCK_SIZE, BUNDLE_JOINTS = BUNDLE_WIDTH - WARP, BUNDLE_SHAPES = 1024 };
enum { BUNDLE_BATCHES = SHARED_BATCH + 1 };

#define BUNDLE_SLOTS(is_double) ((is_double) ? 104 : BUNDLE_WIDTH)
#define EMPTY_SLOT 0xffffffffU

// A bundle's are in order of batch, so that a warp's threads work at the same time.
typedef struct bundled_joint {
    u32 joint, batch;
} bundled_joint;

BUFFER_ELEMENT(bundled_joint)

// A body's place is its bundle times BUNDLE_WIDTH, plus its slot.
#define BUNDLE_PARAMETERS_OF_BODIES                                                                                    \
    IN(u32, slot_bodies), IN(u32, places), IN(bundled_joint, bundled_joints), IN(u32, lane_starts), IN(u32, lanes),    \
        IN(rigid_body, bodies), IN(rigid_state, states), IN(motion, gains), IN(motion, bases), OUT(stride, strides),   \
        OUT(attitude, attitudes), OUT(real4, turns), IN(joint_link, links), IN(joint_terms, terms),                    \
        OUT(joint_state, joint_states), IN(u32, tile_features), IN(u32, lane_ends), OUT(real, words), IN(u32, shares), \
        OUT(u64, sums), VALUE(double, substep), VALUE(u32, substeps), VALUE(u32, iterations),                          \
        VALUE(u32, has_rebounds), VALUE(u32, has_prescribed), VALUE(u32, joint_batches), VALUE(u32, joint_threads)
