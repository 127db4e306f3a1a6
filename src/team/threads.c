#include "team/threads.h"

#include "core/memory.h"
#include "device/backend.h"
#include "team/gate.h"

#include <pthread.h>
#include <string.h>

static const char *const WHAT = "threads for the devices";

enum { MOST_WORDS = 8 };

typedef struct member {
    thread_team *team;
    tumble_team link;
    tumble_device_def def;
    device *copier; // on CUDA: a queue for fetching from the others' devices
    pthread_t thread;
    // What it offers the others between two barriers.
    u64 words[2][MOST_WORDS];
    u32 turn, copy_round;
    const char *out;
    const tumble_stretch *sends;
} member;

struct thread_team {
    member *members;
    u32 count, running;
    thread_task *task;
    gate met, copied;
    bool is_called_off;
};

static void meet(thread_team *team) {
    gate_await(&team->met, gate_arrive(&team->met));
}

// Two sets of words take turns, since a quick thread may be offering its next while a slow one still reads.
static bool find_maximum(uint64_t *words, int32_t count, void *context) {
    member *own = context;
    u32 turn = own->turn ^= 1;
    memcpy(own->words[turn], words, (size_t)count * sizeof *words);
    meet(own->team);
    for (const member *other = own->team->members; other < own->team->members + own->team->count; other++)
        for (int32_t i = 0; i < count; i++)
            words[i] = MAX(words[i], other->words[turn][i]);
    return true;
}

// On the host the copies are made at once, so that no rank's finish waits for the work that others do meanwhile.
static bool start_swap(const void *out, const tumble_stretch *sends, void *in, const tumble_stretch *receipts,
                       void *context) {
    member *own = context;
    bool has_failed = false;
    own->out = out, own->sends = sends;
    meet(own->team);
    for (u32 rank = 0; rank < own->team->count; rank++) {
        if (receipts[rank].bytes == 0)
            continue;
        const member *other = own->team->members + rank;
        const char *from = other->out + other->sends[own->link.rank].offset;
        if (own->copier)
            has_failed |= own->copier->backend->upload(own->copier, in, receipts[rank].offset, from,
                                                       receipts[rank].bytes) != TUMBLE_OK;
        else
            memcpy((char *)in + receipts[rank].offset, from, receipts[rank].bytes);
    }
    if (!own->copier)
        own->copy_round = gate_arrive(&own->team->copied);
    return !has_failed;
}

static bool finish_swap(void *context) {
    member *own = context;
    bool has_failed = own->copier && device_finish(own->copier);
    gate_await(&own->team->copied, own->copier ? gate_arrive(&own->team->copied) : own->copy_round);
    return !has_failed;
}

static bool swap(const void *out, const tumble_stretch *sends, void *in, const tumble_stretch *receipts,
                 void *context) {
    bool has_started = start_swap(out, sends, in, receipts, context);
    return finish_swap(context) && has_started;
}

static void *run_member(void *context) {
    member *own = context;
    gate_await(&own->team->met, 0);
    if (!own->team->is_called_off)
        own->team->task(&own->link, &own->def);
    return NULL;
}

static tumble_status enrol(thread_team *team, const tumble_device_def *devices, u32 rank) {
    member *own = team->members + rank;
    bool is_cuda = devices[rank].backend == TUMBLE_BACKEND_CUDA;
    own->team = team, own->def = devices[rank];
    own->link = (tumble_team){
        sizeof own->link, (i32)rank,  (i32)team->count, (i32)rank, (i32)team->count, is_cuda, find_maximum, swap, own,
        start_swap,       finish_swap};
    if (!is_cuda)
        return TUMBLE_OK;
    TRY(device_open(&own->def, TUMBLE_PRECISION_MIXED, &own->copier));
    for (u32 other = 0; other < team->count; other++)
        own->copier->backend->reach(own->copier, devices[other].index);
    return TUMBLE_OK;
}

static tumble_status start(thread_team *team, const tumble_device_def *devices) {
    TRY(ALLOCATE(team->members, team->count, WHAT));
    for (u32 rank = 0; rank < team->count; rank++)
        TRY(enrol(team, devices, rank));
    for (; team->running < team->count; team->running++) {
        member *own = team->members + team->running;
        int cause = pthread_create(&own->thread, NULL, run_member, own);
        if (cause)
            return FAIL(TUMBLE_NO_MEMORY, "cannot start a thread for device %d: %s", own->def.index, strerror(cause));
    }
    return TUMBLE_OK;
}

tumble_status thread_team_start(const tumble_device_def *devices, u32 count, thread_task *task, thread_team **started,
                                tumble_team *link) {
    thread_team *team;
    TRY(ALLOCATE(team, 1, WHAT));
    *team = (thread_team){.count = count, .running = 1, .task = task, .met = GATE(count), .copied = GATE(count)};
    tumble_status status = start(team, devices);
    team->is_called_off = status != TUMBLE_OK;
    gate_open(&team->met);
    if (status) {
        thread_team_end(team);
        return status;
    }
    *started = team, *link = team->members[0].link;
    return TUMBLE_OK;
}

void thread_team_end(thread_team *team) {
    if (!team)
        return;
    for (u32 rank = 1; rank < team->running; rank++)
        (void)pthread_join(team->members[rank].thread, NULL);
    for (u32 rank = 0; rank < team->count && team->members; rank++)
        device_close(team->members[rank].copier);
    free(team->members);
    free(team);
}
