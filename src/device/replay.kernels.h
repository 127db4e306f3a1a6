#pragma once

#include "device/kernel.h"

// Runs after some passes, even if one halted. It then stops the kernel that raised the halt from running again.
KERNEL(count_passes, VALUE(u32, passes)) {
    u32 raised_by = halt.state->raised_by;
    if (raised_by == LAUNCH_NONE)
        return;
    halt.state->passes += raised_by ? raised_by / LAUNCHES_PER_PASS : passes;
    halt.state->raised_by = raised_by ? LAUNCH_NONE : 0;
}

KERNEL(defer_halts, VALUE(u32, defers)) {
    halt.state->defers = defers;
}

KERNEL(raise_deferred_halt, VALUE(u32, reason)) {
    if (halt.state->has_deferred)
        halt_raise(halt, (halt_reason)reason, 0);
}
