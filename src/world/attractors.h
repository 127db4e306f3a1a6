// The bodies that take part in mutual gravity: every dynamic one, and the walls that have a mass.
#pragma once

#include "gravity/solids.h"
#include "tumble/world.h"

// All derived. They lie by world, and then in order of id.
typedef struct attractors {
    u32 count;
    bool has_models; // of the bodies that there are now
    bool has_moving_walls;
    solid_library library; // whose parts are let go once the device has them
    solid_entry *entries;
    u32 *host_numbers; // of each one's body
    u32 *of_body;      // the reverse
    vec3 *centres;     // in the axes that its body is placed by
    solid_place *places;
    solid_pull *present; // on each as things stand, once mutual potentials are fresh
    u32_buffer numbers;
    solid_gravity solids;
} attractors;

// attractors.c
bool body_attracts(const tumble_world *world, size_t body);
void attractors_note_change(tumble_world *world); // of any body that has come, or is about to go
void attractors_note_move(tumble_world *world, size_t body);
tumble_status attractors_refresh(tumble_world *world); // with the layout
void attractors_release(attractors *own);

// body_gravity.c. The first gives each its G too.
tumble_status attractors_place_walls(tumble_world *world, double time);
tumble_status attractors_queue(tumble_world *world, vec3_buffer positions, double_buffer results, u32 components);
tumble_status attractors_add_potentials(tumble_world *world);
tumble_status attractors_add_totals(tumble_world *world);
