// What goes in the track, the table of joints and the probes. Each writes its rows for the world's step.
//
// `marks` hold the time and the totals at the row before, and are brought up to date. They start as zeros.
#pragma once

#include "scene/build/grains.h"

#include <stdio.h>

extern const char track_header[], joints_header[], flow_header[], region_header[], clusters_header[];

enum { FLOW_MARKS = 2, MARKS_A_BODY = 6, WHEEL_MARKS = 1 + MARKS_A_BODY };
size_t track_mark_count(const tumble_scene *scene);

// One world of the batch, whose rows are being written.
typedef struct row_source {
    FILE *stream;
    const tumble_scene *scene;
    tumble_world *world;
    uint32_t index;
    // Of the whole batch, made for the first world that needs them. free_row_source frees them.
    grain_census census;
    struct region_sums *region_sums;
} row_source;

tumble_status write_track_rows(const row_source *from, double *marks);
tumble_status write_joint_rows(const row_source *from);

// On parts this is collective, unless the probe is of flow, and only rank 0's rows are right.
tumble_status write_probe_rows(row_source *from, const scene_probe *probe, double *marks);
void free_row_source(row_source *from);
tumble_status write_cluster_rows(const row_source *from, const scene_probe *probe);

extern const char wheel_header[];
tumble_status write_wheel_row(row_source *from, const wheel_probe *wheel, double *marks);

// Turns a body's force and torque into their means since its marks, unless the interval is zero.
void average_contacts(tumble_body_state *state, double *marks, double interval);

// The step and the time, and in a batch the world.
void write_row_start(const row_source *from);

// A body's name; "NAME[COPY]" for one that is repeated.
void write_body_name(FILE *stream, const tumble_scene *scene, size_t copy);
