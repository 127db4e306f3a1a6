// The parts of a scene that belong to grains and their walls, as plain values.
#pragma once

#include "scene/document/document.h"
#include "scene/fill/sizes.h"
#include "tumble/tumble.h"

// docs/grain-scenes.md states these.
enum { SCENE_MAX_WALLS = 10000, SCENE_MAX_PROBES = 64, SCENE_MAX_ASSETS = 1000 };

// A mesh, a clump, a path or a robot: a file that is read with the scene.
typedef struct scene_asset {
    const node *key;
    const char *path;
    tumble_mesh *mesh; // the scene's own, as is the robot
    tumble_robot *robot;
} scene_asset;

typedef struct scene_material {
    const node *entry;
    tumble_material_def def;
} scene_material;

typedef struct scene_pair {
    const node *entry;
    tumble_pair_def def;
} scene_pair;

// What a group of grains has beyond a group of particles. Lengths are in the scene's units.
typedef struct grain_kind {
    const tumble_material_def *material;
    bool fixed;
    int32_t clump; // the world's number for its template, or TUMBLE_NO_CLUMP
    tumble_clump_info clump_info;
    bool states_radius;
    double smallest, largest, mean_volume; // of the radii that it states or its clump has; otherwise 0
    tumble_fill_def fill;                  // its radii and clump, whatever the source; the rest for a fill or a pour
} grain_kind;

typedef struct region_source {
    tumble_shape_def shape; // in the world's axes
    double velocity_dispersion;
    bool settle;
    double mass_rate;
    uint64_t from, until, every; // steps of a pour
} region_source;

typedef enum probe_type { PROBE_FLOW, PROBE_REGION, PROBE_CLUSTERS, PROBE_WHEEL } probe_type;
