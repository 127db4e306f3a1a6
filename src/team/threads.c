#include "team/threads.h"

#include "core/memory.h"
#include "device/backend.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

static const char *const WHAT = "threads for the devices";

// A short wait is cheaper spent awake, and a long one, as while rank 0 writes, asleep.
enum { YIELDS_BEFORE_SLEEP = 2000, MOST_WORDS = 8 };

typedef struct member {
    thread_team *team;
    tumble_team link;
    tumble_device_def def;
    device *copier; // on CUDA: a queue for fetching from the others' devices
    pthread_t thread;
    // What it offers the others between two barriers.
    u64 words[2][MOST_WORDS];
    u32 turn;
    const char *out;
    const tumble_stretch *sends;
} member;

struct thread_team {
    member *members;
    u32 count, running;
    thread_task *task;
    pthread_mutex_t lock;
    pthread_cond_t passed;
    atomic_uint arrived, round;
    bool is_called_off;
};

static void open_barrier(thread_team *team) {
    (void)pthread_mutex_lock(&team->lock);
    team->arrived = 0;
    team->round++;
    (void)pthread_cond_broadcast(&team->passed);
    (void)pthread_mutex_unlock(&team->lock);
}

static void await_round_after(thread_team *team, u32 round) {
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && team->round == round; i++)
        (void)sched_yield();
    if (team->round != round)
        return;
    (void)pthread_mutex_lock(&team->lock);
    while (team->round == round)
        (void)pthread_cond_wait(&team->passed, &team->lock);
    (void)pthread_mutex_unlock(&team->lock);
}

static void meet(thread_team *team) {
    u32 round = team->round;
    if (++team->arrived == team->count)
        open_barrier(team);
    else
        await_round_after(team, round);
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

static bool swap(const void *out, const tumble_stretch *sends, void *in, const tumble_stretch *receipts,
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
    has_failed |= own->copier && device_finish(own->copier);
    meet(own->team);
    return !has_failed;
}

static void *run_member(void *context) {
    member *own = context;
    await_round_after(own->team, 0);
    if (!own->team->is_called_off)
        own->team->task(&own->link, &own->def);
    return NULL;
}

static tumble_status enrol(thread_team *team, const tumble_device_def *devices, u32 rank) {
    member *own = team->members + rank;
    bool is_cuda = devices[rank].backend == TUMBLE_BACKEND_CUDA;
    own->team = team, own->def = devices[rank];
    own->link = (tumble_team){
        sizeof own->link, (i32)rank, (i32)team->count, (i32)rank, (i32)team->count, is_cuda, find_maximum, swap, own};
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
    *team = (thread_team){.count = count,
                          .running = 1,
                          .task = task,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .passed = PTHREAD_COND_INITIALIZER};
    tumble_status status = start(team, devices);
    team->is_called_off = status != TUMBLE_OK;
    open_barrier(team);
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
