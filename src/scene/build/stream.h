// A group's members on their way from a source to a sink.
#pragma once

#include "scene/build/build.h"

enum { STREAM_CHUNK = 16384 };

typedef struct stream {
    const tumble_scene *scene;
    const scene_group *group;
    particle_sink sink;
    tumble_id first_id;
    uint64_t total;
    size_t count; // waiting in the arrays, still in the source's units
    vec3 positions[STREAM_CHUNK], velocities[STREAM_CHUNK];
    double masses[STREAM_CHUNK], softenings[STREAM_CHUNK];
    uint32_t types[STREAM_CHUNK];
    uint64_t source_ids[STREAM_CHUNK];
    vec3 spins[STREAM_CHUNK];
    quaternion orientations[STREAM_CHUNK];
    double radii[STREAM_CHUNK]; // 0 where the source gives none, as are the masses of grains
} stream;

// Passes on what is waiting, in the scene's units and frame.
tumble_status stream_flush(stream *self);
tumble_status stream_announce(const stream *self, uint64_t count);

tumble_status stream_file(stream *self);
