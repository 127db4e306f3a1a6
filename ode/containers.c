#include "containers.h"

#include <stdlib.h>
#include <string.h>

bool grow_array(void *address_of_pointer, size_t *room, size_t wanted, size_t element_size) {
    size_t larger = wanted + wanted / 2;
    void *elements;
    memcpy(&elements, address_of_pointer, sizeof elements);
    elements = reallocarray(elements, larger, element_size);
    if (!elements)
        return false;
    memcpy(address_of_pointer, &elements, sizeof elements);
    *room = larger;
    return true;
}

static bool grow_map(map *old) {
    map larger = {.count = old->count, .room = old->room ? 2 * old->room : 16};
    larger.entries = calloc(larger.room, sizeof *larger.entries);
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < old->room; i++)
        if (old->entries[i].key)
            *map_probe(&larger, old->entries[i].key) = old->entries[i];
    free(old->entries);
    *old = larger;
    return true;
}

bool map_set(map *map, uint64_t key, map_value value) {
    if (2 * map->count >= map->room && !map_find(map, key) && !grow_map(map))
        return false;
    map_entry *entry = map_probe(map, key);
    map->count += !entry->key;
    *entry = (map_entry){key, value};
    return true;
}

void map_remove(map *map, uint64_t key) {
    if (!map_find(map, key))
        return;
    // Later entries move back over the hole, unless that would put them before their homes.
    size_t mask = map->room - 1, hole = (size_t)(map_probe(map, key) - map->entries);
    for (size_t next = (hole + 1) & mask; map->entries[next].key; next = (next + 1) & mask)
        if (((next - map_home(map, map->entries[next].key)) & mask) >= ((next - hole) & mask)) {
            map->entries[hole] = map->entries[next];
            hole = next;
        }
    map->entries[hole].key = 0;
    map->count--;
}

void map_clear(map *map) {
    if (map->count)
        memset(map->entries, 0, map->room * sizeof *map->entries);
    map->count = 0;
}
