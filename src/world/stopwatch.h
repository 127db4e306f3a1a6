// Where steps spend their time, by the host's clock. It is not state, and nothing depends on it.
#pragma once

#include "core/wall_time.h"
#include "tumble/world.h"

typedef struct stopwatch {
    double seconds[TUMBLE_ALL_PARTS + 1], switched_at;
    unsigned parts; // those at work; none stops it
} stopwatch;

// A tiny world's step is hardly longer than reading the clock, so that is done only at a change.
static inline void stopwatch_switch(stopwatch *self, unsigned parts) {
    if (parts == self->parts)
        return;
    double now = wall_time();
    self->seconds[self->parts] += self->parts ? now - self->switched_at : 0;
    self->parts = parts, self->switched_at = now;
}
