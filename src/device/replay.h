// Running the same launches many times with no host round trip: as a CUDA graph, or by queueing them again.
#pragma once

#include "device/buffer.h"
#include "device/halt.h"

enum { PASSES_PER_LOOK = 1024 }; // how much work may be queued before the host looks for a halt

enum { PASSES_UNROLLED = 16 }; // a longer graph spreads the cost of launching one

// A function that only queues work. It must not allocate, wait or read back, and it queues the same work every time.
typedef struct stage {
    tumble_status (*queue)(void *context);
    void *context;
} stage;

// Recordings of one stage. Start from zero.
typedef struct replay {
    void *single, *unrolled;
    u64 generation;
} replay;

typedef struct outcome {
    u64 passes; // whole ones, before any halt
    halt_reason reason;
    u32 needed;
} outcome;

// Runs the stage `passes` times, or until a kernel halts it, and waits. A halt is cleared, so that the caller can grow
// what overflowed and go on. With no `replay` nothing is recorded.
tumble_status device_repeat(device *device, replay *replay, stage stage, u64 passes, outcome *outcome);

// As that, for up to PASSES_PER_LOOK passes of a stage that ends with the second. A pass that meets a value that is not
// finite is finished, and counted; see halt_at_non_finite.
tumble_status device_repeat_deferring(device *device, replay *replay, stage stage, u64 passes, outcome *outcome);
tumble_status device_queue_deferred_halt(device *device);

// Without the wait, on a device where nothing halts or asks for its pass.
tumble_status device_queue_passes(device *device, replay *replay, stage stage, u32 passes);

// Within a stage: queues `conditional` to run only if the flag is not zero by then. A halt does not stop sorts, scans,
// copies and zeroing, so those must touch only scratch.
tumble_status device_when(device *device, u32_buffer flag, stage conditional);

// To be called when a stage would now queue something else.
void device_forget_replays(device *device);

void replay_release(device *device, replay *replay);
