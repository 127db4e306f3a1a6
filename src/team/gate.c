#include "team/gate.h"

#include "core/wall_time.h"

#include <sched.h>

// A short wait is cheaper spent awake, and a long one, as while rank 0 writes, asleep.
static const double SECONDS_AWAKE = 0.002;

void gate_open(gate *gate) {
    (void)pthread_mutex_lock(&gate->lock);
    gate->arrived = 0;
    gate->round++;
    (void)pthread_cond_broadcast(&gate->opened);
    (void)pthread_mutex_unlock(&gate->lock);
}

u32 gate_arrive(gate *gate) {
    u32 round = gate->round;
    if (++gate->arrived == gate->count)
        gate_open(gate);
    return round;
}

void gate_await(gate *gate, u32 round) {
    for (double start = wall_time(); gate->round == round && wall_time() - start < SECONDS_AWAKE;)
        (void)sched_yield();
    if (gate->round != round)
        return;
    (void)pthread_mutex_lock(&gate->lock);
    while (gate->round == round)
        (void)pthread_cond_wait(&gate->opened, &gate->lock);
    (void)pthread_mutex_unlock(&gate->lock);
}
