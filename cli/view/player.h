// Time in the window: playing, pausing and winding. A *place* is a step of a live scene, or a frame of a finished run.
#pragma once

#include "bookmarks.h"
#include "view.h"

typedef struct player {
    tumble_device_def device;
    tumble_scene *scene; // NULL for a finished run, as is the world
    tumble_world *world;
    tumble_painter *painter;
    uint64_t place, last_place;

    bool is_playing, is_winding;
    bool must_reload; // the world is no longer on the course that winding would take it along
    uint64_t goal;    // of winding
    double pace;      // places a second, if the device can keep up
    double owed;      // places that are due
    uint64_t batch;   // steps that fit in a frame

    bookmarks bookmarks;
    uint64_t changed_until;                   // the latest step at which the pointer changed the world
    double unmarked_seconds, marking_seconds; // of stepping since the last bookmark; and what that one cost
} player;

double clock_seconds(void);

// Returns an exit status. Close it even after a failure.
int player_open(player *self, view_request *request);
void player_close(player *self);

void player_toggle(player *self);
void player_wind_to(player *self, uint64_t place); // and pauses
void player_reset(player *self);                   // undoes all that the pointer did

// The pointer is changing the world, so later bookmarks are void. When it has ended, this state is one to wind back to.
void player_mark_change(player *self, bool has_ended);

// How many places playing would move, now that `elapsed` more seconds have passed.
uint64_t player_take_due(player *self, double elapsed);

// Plays that many, or winds, for about `budget` seconds at most. It may replace the world and the painter.
tumble_status player_advance(player *self, uint64_t due, double budget);
