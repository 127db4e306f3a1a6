// The window: its events, and putting pixels in it. GLFW and libepoxy are loaded on demand, so that the command
// starts where they are not installed.
#pragma once

#include "tumble/tumble.h"

// Other keys go by the character that they type.
enum { KEY_ESCAPE = -1, KEY_LEFT = -2, KEY_RIGHT = -3, KEY_HOME = -4, KEY_END = -5 };

typedef enum event_kind { EVENT_KEY, EVENT_PRESS, EVENT_RELEASE, EVENT_MOVE, EVENT_SCROLL, EVENT_EXPOSE } event_kind;

typedef struct event {
    event_kind kind;
    int key;
    bool is_main_button, is_modified; // by Ctrl or Shift
    double x, y;                      // the pointer, in pixels from the top left
    double notches;                   // of the wheel, away from the user
} event;

typedef void event_handler(void *context, event happened);

typedef struct rectangle {
    int x, y, width, height; // from the top left
} rectangle;

// There is one screen. Returns NULL, or why it could not be opened; close it either way.
const char *screen_open(void);
void screen_resize(int width, int height);               // in pixels
void screen_show(event_handler *handler, void *context); // it is hidden until then
void screen_close(void);

rectangle screen_area(void);
double screen_scale(void); // pixels to a point
void screen_set_title(const char *title);

// Hands over events, after waiting at most this long for one. Returns false once the window has been closed.
bool screen_wait(double seconds);

// Draws a picture and keeps it, through memory shared with the device where that can be.
tumble_status screen_draw(tumble_painter *painter, const tumble_picture_def *def);
const char *screen_why_copied(void); // as tumble_gl_why_copied

// A frame is the kept picture, stretched over `place`, then any panels, and then a swap.
void screen_put_picture(rectangle place);
void screen_put_panel(rectangle place, const uint8_t *pixels);
void screen_swap(void);
