// A growing list of names that it owns, searchable in constant time. Start from {0}.
#pragma once

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct name_list {
    char **names;
    uint32_t count;
    size_t capacity;
    uint32_t *slots; // a hash table of indices plus one
    size_t slot_count;
} name_list;

// Appends a copy, even of a name that is already there.
tumble_status name_list_add(name_list *list, const char *name);

// `index` (may be NULL) gets the first match.
bool name_list_find(const name_list *list, const char *name, uint32_t *index);

void name_list_drop_last(name_list *list);
void name_list_free(name_list *list);
