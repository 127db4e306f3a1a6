// Growing arrays, and a hash map. Nothing walks a map, so no result depends on the addresses used as its keys.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY(type)         \
    struct {                \
        type *at;           \
        size_t count, room; \
    }

// Makes room for `wanted` elements, keeping those there. False, with nothing changed, when memory runs out.
#define RESERVE(array, wanted) \
    ((wanted) <= (array).room || grow_array(&(array).at, &(array).room, (wanted), sizeof *(array).at))
bool grow_array(void *address_of_pointer, size_t *room, size_t wanted, size_t element_size);

typedef union map_value {
    void *record;
    size_t index;
} map_value;

typedef struct map_entry {
    uint64_t key; // never zero
    map_value value;
} map_entry;

// All zero is an empty map.
typedef struct map {
    map_entry *entries;
    size_t count, room;
} map;

static inline uint64_t key_of(const void *handle) {
    return (uintptr_t)handle;
}

static inline size_t map_home(const map *map, uint64_t key) {
    return (size_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15U >> 32) & (map->room - 1);
}

// The entry with this key, or the free one where it would go.
static inline map_entry *map_probe(const map *map, uint64_t key) {
    size_t place = map_home(map, key);
    while (map->entries[place].key && map->entries[place].key != key)
        place = (place + 1) & (map->room - 1);
    return &map->entries[place];
}

// NULL when absent.
static inline map_value *map_find(const map *map, uint64_t key) {
    map_entry *entry = map->count ? map_probe(map, key) : NULL;
    return entry && entry->key ? &entry->value : NULL;
}

// Adds or replaces. False when memory runs out, which replacing never does.
bool map_set(map *map, uint64_t key, map_value value);
void map_remove(map *map, uint64_t key);
void map_clear(map *map);
