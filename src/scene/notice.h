// Keeping notes and warnings, for a run's report.
#pragma once

#include "core/name_list.h"
#include "tumble/scene.h"

enum { NOTICES_KEPT = 100 }; // of each kind

// Starts zeroed.
typedef struct notice_record {
    name_list messages[TUMBLE_WARNING + 1]; // by kind, without repeats
    bool has_more;
} notice_record;

void notice_record_add(notice_record *record, tumble_notice_kind kind, const char *message);
void notice_record_free(notice_record *record);

// Threads may share a scene, so it cannot keep what each has to say. The thread's listener does.
typedef struct notice_listener {
    const tumble_scene *const *scene; // a callback may work on other scenes meanwhile
    notice_record *record;
} notice_listener;

// Returns the one that it replaces, which is to be put back.
notice_listener notice_listen(notice_listener next);
