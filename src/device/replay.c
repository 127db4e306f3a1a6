#include "device/backend.h"
#include "device/replay.kernels.h"

// Passes that are queued or recorded together.
typedef struct volley {
    device *device;
    stage stage;
    u32 passes;
} volley;

static tumble_status queue_volley(void *context) {
    const volley *volley = context;
    for (u32 pass = 0; pass < volley->passes; pass++) {
        volley->device->last_launch = pass * LAUNCHES_PER_PASS;
        TRY(volley->stage.queue(volley->stage.context));
    }
    volley->device->last_launch = LAUNCH_NONE; // the next number wraps round to LAUNCH_UNSTOPPABLE
    return launch_count_passes(volley->device, 1, volley->passes);
}

static tumble_status play(volley volley, void **recording) {
    device *device = volley.device;
    if (!recording || !device->backend->record)
        return queue_volley(&volley);
    if (!*recording) {
        device->is_recording = true;
        tumble_status status = device->backend->record(device, (stage){queue_volley, &volley}, recording);
        device->is_recording = false;
        TRY(status);
    }
    return device->backend->play(device, *recording);
}

tumble_status device_queue_passes(device *device, replay *replay, stage stage, u32 passes) {
    if (replay && replay->generation != device->generation)
        replay_release(device, replay);
    for (u32 i = 0; i < passes / PASSES_UNROLLED; i++)
        TRY(play((volley){device, stage, PASSES_UNROLLED}, replay ? &replay->unrolled : NULL));
    for (u32 i = 0; i < passes % PASSES_UNROLLED; i++)
        TRY(play((volley){device, stage, 1}, replay ? &replay->single : NULL));
    return TUMBLE_OK;
}

tumble_status device_repeat(device *device, replay *replay, stage stage, u64 passes, outcome *outcome) {
    *outcome = (struct outcome){0};
    while (outcome->passes < passes && !outcome->reason) {
        halt_state state;
        tumble_status status =
            device_queue_passes(device, replay, stage, (u32)MIN(passes - outcome->passes, PASSES_PER_LOOK));
        if (status && status != TUMBLE_NO_MEMORY) // with no room for one recording, the other may have been played
            return status;
        TRY(buffer_read(device->halt, 0, 1, &state));
        TRY(buffer_zero(device->halt, 0, 1));
        *outcome = (struct outcome){outcome->passes + state.passes, (halt_reason)state.reason, state.needed};
        TRY(status);
    }
    return TUMBLE_OK;
}

tumble_status device_repeat_deferring(device *device, replay *replay, stage stage, u64 passes, outcome *outcome) {
    *outcome = (struct outcome){0};
    TRY(launch_defer_halts(device, 1, true));
    tumble_status status = device_repeat(device, replay, stage, MIN(passes, PASSES_PER_LOOK), outcome);
    outcome->passes += outcome->reason == HALT_NON_FINITE;
    return status;
}

tumble_status device_queue_deferred_halt(device *device) {
    return launch_raise_deferred_halt(device, 1, HALT_NON_FINITE);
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
