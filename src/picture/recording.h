// A finished run as a subject. Its scene gives the shapes and the walls' motions, and its snapshots all the rest.
#pragma once

#include "picture/painter.h"
#include "scene/run/folder.h"
#include "scene/scene.h"
#include "world/world.h"

typedef struct recording {
    char *folder;
    tumble_scene *scene;
    tumble_world *world;
    bool is_checkpoint; // then its world is a whole one, and is drawn as if it were live
    u64 *steps;         // of the snapshots, rising
    size_t frame_count, step_capacity;
    body_motion *first_motions;
    u64 walls_step; // that the walls' motions have been brought to
    bool has_stresses;
} recording;

// Reads a snapshot into the painter's subject, which is left empty by a failure (frame.c).
tumble_status recording_read_frame(tumble_painter *painter, const char *path);

// Each is one past the last.
typedef struct snapshot_ends {
    u64 rows;
    u64 ids;       // 0 in other programs' formats, whose ids are not the world's
    u64 body_rows; // which come last, or where rows are sorted by type last among theirs
} snapshot_ends;

tumble_status recording_skim(const char *path, tumble_format format, snapshot_ends *ends);
