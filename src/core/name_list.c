#include "core/name_list.h"

#include "core/memory.h"
#include "core/random.h"

#include <string.h>

// The slot that holds `name`, or the empty one where it belongs.
static uint32_t *slot_of(const name_list *list, const char *name) {
    uint64_t hash = 0;
    for (const char *letter = name; *letter; letter++)
        hash = random_mix(hash + (unsigned char)*letter);
    size_t slot = hash % list->slot_count;
    while (list->slots[slot] && strcmp(list->names[list->slots[slot] - 1], name) != 0)
        slot = (slot + 1) % list->slot_count;
    return &list->slots[slot];
}

static void enter_name(name_list *list, uint32_t index) {
    uint32_t *slot = slot_of(list, list->names[index]);
    if (!*slot)
        *slot = index + 1;
}

static tumble_status grow_table(name_list *list) {
    size_t slot_count = 4 * (size_t)list->count + 16;
    uint32_t *slots;
    TRY(ALLOCATE(slots, slot_count, "names"));
    free(list->slots);
    list->slots = slots;
    list->slot_count = slot_count;
    for (uint32_t index = 0; index < list->count; index++)
        enter_name(list, index);
    return TUMBLE_OK;
}

tumble_status name_list_add(name_list *list, const char *name) {
    if (2 * (size_t)list->count >= list->slot_count)
        TRY(grow_table(list));
    TRY(GROW(list->names, list->capacity, (size_t)list->count + 1, "names"));
    TRY(memory_copy_text(name, &list->names[list->count]));
    enter_name(list, list->count++);
    return TUMBLE_OK;
}

bool name_list_find(const name_list *list, const char *name, uint32_t *index) {
    uint32_t found = list->count ? *slot_of(list, name) : 0;
    if (found && index)
        *index = found - 1;
    return found != 0;
}

// No other name probed past the newest one's slot, so emptying it hides none.
void name_list_drop_last(name_list *list) {
    uint32_t *slot = slot_of(list, list->names[list->count - 1]);
    if (*slot == list->count)
        *slot = 0;
    free(list->names[--list->count]);
}

void name_list_free(name_list *list) {
    for (uint32_t index = 0; index < list->count; index++)
        free(list->names[index]);
    free((void *)list->names);
    free(list->slots);
    *list = (name_list){0};
}
