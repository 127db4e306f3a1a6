#include "device/backend.h"
#include "device/replay.kernels.h"

enum {
    PASSES_PER_LOOK = 1024, // how much work may be queued before the host looks for a halt
    PASSES_UNROLLED = 16,   // a longer graph spreads the cost of launching one
};

typedef struct pass {
    device *device;
    stage stage;
} pass;

static tumble_status queue_pass(void *context) {
    const pass *pass = context;
    pass->device->last_launch = LAUNCH_UNSTOPPABLE;
    TRY(pass->stage.queue(pass->stage.context));
    pass->device->last_launch = LAUNCH_NONE; // the next number wraps round to LAUNCH_UNSTOPPABLE
    return launch_end_pass(pass->device, 1, 1);
}

static tumble_status play(pass *pass, void **recording, u32 passes) {
    device *device = pass->device;
    if (!*recording) {
        device->is_recording = true;
        tumble_status status = device->backend->record(device, (stage){queue_pass, pass}, passes, recording);
        device->is_recording = false;
        TRY(status);
    }
    return device->backend->play(device, *recording);
}

static tumble_status queue_passes(pass *pass, replay *replay, u32 passes) {
    if (!replay || !pass->device->backend->record) {
        for (u32 i = 0; i < passes; i++)
            TRY(queue_pass(pass));
        return TUMBLE_OK;
    }
    if (replay->generation != pass->device->generation)
        replay_release(pass->device, replay);
    for (u32 i = 0; i < passes / PASSES_UNROLLED; i++)
        TRY(play(pass, &replay->unrolled, PASSES_UNROLLED));
    for (u32 i = 0; i < passes % PASSES_UNROLLED; i++)
        TRY(play(pass, &replay->single, 1));
    return TUMBLE_OK;
}

tumble_status device_repeat(device *device, replay *replay, stage stage, u64 passes, outcome *outcome) {
    *outcome = (struct outcome){0};
    pass pass = {device, stage};
    while (outcome->passes < passes && !outcome->reason) {
        halt_state state;
        TRY(queue_passes(&pass, replay, (u32)MIN(passes - outcome->passes, PASSES_PER_LOOK)));
        TRY(buffer_read(device->halt, 0, 1, &state));
        TRY(buffer_zero(device->halt, 0, 1));
        *outcome = (struct outcome){outcome->passes + state.passes, (halt_reason)state.reason, state.needed};
    }
    return TUMBLE_OK;
}

tumble_status device_when(device *device, u32_buffer flag, stage conditional) {
    if (device->is_recording)
        return device->backend->record_when(device, flag.buffer->memory.handle, conditional);
    u32 value;
    TRY(buffer_read(flag.buffer, 0, 1, &value));
    return value ? conditional.queue(conditional.context) : TUMBLE_OK;
}

void device_forget_replays(device *device) {
    device->generation++;
}

void replay_release(device *device, replay *replay) {
    if (replay->single)
        device->backend->discard(device, replay->single);
    if (replay->unrolled)
        device->backend->discard(device, replay->unrolled);
    *replay = (struct replay){.generation = device->generation};
}
