// The files that a run writes for a step, and the index by which ParaView opens its snapshots together.
#pragma once

#include "formats/snapshot_parts.h"
#include "scene/run/folder.h"
#include "scene/scene.h"

// The first and last steps always are, unless the output is off.
static inline bool output_is_due(const tumble_scene *scene, cadence when, uint64_t step) {
    return when.every && (step % when.every == 0 || step == scene->steps);
}

// Of a whole world, or on every rank of a part.
tumble_status run_write_snapshot(const tumble_scene *scene, tumble_world *world, shard_set *shards);
tumble_status run_write_contacts(const tumble_scene *scene, tumble_world *world, const char *path); // contacts.c

// Dynamic bodies, which follow the particles. Their names go after those that `def` counts. (snapshot_bodies.c)
void run_describe_bodies(const tumble_scene *scene, const char **group_names, tumble_snapshot_def *def);
tumble_status run_add_bodies(const tumble_scene *scene, tumble_world *world, tumble_writer *writer); // or NULL

// Lists the snapshots up to and including `step`. Does nothing for a format that has no index.
tumble_status run_write_series(const tumble_scene *scene, const output_folder *folder, uint64_t step);
