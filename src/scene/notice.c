// Notes and warnings. They are worded as errors are, with their place in the scene.
#include "scene/scene.h"

#include <stdarg.h>
#include <stdio.h>

void scene_notify(const tumble_scene *scene, tumble_notice_kind kind, const node *place, const char *format, ...) {
    if (!scene->notice)
        return;
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_set("%s", message);
    node_blame(place);
    // The callback may make calls that replace the error message.
    (void)snprintf(message, sizeof message, "%s", tumble_last_error());
    scene->notice(kind, message, scene->notice_context);
}
