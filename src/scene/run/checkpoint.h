// checkpoint.h5: the world, with the scene and the run's own state attached as YAML.
//
// A checkpoint at a step comes before that step's outputs and events. Resuming redoes both, which is what lets a run
// that was extended drop the outputs that it wrote only because it had ended.
#pragma once

#include "scene/scene.h"

typedef struct run_state {
    uint64_t log_bytes; // before this step's row
    double initial_energy;
    uint64_t fingerprints[SCENE_MAX_GROUPS]; // of each group's file, or 0
} run_state;

// Tells one content from another; no defence against forgery. It is 0 for no file, as when a set goes by its stem.
tumble_status run_fingerprint_file(const char *path, uint64_t *fingerprint);

tumble_status run_save_checkpoint(const char *path, const tumble_scene *scene, const run_state *state,
                                  tumble_world *world);

// Reads what is attached to a world that was loaded from `path`. The caller destroys `*scene`, even after a failure.
tumble_status run_read_checkpoint(const char *path, const tumble_world *world, tumble_scene **scene, run_state *state);
