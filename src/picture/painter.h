// A painter: what it draws, and the memory of each stage of a picture.
#pragma once

#include "core/name_list.h"
#include "device/sorter.h"
#include "grains/clump.h"
#include "picture/tree.h"
#include "rigid/bodies.h"
#include "tumble/picture.h"

static const char *const PICTURE = "a picture";

// Particles, grains and the states of dynamic bodies, on the device. They are a live world's own, or a snapshot's.
typedef struct subject {
    u32 row_count, particle_count; // in all worlds
    bool has_grains;
    vec3_buffer positions, velocities;
    double_buffer radii, values; // the values may be absent
    quaternion_buffer orientations;
    u64_buffer ids;
    u32_buffer worlds, groups, forms; // with no forms, all are particles
    rigid_state_buffer states;
} subject;

// The shapes of the world that is being drawn, planes first, as the host begins them.
typedef struct shape_list {
    drawn_shape *shapes;
    thing *things;
    figure *meshes;
    size_t count, plane_count, mesh_count, capacities[3];
    name_list names;                   // of dynamic bodies, in the order of their hues
    size_t sent_triangles, sent_nodes; // a world's only grow
} shape_list;

// Spheres, or points, that the camera is to keep in view.
enum { MOST_MARKERS = 10000 };
typedef struct marker {
    vec3 centre;
    double radius;
} marker;

// X(element, name)
// clang-format off
#define PAINTER_BUFFERS(X) \
    X(listing, asked) X(u32, starts) X(clump_template, templates) X(clump_member, members) \
    X(u32, largest_forces) X(u64, moments) X(double, values) X(thing, things) \
    X(thing, followed) X(thing, begun) X(drawn_shape, shapes) X(figure, meshes) \
    X(triangle, triangles) X(tree_node, nodes) X(thing_sample, samples) X(picture_stage, stage) \
    X(ball, planes) X(u64, keys) X(u32, order) X(u32, node_count) \
    X(branch, branches) X(ball, balls) X(pixel_surface, surfaces) X(pixel_light, lights) \
    X(u64, glow_sums) X(u32, glow_marks) X(haze, hazes) X(u32, label) \
    X(u32, pixels) X(thing, drawn_things) X(exposure, felt) X(exposure, by_rows)
// clang-format on
#define DECLARE_PAINTER_BUFFER(element, name) element##_buffer name;

struct tumble_painter {
    tumble_world *world; // for a recording, one of its bodies alone
    struct recording *recording;
    device *device;
    subject subject;
    shape_list list;
    u32 row_things; // which come before the shapes'
    PAINTER_BUFFERS(DECLARE_PAINTER_BUFFER)
    sort_space sort;
    scan_space scan;
    marker markers[MOST_MARKERS]; // from the latest survey; with none, the bounds must serve
    size_t marker_count;
    bool has_picture;
    picture_stage host_stage; // of the latest picture
};

static inline u32 thing_count(const tumble_painter *painter) {
    return painter->row_things + (u32)painter->list.count;
}

// Reads the caller's definition, and refuses what is wrong with it (definition.c).
tumble_status picture_read_def(const tumble_painter *painter, const tumble_picture_def *given, tumble_picture_def *def);

// Brings the subject up to date, with the values that the colouring needs (live.c, recording.c).
tumble_status live_show(tumble_painter *painter, tumble_colouring colouring);
tumble_status recording_show(tumble_painter *painter, tumble_colouring colouring);
void recording_close(struct recording *run); // NULL is allowed

// Lists the things on the device (things.c, shapes.c).
tumble_status picture_list_things(tumble_painter *painter, const tumble_picture_def *def);
tumble_status picture_begin_shapes(tumble_painter *painter, const tumble_picture_def *def);
tumble_status picture_find_followed(tumble_painter *painter, const tumble_picture_def *def, thing *followed);
tumble_status picture_sample_things(tumble_painter *painter, u32 first, u32 count, u32 wanted, thing_sample *samples);
vec3 plane_normal(const drawn_shape *plane);

// Bodies take their hues from the end, so that they keep them when a group appears.
static inline u32 hue_of_body_name(u32 number) {
    return HUES - 1 - number % HUES;
}

// Widens the bounds and the range to hold the things that are listed. They stay NaN if there are none (survey.c).
tumble_status picture_survey(tumble_painter *painter, tumble_picture_def *def);

// Makes every choice that the definition leaves open, once the things are listed (camera.c).
tumble_status picture_resolve(tumble_painter *painter, tumble_picture_def *def);
vec3 picture_world_up(const tumble_painter *painter, const tumble_picture_def *def);

// For a definition that is resolved (stage.c, tree.c, legend.c).
tumble_status picture_set_stage(tumble_painter *painter, const tumble_picture_def *def);
tumble_status picture_build_tree(tumble_painter *painter);
tumble_status picture_add_labels(tumble_painter *painter, const tumble_picture_def *def);
