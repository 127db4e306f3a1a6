// Contacts by pair of bodies: the order in which they are solved, and the loads that they start from.
#include "step.h"

// How many contacts either side of an old one's rank in its pair may take its load.
enum { SEARCH_REACH = 8 };

static uint64_t pair_key(step *step, const attachment *attachment) {
    uint64_t first = body_at(step, attachment->bodies[0])->serial,
             second = body_at(step, attachment->bodies[1])->serial;
    return first < second ? first << 32 | second : second << 32 | first;
}

// The place of the contact's pair, which is added if new. Negative when memory runs out.
static int32_t find_pair(step *step, const attachment *attachment) {
    touches *touches = &step->touches;
    uint64_t key = pair_key(step, attachment);
    const map_value *known = map_find(&touches->pair_places, key);
    if (known)
        return (int32_t)known->index;
    size_t place = touches->pairs.count;
    if (!RESERVE(touches->pairs, place + 1) || !map_set(&touches->pair_places, key, (map_value){.index = place}))
        return -1;
    touches->pairs.at[touches->pairs.count++] = (pair){.key = key};
    return (int32_t)place;
}

static bool count_pairs(step *step) {
    const attachment *last = NULL;
    for (size_t i = step->joint_count; i < step->attachments.count; i++) {
        attachment *next = &step->attachments.at[i];
        if (!next->active)
            continue;
        bool same_pair = last && last->bodies[0] == next->bodies[0] && last->bodies[1] == next->bodies[1];
        next->pair = same_pair ? last->pair : find_pair(step, next);
        if (next->pair < 0)
            return false;
        step->touches.pairs.at[next->pair].count++;
        last = next;
    }
    return true;
}

void forget_touches(touches *touches) {
    touches->all.count = touches->pairs.count = 0;
    map_clear(&touches->pair_places);
}

// What too few sweeps leave undone depends on the order, and would tilt a stack the same way at every step. So a pair's
// contacts go forwards and backwards by turns. Colliders list a face's corners round its edge, and taking every other
// one first balances it sooner.
static void allot_slots(step *step, const pair *pair) {
    size_t count = pair->count, half = (count + 1) / 2;
    for (size_t k = 0; k < count; k++) {
        size_t rank = k < half ? 2 * k : 2 * (k - half) + 1;
        touch *touch = &step->touches.all.at[pair->first + (step->goes_backwards ? count - 1 - rank : rank)];
        touch->slot = (uint32_t)(touch->fits_block ? step->counts.contacts++ : step->constraints.count++);
    }
}

bool sort_contacts(step *step) {
    touches *now = &step->touches, spare = step->past_touches;
    step->past_touches = *now;
    *now = spare;
    forget_touches(now);
    if (!RESERVE(now->all, step->attachments.count - step->joint_count) || !count_pairs(step))
        return false;
    for (size_t i = 0; i < now->pairs.count; i++) {
        now->pairs.at[i].first = (uint32_t)now->all.count;
        now->all.count += now->pairs.at[i].count;
        now->pairs.at[i].count = 0;
    }
    for (size_t i = step->joint_count; i < step->attachments.count; i++) {
        const attachment *attachment = &step->attachments.at[i];
        if (!attachment->active)
            continue;
        pair *pair = &now->pairs.at[attachment->pair];
        touch *touch = &now->all.at[pair->first + pair->count++];
        touch->attachment = (uint32_t)i;
        touch->fits_block = attachment->fits_block;
    }
    // Sweeps that run straight up a stack set it ringing, so the serial schedule takes every other pair first.
    size_t stride = step->world->settings.options.schedule == TUMBLE_LCP_SERIAL ? 2 : 1;
    step->counts.contacts = 0;
    step->goes_backwards = !step->goes_backwards;
    for (size_t start = 0; start < stride; start++)
        for (size_t i = start; i < now->pairs.count; i += stride)
            allot_slots(step, &now->pairs.at[i]);
    return RESERVE(step->constraints, step->constraints.count);
}

// A pair's normals point to its body with the higher serial, whichever way a contact is attached.
static void note_normal(step *step, touch *touch) {
    const attachment *attachment = &step->attachments.at[touch->attachment];
    bool descends = body_at(step, attachment->bodies[0])->serial > body_at(step, attachment->bodies[1])->serial;
    vector normal = scaled(attachment->contact->normal, descends != attachment->reversed ? 1 : -1);
    touch->normal[0] = (float)normal.x;
    touch->normal[1] = (float)normal.y;
    touch->normal[2] = (float)normal.z;
}

// Unlike contacts on a floor and on a wall, which both join a body to the ground.
static bool face_alike(const touch *first, const touch *second) {
    const float *a = first->normal, *b = second->normal;
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] > 0.95F;
}

static touch *heir_of(const touch *old, size_t rank, touch *candidates, size_t count) {
    rank = rank < count ? rank : count - 1;
    for (size_t offset = 0; offset <= SEARCH_REACH; offset++) {
        if (rank + offset < count && face_alike(old, &candidates[rank + offset]))
            return &candidates[rank + offset];
        if (offset <= rank && face_alike(old, &candidates[rank - offset]))
            return &candidates[rank - offset];
    }
    return NULL;
}

// Pairs mostly come in the same order as before, which saves the lookup.
static const pair *past_of(const step *step, const pair *now) {
    const touches *past = &step->past_touches;
    size_t rank = (size_t)(now - step->touches.pairs.at);
    if (rank < past->pairs.count && past->pairs.at[rank].key == now->key)
        return &past->pairs.at[rank];
    const map_value *place = map_find(&past->pair_places, now->key);
    return place ? &past->pairs.at[place->index] : NULL;
}

// ODE's colliders drop a resting box's corners now and then. Carrying on the uneven loads that follow makes it rock,
// but quite even ones let a tall stack lean, so each goes halfway to its face's mean.
static void even_out(touch *touches, size_t count) {
    for (size_t first = 0, end; first < count; first = end) {
        double sum = touches[first].load;
        for (end = first + 1; end < count && face_alike(&touches[first], &touches[end]); end++)
            sum += touches[end].load;
        for (size_t k = first; k < end; k++)
            touches[k].load = (touches[k].load + sum / (double)(end - first)) / 2;
    }
}

// Contacts are made anew at each step. No load is handed on twice, so a pair never starts with more than it had.
void inherit_loads(step *step, const pair *pair) {
    touch *heirs = &step->touches.all.at[pair->first];
    for (size_t k = 0; k < pair->count; k++) {
        note_normal(step, &heirs[k]);
        heirs[k].load = 0;
    }
    const struct pair *past = past_of(step, pair);
    for (size_t k = 0; past && k < past->count; k++) {
        const touch *old = &step->past_touches.all.at[past->first + k];
        touch *heir = heir_of(old, k, heirs, pair->count);
        if (heir)
            heir->load += old->load;
    }
    even_out(heirs, pair->count);
}
