// A map from ODE's handles to records, which any thread may use.
#pragma once

#include "containers.h"

#include <pthread.h>

typedef struct registry {
    pthread_mutex_t lock;
    map map;
} registry;

#define EMPTY_REGISTRY \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

static inline void *registry_find(registry *registry, const void *handle) {
    pthread_mutex_lock(&registry->lock);
    map_value *value = map_find(&registry->map, key_of(handle));
    void *record = value ? value->record : NULL;
    pthread_mutex_unlock(&registry->lock);
    return record;
}

// A NULL record removes the handle. False when memory runs out.
static inline bool registry_set(registry *registry, const void *handle, void *record) {
    pthread_mutex_lock(&registry->lock);
    bool done = !record || map_set(&registry->map, key_of(handle), (map_value){.record = record});
    if (!record)
        map_remove(&registry->map, key_of(handle));
    pthread_mutex_unlock(&registry->lock);
    return done;
}
