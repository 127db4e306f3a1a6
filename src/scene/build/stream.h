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
    uint64_t passed_over; // since the sink last heard
    uint64_t tile_size;   // once the first tile has been read
    uint64_t tiled_count; // in the others

    // From here on, it is what one rank hands to another.
    size_t count; // waiting in the arrays, still in the source's units
    vec3 positions[STREAM_CHUNK], velocities[STREAM_CHUNK];
    double masses[STREAM_CHUNK], softenings[STREAM_CHUNK];
    uint32_t types[STREAM_CHUNK];
    uint64_t source_ids[STREAM_CHUNK];
    vec3 spins[STREAM_CHUNK];
    quaternion orientations[STREAM_CHUNK];
    double radii[STREAM_CHUNK]; // 0 where the source gives none, as are the masses of grains
} stream;

// The rank that keeps the chunk which starts at that place in the group.
uint32_t stream_keeper(const stream *self, uint64_t place);
void stream_pass_over(stream *self, uint64_t count);

// Passes on what is waiting, in the scene's units and frame, if this rank is to keep it.
tumble_status stream_flush(stream *self);
tumble_status stream_announce(stream *self, uint64_t count);

tumble_status stream_file(stream *self);
