#pragma once

#include "device/kernel.h"

// Runs even after a halt. It then stops the kernel that raised it from running in the next pass.
KERNEL(end_pass, VALUE(u32, passes)) {
    if (halt.state->raised_by)
        halt.state->raised_by = LAUNCH_NONE;
    else
        halt.state->passes += passes;
}
