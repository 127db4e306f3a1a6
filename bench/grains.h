// The scenes that the benchmarks of grains run.
#pragma once

#include "benchmark.h"

typedef enum grain_scene { SCENE_CHUTE, SCENE_BED, SCENE_BALLS, SCENE_MIXTURE } grain_scene;

typedef struct grain_case {
    grain_scene scene;
    uint64_t count; // for the chute, a multiple of its own
    tumble_precision precision;
    bool has_rolling;
    const char *chute_file;
} grain_case;

enum { CHUTE_GRAINS = 32000 };

// Each fills an empty world.
tumble_status build_chute(tumble_world *world, const grain_case *chosen);
tumble_status build_bed(tumble_world *world, const grain_case *chosen);
tumble_status build_balls(tumble_world *world, const grain_case *chosen);
