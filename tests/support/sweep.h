// Playing a story of calls again and again, each time with another of its allocations or writes failing. Every call
// that fails must say why and work when it is repeated, nothing may leak, and the results must be those of no fault.
//
// The suite takes a seeded sample. TUMBLE_FAULTS=all takes every chance, and TUMBLE_FAULTS=N the first at each place in
// the code, where places are told apart by about N callers.
#pragma once

#include "faults/inject.h"
#include "support/backend.h"

typedef void story(const void *context);

void sweep_faults(story *play, const void *context, unsigned samples);

// For stories. Whether the call is to be repeated; a failure that no fault explains spoils the play.
bool is_worth_repeating(tumble_status status, const char *call);
bool is_spoilt(void);
uint64_t planned_chance(void);

// Leaves the function, and what it holds, once the play is spoilt.
#define INSIST(call)                              \
    do {                                          \
        while (is_worth_repeating((call), #call)) \
            continue;                             \
        if (is_spoilt())                          \
            return;                               \
    } while (0)

// Results, which are compared in order.
void note_bytes(const char *name, const void *bytes, size_t count);
void note_file(const char *path);

// Notes each file within, bar a run's report, which tells of the clock. Then removes the folder.
void note_and_remove_folder(const char *path);

// On one thread, since these worlds are small.
tumble_device_def story_device(void);
