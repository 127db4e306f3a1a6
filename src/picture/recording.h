// A finished run as a subject. Its scene gives the shapes and the walls' motions, and its snapshots all the rest.
#pragma once

#include "picture/painter.h"
#include "scene/run/folder.h"
#include "scene/scene.h"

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

// The largest id in a snapshot, plus one.
tumble_status recording_count_ids(const char *path, tumble_format format, u64 *count);
