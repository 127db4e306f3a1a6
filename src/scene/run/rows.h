// What goes in the track, the table of joints and the probes. Each writes its rows for the world's step.
//
// `marks` hold the time and the totals at the row before, and are brought up to date. They start as zeros.
#pragma once

#include "scene/scene.h"

#include <stdio.h>

extern const char track_header[], joints_header[], flow_header[], region_header[], clusters_header[];

enum { FLOW_MARKS = 2, MARKS_A_BODY = 6, WHEEL_MARKS = 1 + MARKS_A_BODY };
size_t track_mark_count(const tumble_scene *scene);

tumble_status write_track_rows(FILE *stream, const tumble_scene *scene, tumble_world *world, double *marks);
tumble_status write_joint_rows(FILE *stream, const tumble_scene *scene, tumble_world *world);
tumble_status write_flow_row(FILE *stream, const scene_probe *probe, tumble_world *world, double *marks);
tumble_status write_region_row(FILE *stream, const tumble_scene *scene, const scene_probe *probe, tumble_world *world);
tumble_status write_cluster_rows(FILE *stream, const scene_probe *probe, tumble_world *world);

extern const char wheel_header[];
tumble_status write_wheel_row(FILE *stream, const tumble_scene *scene, const wheel_probe *wheel, tumble_world *world,
                              double *marks);

// Turns a body's force and torque into their means since its marks, unless the interval is zero.
void average_contacts(tumble_body_state *state, double *marks, double interval);

// The step and the time.
void write_row_start(FILE *stream, const tumble_world *world);

// A body's name; "NAME[COPY]" for one that is repeated.
void write_body_name(FILE *stream, const tumble_scene *scene, size_t copy);
