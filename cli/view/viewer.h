// All that the window keeps. controls.c changes it as events come, look.c draws it, and viewer.c is the loop.
#pragma once

#include "hand.h"
#include "orbit.h"
#include "panels.h"
#include "player.h"

typedef enum drag_kind { DRAG_NONE, DRAG_TURN, DRAG_PAN, DRAG_TIME, DRAG_HAND } drag_kind;

// Levels of detail. What moves is drawn at the finest that keeps up, and what rests is drawn again at the finest.
enum { DETAIL_FINEST = 0, DETAIL_PLAIN = 1, DETAIL_COARSEST = 4 };

typedef struct viewer {
    char name[200];
    player player;
    hand hand;
    panels panels;

    tumble_picture_def look;         // with all its choices made; its size is the latest picture's
    tumble_picture_def asked;        // by the scene and the options
    double orbited_to;               // the time up to which the camera has orbited
    tumble_id followed;              // or TUMBLE_NO_BODY
    bool frames_itself;              // the camera backs off as a live scene grows, until it is panned or zoomed
    double held_min[3], held_max[3]; // what it has had to hold; NaN while that is nothing
    bool needs_picture, needs_frame;
    int moving_detail, shown_detail;
    rectangle drawn_for;
    double drawing_seconds, drawn_at;

    drag_kind drag;
    bool has_changed_world; // in this drag
    double pointer_x, pointer_y;
    bool shows_help, must_quit;

    char status[STATUS_BYTES], message[STATUS_BYTES / 2];
    double status_at, message_until;
    double rate, counted_places, counted_since; // places a second
} viewer;

// In the bar for a few seconds, and on the terminal (viewer.c).
void viewer_say(viewer *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Says why, unless the status is TUMBLE_OK. Returns whether it is.
bool viewer_check(viewer *self, tumble_status status);

// controls.c
void viewer_handle(void *context, event happened); // the context is the viewer
void viewer_let_go(viewer *self);
void viewer_put_help(viewer *self);

// look.c
int look_begin(viewer *self, const look_options *typed); // returns an exit status
tumble_status look_reframe(viewer *self);                // from the same side, around the contents as they now are
void look_forget_growth(viewer *self);                   // of a live scene's frame and range
void look_change_colouring(viewer *self);
tumble_status look_draw(viewer *self, int detail);
tumble_status look_pick(viewer *self, tumble_pick *pick); // under the pointer
tumble_status look_save(viewer *self);                    // a screenshot
