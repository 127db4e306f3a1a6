// Placing a scene's grains and walls.
#pragma once

#include "scene/build/build.h"

// What a scene has to remember about its world. It is attached to the world, and so saved with it. (ledger.c)

enum { WARNED_OF_DELAY = 1, WARNED_OF_DOMAIN = 2 };

typedef struct pour_account {
    uint64_t count; // poured so far
    double volume;
    uint64_t warnings; // given so far
} pour_account;

typedef struct scene_ledger {
    tumble_id first_body;
    pour_account pours[SCENE_MAX_GROUPS]; // by group
} scene_ledger;

tumble_status scene_read_ledger(const tumble_scene *scene, const tumble_world *world, scene_ledger *ledger);
tumble_status scene_write_ledger(const tumble_scene *scene, tumble_world *world, const scene_ledger *ledger);

// Ids go by world: its particles and grains, and then its bodies. Those that are poured come after all of these.
static inline tumble_id scene_first_body(const tumble_scene *scene, const scene_ledger *ledger, uint32_t world_index) {
    return ledger->first_body + world_index * (ledger->first_body + scene->body_copies);
}

// Whether an id is a body's. If so, `copy` gets its number in the scene.
bool scene_find_copy(const tumble_scene *scene, const scene_ledger *ledger, tumble_id id, size_t *copy);

// The grains that a world holds now, or a part owns, by world of its batch and then in order of id. (census.c)

typedef struct grain_census {
    uint64_t first; // the count of particles, which in one world come before them
    size_t count;
    const scene_group **groups; // NULL for a group that is not the scene's
    vec3 *positions;
    double *radii;
    uint32_t *world_starts; // in a batch
    bool is_taken;          // so that taking it again does nothing
} grain_census;

// `census` starts as {0}, and is freed whatever happens.
tumble_status scene_take_census(const tumble_scene *scene, tumble_world *world, grain_census *census);
void scene_free_census(grain_census *census);
grain_census scene_census_of_world(const grain_census *census, uint32_t world_index); // a view, not to be freed

// Bodies, as fills and pours see them (walls.c)

enum { WALLS = 1, DYNAMIC_BODIES = 2 };

// Those that are there at the start, held still.
// Only those within `reach` of `centre` attract, lest a fill fall towards a body that it is to orbit.
tumble_status scene_add_still_walls(const tumble_scene *scene, tumble_world *world, vec3 centre, double reach);

// The shapes of the bodies of those `kinds` that are there now, in the world's axes; with no world, at the start. The
// caller frees them, even after a failure.
tumble_status scene_list_body_shapes(const tumble_scene *scene, tumble_world *world, uint32_t world_index,
                                     unsigned kinds, tumble_shape_def **shapes, size_t *count);

// Fills and pours (place.c, leave_out.c, settle.c, pour.c)

// The ranks that hold a world's grains, or NULL for one. Rank 0 places new ones, unless all do so together.
typedef struct placers {
    team *team;
    tumble_world *world;
    bool are_together;
} placers;

// Places a group's grains clear of one world's, and of its bodies as they are in `walls` (NULL: of the walls alone, at
// the start).
tumble_status scene_place_grains(const tumble_scene *scene, placers placers, const grain_census *census,
                                 tumble_world *walls, uint32_t world_index, tumble_fill_def def,
                                 tumble_filling *filling);

// Gives each rank a stretch of what rank 0 has placed, and the whole's volume.
tumble_status scene_spread_filling(team *team, const scene_group *group, tumble_filling *filling);

// Takes out, and counts in a note, those that would start inside a dynamic body.
tumble_status scene_leave_out_of_bodies(const tumble_scene *scene, team *team, const scene_group *group,
                                        tumble_filling *filling);

// Adds them with the group's velocity, its dispersion and the domain's flow. A pour's get its spin too. Each rank of a
// team adds its stretch.
tumble_status scene_add_placed(const tumble_scene *scene, team *team, const scene_group *group,
                               const tumble_filling *filling, tumble_id first_id, tumble_world *world,
                               uint32_t world_index);

tumble_status scene_fill(const tumble_scene *scene, team *team, const scene_group *group, tumble_id first_id,
                         const tumble_device_def *device, tumble_world *world);

// Moves the grains to where they come to rest on the walls and on the grains of `world`, which stays as it is. In a
// team, rank 0 has the filling, and is sent every rank's grains.
tumble_status scene_settle(const tumble_scene *scene, team *team, const scene_group *group,
                           const tumble_device_def *device, tumble_world *world, tumble_filling *filling);

// Inserts the batch that is due at the world's step.
tumble_status scene_pour(const tumble_scene *scene, const scene_group *group, tumble_world *world);

// About how many grains it pours in the whole run.
uint64_t scene_count_pour(const tumble_scene *scene, const scene_group *group);
