// Random numbers that depend only on (seed, id), so a body gets the same ones whichever chunk or device makes it.
// The generator is SplitMix64 (Steele, Lea and Flood 2014), started from a hash of the two.
#pragma once

#include "core/vector.h"

typedef struct random_stream {
    u64 state;
} random_stream;

PORTABLE u64 random_mix(u64 bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9UL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebUL;
    return bits ^ (bits >> 31);
}

PORTABLE u64 random_bits(random_stream *stream) {
    stream->state += 0x9e3779b97f4a7c15UL;
    return random_mix(stream->state);
}

PORTABLE random_stream random_start(u64 seed, u64 id) {
    random_stream stream = {seed};
    stream.state = random_mix(random_bits(&stream) + id);
    return stream;
}

// In the open interval (0, 1).
PORTABLE double random_uniform(random_stream *stream) {
    return ((double)(random_bits(stream) >> 12) + 0.5) * 0x1p-52;
}

PORTABLE double random_normal(random_stream *stream) {
    double radius = sqrt(-2 * log(random_uniform(stream)));
    return radius * cos(2 * PI * random_uniform(stream));
}

PORTABLE vec3 random_direction(random_stream *stream) {
    double z = 2 * random_uniform(stream) - 1;
    double angle = 2 * PI * random_uniform(stream), across = sqrt(1 - z * z);
    return vec3_of(across * cos(angle), across * sin(angle), z);
}
