// A kernel that finds a list full or outdated, or a value not finite raises a halt. Its own items still run, every
// later kernel does nothing, and the host learns of it once a batch (replay.h). So there is no round trip in a step.
#pragma once

#include "device/atomic.h"

typedef enum halt_reason { HALT_NONE, HALT_STALE, HALT_OVERFLOW, HALT_NON_FINITE } halt_reason;

// Launches are numbered between these two, so that the number tells the pass.
#define LAUNCH_UNSTOPPABLE 0U
#define LAUNCH_NONE 0xffffffffU
#define LAUNCHES_PER_PASS (1U << 24)

typedef struct halt_state {
    u32 raised_by; // the launch that may still finish, or 0 when there is no halt
    u32 reason;
    u32 needed;               // for an overflow, the largest room asked for
    u32 passes;               // completed in this batch
    u32 defers, has_deferred; // see halt_at_non_finite
} halt_state;

// A kernel's body knows this as `halt`.
typedef struct halt_line {
    GLOBAL halt_state *state;
    u32 launch;
} halt_line;

PORTABLE bool halt_allows(halt_line halt) {
    u32 raised_by = halt.state->raised_by;
    return raised_by == 0 || raised_by == halt.launch || halt.launch == LAUNCH_UNSTOPPABLE;
}

PORTABLE void halt_raise(halt_line halt, halt_reason reason, u32 needed) {
    atomic_max_u32(&halt.state->raised_by, halt.launch);
    atomic_max_u32(&halt.state->reason, reason);
    atomic_max_u32(&halt.state->needed, needed);
}

// A stage that defers these finishes its pass first, so that a batch's other worlds lose nothing. The kernel must then
// keep the value from those that cannot take it, and this says whether it must.
PORTABLE bool halt_at_non_finite(halt_line halt) {
    if (halt.state->defers)
        atomic_raise_u32(&halt.state->has_deferred, 1);
    else
        halt_raise(halt, HALT_NON_FINITE, 0);
    return halt.state->defers;
}

// How many passes ran before this one, in a call of device_repeat that asks for no more than PASSES_PER_LOOK.
PORTABLE u32 halt_pass(halt_line halt) {
    return halt.state->passes + halt.launch / LAUNCHES_PER_PASS;
}
