// One of a run's tables, as curves. It is read from the file, so rows from before a restart are among them.
#pragma once

#include "core/name_list.h"
#include "scene/run/report/curve.h"

#define TOTAL_ENERGY "total" // a column that a log gains

// What some of the rows are about: a body, a joint, a cluster or a world of a batch.
typedef struct history_subject {
    char *title;   // empty where all rows are about one thing
    curve *curves; // one for each heading
} history_subject;

enum { HISTORY_MOST_SUBJECTS = 6 };

// Starts zeroed.
typedef struct history {
    uint64_t bytes_read;
    name_list headings;
    history_subject subjects[HISTORY_MOST_SUBJECTS];
    size_t subject_count;
    bool has_others; // rows about further subjects were passed over
} history;

// Takes the rows that have been added since it last did. It passes over any that are damaged, and then fails.
tumble_status history_catch_up(history *self, const char *path, size_t most_subjects);
void history_free(history *self);

// NULL if there is no such column, or it has no numbers.
const curve *history_curve(const history *self, const history_subject *subject, const char *heading);
