// A team of threads in one process, with a device each.
#pragma once

#include "team/team.h"

typedef struct thread_team thread_team;

// What each thread but the caller's does.
typedef void thread_task(const tumble_team *link, const tumble_device_def *device);

// The devices must be of one back end, and named. The caller is rank 0, and gets its `link`. If this fails, no task has
// begun.
tumble_status thread_team_start(const tumble_device_def *devices, u32 count, thread_task *task, thread_team **started,
                                tumble_team *link);

// Waits for the tasks to end. NULL is allowed.
void thread_team_end(thread_team *team);
