// What `tumble view` was asked for.
#pragma once

#include "../look_options.h"
#include "../scene_options.h"

#define TRY(call)                            \
    do {                                     \
        tumble_status tried_status = (call); \
        if (tried_status)                    \
            return tried_status;             \
    } while (0)

typedef struct view_request {
    const char *path;
    bool is_folder, starts_paused;
    scene_options scene;
    look_options look;
} view_request;

// Both return an exit status.
int view_in_window(view_request *request);
int refuse_window(const char *cause);
