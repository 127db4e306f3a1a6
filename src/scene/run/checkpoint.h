// checkpoint.h5: the world, with the scene and the run's own state attached as YAML.
//
// A checkpoint at a step comes before that step's outputs and events. Resuming redoes both, which is what lets a run
// that was extended drop the outputs that it wrote only because it had ended.
#pragma once

#include "scene/scene.h"

enum { LOG_TABLE, JOINTS_TABLE, TRACK_TABLE, FIRST_PROBE_TABLE, MAX_TABLES = FIRST_PROBE_TABLE + SCENE_MAX_PROBES };

typedef struct run_state {
    uint64_t table_bytes[MAX_TABLES]; // before this step's rows; 0 for a table that is off
    double initial_energy;
    uint64_t fingerprints[SCENE_MAX_GROUPS + SCENE_MAX_ASSETS]; // of each group's file, or 0; then of each asset
} run_state;

// Tells one content from another; no defence against forgery. It is 0 for no file, as when a set goes by its stem.
tumble_status run_fingerprint_file(const char *path, uint64_t *fingerprint);
tumble_status run_fingerprint_asset(const scene_asset *asset, uint64_t *fingerprint); // a robot's covers its meshes
uint64_t run_digest_inputs(const run_state *state); // of all its fingerprints; 0 without any

tumble_status run_attach_state(const tumble_scene *scene, const run_state *state, tumble_world *world); // before saving

// Reads what is attached to a world that was loaded from `path`. The caller destroys `*scene`, even after a failure.
tumble_status run_read_checkpoint(const char *path, const tumble_world *world, tumble_scene **scene, run_state *state);
