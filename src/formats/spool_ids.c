// Choosing the ids that a file gets, which means finding clashes in bounded memory.
#include "core/memory.h"
#include "core/random.h"
#include "formats/spool.h"

enum { IDS_A_PASS = 1 << 23 };

// Each pass puts the ids of one hash class in a table.
typedef struct clash_search {
    int column;
    uint64_t pass, passes;
    uint64_t *slots; // TUMBLE_NO_SOURCE_ID where empty
    size_t slot_count, filled;
    bool found;
} clash_search;

static void enter_id(clash_search *search, uint64_t id) {
    uint64_t hash = random_mix(id);
    if (hash % search->passes != search->pass)
        return;
    size_t slot = hash / search->passes % search->slot_count;
    while (search->slots[slot] != TUMBLE_NO_SOURCE_ID && search->slots[slot] != id)
        slot = (slot + 1) % search->slot_count;
    // Only ids picked to defeat the hash could fill the table. They count as a clash, so the search still ends.
    search->found = search->slots[slot] == id || ++search->filled == search->slot_count;
    search->slots[slot] = id;
}

static tumble_status enter_ids(void *context, const body_rows *rows) {
    clash_search *search = context;
    const uint64_t *ids = rows->columns[search->column];
    for (size_t row = 0; row < rows->count && !search->found; row++)
        if (ids[row] != TUMBLE_NO_SOURCE_ID)
            enter_id(search, ids[row]);
    return TUMBLE_OK;
}

static tumble_status find_clash(body_spool *spool, int column, const id_survey *survey, bool *found) {
    *found = false;
    if (!survey->unordered)
        return TUMBLE_OK;
    clash_search search = {.column = column, .passes = DIVIDE_UP(survey->count, IDS_A_PASS)};
    search.slot_count = 2 * MIN(survey->count, IDS_A_PASS);
    TRY(ALLOCATE(search.slots, search.slot_count, "comparing ids"));
    tumble_status status = TUMBLE_OK;
    for (; search.pass < search.passes && !search.found && !status; search.pass++) {
        memset(search.slots, 0xff, search.slot_count * sizeof *search.slots);
        search.filled = 0;
        status = spool_visit_raw(spool, column, enter_ids, &search);
    }
    free(search.slots);
    *found = search.found;
    return status;
}

tumble_status spool_choose_ids(body_spool *spool) {
    uint64_t count = spool->header->def.count;
    uint64_t fresh = spool->source_ids.count < count ? count : 0;
    bool clash = true;
    if (spool->source_ids.count > 0 && spool->source_ids.largest < TUMBLE_NO_SOURCE_ID - fresh)
        TRY(find_clash(spool, COLUMN_SOURCE_ID, &spool->source_ids, &clash));
    if (!clash) {
        spool->id_column = COLUMN_SOURCE_ID;
        spool->largest_id = spool->source_ids.largest + fresh;
        return TUMBLE_OK;
    }
    if (spool->ids.count == count)
        TRY(find_clash(spool, COLUMN_ID, &spool->ids, &clash));
    spool->id_column = clash ? NO_COLUMN : COLUMN_ID;
    spool->largest_id = clash ? count - 1 : spool->ids.largest;
    return TUMBLE_OK;
}
