// Notes and warnings. They are worded as errors are, with their place in the scene.
#include "scene/scene.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local notice_listener listener;

notice_listener notice_listen(notice_listener next) {
    notice_listener earlier = listener;
    listener = next;
    return earlier;
}

void notice_record_add(notice_record *record, tumble_notice_kind kind, const char *message) {
    name_list *list = &record->messages[kind];
    if (!name_list_find(list, message, NULL))
        record->has_more |= list->count == NOTICES_KEPT || name_list_add(list, message);
}

void notice_record_free(notice_record *record) {
    name_list_free(&record->messages[TUMBLE_NOTE]);
    name_list_free(&record->messages[TUMBLE_WARNING]);
}

void scene_notify(const tumble_scene *scene, tumble_notice_kind kind, const node *place, const char *format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_set("%s", message);
    node_blame(place);
    // The callback may make calls that replace the error message.
    (void)snprintf(message, sizeof message, "%s", tumble_last_error());
    if (name_list_find(&scene->load_notices.messages[kind], message, NULL)) // loading may try what building then does
        return;
    if (listener.record && *listener.scene == scene)
        notice_record_add(listener.record, kind, message);
    if (scene->notice)
        scene->notice(kind, message, scene->notice_context);
}
