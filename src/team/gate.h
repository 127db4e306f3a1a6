// A barrier for threads, in two halves so that they can work between arriving and waiting.
#pragma once

#include "core/portable.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct gate {
    u32 count;
    pthread_mutex_t lock;
    pthread_cond_t opened;
    atomic_uint arrived, round;
} gate;

#define GATE(threads) \
    { .count = (threads), .lock = PTHREAD_MUTEX_INITIALIZER, .opened = PTHREAD_COND_INITIALIZER }

u32 gate_arrive(gate *gate); // gives the round to wait out
void gate_await(gate *gate, u32 round);
void gate_open(gate *gate); // whoever has arrived
