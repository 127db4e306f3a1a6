// Keeping the queued step large enough for what the device finds, and not much larger.
#include "rigid/solver.h"

static const char *const WHAT = "contacts between bodies";

// A colouring that ends well within its rounds this many times running is given fewer.
enum { QUIET_LOOKS = 2, SPARE_ROUNDS = 4 };

u32 rigid_items(const rigid_solver *solver, u32 tally_word, u32 most) {
    const u32 *tally = solver->tally.buffer->memory.host;
    return solver->device->info.backend == TUMBLE_BACKEND_CPU ? MIN(tally[tally_word], most) : most;
}

// A CPU sees each batch's size as it goes, and so does a bundle.
bool rigid_takes_any_batch(const rigid_solver *solver) {
    return solver->device->info.backend == TUMBLE_BACKEND_CPU || solver->bundles.count;
}

tumble_status rigid_make_room(rigid_solver *solver) {
    device *device = solver->device;
    const rigid_room *room = &solver->room;
    size_t slots = room->regions[PAIR_KINDS], lanes = room->lanes;
    device_forget_replays(device);
    TRY(UPLOAD(device, solver->regions, room->regions, PAIR_KINDS + 1, WHAT));
    TRY(RESERVE(device, solver->candidates, slots, WHAT));
    TRY(MAKE_ROOM(device, solver->tags, slots, WHAT));
    TRY(MAKE_ROOM(device, solver->fresh, slots, WHAT));
    TRY(MAKE_ROOM(device, solver->uncoloured, slots, WHAT));
    TRY(MAKE_ROOM(device, solver->edges.nodes, 2 * slots, WHAT));
    TRY(MAKE_ROOM(device, solver->edges.priorities, slots, WHAT));
    TRY(MAKE_ROOM(device, solver->edges.colours, slots, WHAT));
    TRY(sorter_reserve(device, &solver->sorter, (u32)MAX(slots, solver->shape_count)));
    TRY(RESERVE(device, solver->run_starts, EMPTY_RUN + 1, WHAT));
    TRY(RESERVE(device, solver->run_lanes, SLEEPING_RUN + 1, WHAT));
    TRY(MAKE_ROOM(device, solver->tile_features, lanes / TILE, WHAT));
    TRY(MAKE_ROOM(device, solver->lane_ends, 2 * lanes, WHAT));
    TRY(MAKE_ROOM(device, solver->words, lanes * LANE_WORDS, WHAT));
    TRY(MAKE_ROOM(device, solver->bundles.lanes, solver->bundles.count ? lanes : 0, WHAT));
    TRY(RESERVE(device, solver->kept, lanes, WHAT));
    TRY(RESERVE(device, solver->kept_loads, lanes, WHAT));
    return RESERVE(device, solver->links, lanes, WHAT);
}

u64 rigid_bytes(tumble_precision precision, u64 shapes, u64 joints) {
    // With room to spare, and the small arrays that go with each.
    enum {
        SLOTS_A_SHAPE = 12,
        LANES_A_SHAPE = 6,
        SHAPE_BYTES = 800,
        SHAPE_REALS = 60,
        SLOT_BYTES = 72,
        LANE_BYTES = 24,
        JOINT_BYTES = 104,
        FIXED_BYTES = 1 << 19
    };
    u64 real_bytes = precision == TUMBLE_PRECISION_DOUBLE ? sizeof(double) : sizeof(float);
    u64 slot = SLOT_BYTES + CONTACT_REALS * real_bytes,
        lane = LANE_BYTES + (LANE_WORDS + CONTACT_REALS + 8) * real_bytes;
    return FIXED_BYTES +
           shapes * (SHAPE_BYTES + SHAPE_REALS * real_bytes + SLOTS_A_SHAPE * slot + LANES_A_SHAPE * lane) +
           joints * (JOINT_BYTES + (JOINT_TERM_REALS + JOINT_STATE_REALS) * real_bytes);
}

// A whole number of tiles and of concave pairs.
static u32 with_spare(u32 count) {
    enum { UNIT = TILE * MOST_PATCHES };
    return count ? DIVIDE_UP(count + count / 4, UNIT) * UNIT + UNIT : 0;
}

static void grow_regions(rigid_room *room, const u32 *tally) {
    const rigid_room before = *room;
    for (u32 kind = 0; kind < PAIR_KINDS; kind++) {
        u32 size = before.regions[kind + 1] - before.regions[kind], needed = tally[TALLY_PAIRS + kind];
        room->regions[kind + 1] = room->regions[kind] + (needed > size ? with_spare(needed) : size);
    }
}

// A batch that outgrows its items only takes longer. An empty one still costs a GPU its launches.
static void fit_batches(rigid_room *room, const u32 *run_lanes, u32 in_use, bool may_shrink) {
    bool has_many_idle = count_bits(room->batches & ~in_use) > 2;
    room->batches = in_use | (may_shrink && has_many_idle ? 0 : room->batches);
    for (u32 batch = 0; batch <= SHARED_BATCH; batch++) {
        u32 lanes = run_lanes[(size_t)(batch + 1) * FEATURE_SETS] - run_lanes[(size_t)batch * FEATURE_SETS];
        u32 *items = &room->batch_items[batch];
        if (lanes > *items || (may_shrink && *items > 2 * lanes + 4096))
            *items = lanes + lanes / 4 + 1024;
    }
}

static tumble_status fit_rounds(rigid_solver *solver) {
    u32 unfinished;
    TRY(buffer_read(solver->colouring.waiting.buffer, 0, 1, &unfinished));
    u32 enough = unfinished + 1 + SPARE_ROUNDS;
    solver->quiet_looks = enough + SPARE_ROUNDS < solver->room.rounds ? solver->quiet_looks + 1 : 0;
    if (solver->quiet_looks >= QUIET_LOOKS)
        solver->room.rounds = enough;
    return buffer_zero(solver->colouring.waiting.buffer, 0, 1);
}

tumble_status rigid_note_outcome(rigid_solver *solver, outcome outcome) {
    rigid_room *room = &solver->room;
    const rigid_room before = *room;
    u32 tally[TALLY_WORDS], run_lanes[SLEEPING_RUN + 1];
    TRY(buffer_read(solver->tally.buffer, 0, TALLY_WORDS, tally));
    TRY(buffer_read(solver->run_lanes.buffer, 0, SLEEPING_RUN + 1, run_lanes));
    bool is_halted = outcome.reason == HALT_OVERFLOW;
    if (is_halted && tally[TALLY_NEEDS_PAIRS]) {
        if (outcome.needed >= MOST_PAIRS)
            return FAIL(
                TUMBLE_NO_MEMORY,
                "more than %d pairs of shapes are within a step of touching: bodies are in one place, or far too fast",
                MOST_PAIRS);
        grow_regions(room, tally);
    } else if (is_halted && tally[TALLY_LACKS_ROUNDS]) {
        room->rounds *= 2, solver->quiet_looks = 0;
    } else {
        room->lanes = tally[TALLY_LANES] > room->lanes ? with_spare(tally[TALLY_LANES]) : room->lanes;
        if (!rigid_takes_any_batch(solver))
            fit_batches(room, run_lanes, tally[TALLY_COLOURS], !is_halted);
        TRY(fit_rounds(solver));
    }
    if (memcmp(room, &before, sizeof before) == 0)
        return TUMBLE_OK;
    tumble_status status = rigid_make_room(solver);
    if (status)
        *room = before;
    return status;
}
