// Passing excerpts of multipole trees between ranks.
#include "core/compare.h"
#include "core/memory.h"
#include "world/part/part.h"
#include "world/world.h"

typedef struct frame_offer {
    frame frame;
    u64 bodies, rank;
} frame_offer;

static int compare_spreads(const void *one, const void *other) {
    const frame_offer *a = one, *b = other;
    int by_spread = compare_doubles(&a->frame.spread, &b->frame.spread);
    return by_spread ? by_spread : compare_u64(&a->rank, &b->rank);
}

// The median spread's, since one rank may hold only a crowd at a point. A device that has halted leaves a frame of
// zero.
static tumble_status take_typical_frame(team *team, frame_offer *own, bool *has_halted) {
    frame_offer *offers;
    u32 count = 0;
    TRY(ALLOCATE(offers, team->ranks, "the other ranks' frames"));
    tumble_status status = team_gather(team, TOPIC_SOURCES, own, sizeof *own, offers);
    *has_halted = false;
    for (const frame_offer *offer = offers; offer < offers + team->ranks; offer++) {
        *has_halted |= offer->bodies && !offer->frame.extent;
        if (offer->bodies)
            offers[count++] = *offer;
    }
    qsort(offers, count, sizeof *offers, compare_spreads);
    *own = offers[count / 2];
    free(offers);
    return status;
}

tumble_status part_agree_on_frame(tumble_world *world, const gravity_bodies *bodies, bool *has_halted) {
    const gravity_roster *roster = &world->mutual.roster;
    buffer *frames = roster->frames.buffer;
    frame_offer own = {.bodies = roster->count, .rank = world->part->team->rank};
    TRY(buffer_zero(frames, 0, 1));
    TRY(roster_queue_middles(roster, bodies));
    TRY(buffer_read(frames, 0, 1, &own.frame));
    TRY(take_typical_frame(world->part->team, &own, has_halted));
    TRY(buffer_write(frames, 0, 1, &own.frame));
    TRY(roster_queue_extents(roster, bodies));
    TRY(buffer_read(frames, 0, 1, &own.frame));
    u64 extent = own.frame.extent;
    TRY(team_agree(world->part->team, TOPIC_SOURCES, &extent));
    own.frame.extent = (u32)extent;
    return buffer_write(frames, 0, 1, &own.frame);
}

static tumble_status pass_run(team *team, all_sources *own, excerpt_run run) {
    excerpt_pile *out = essential_pile_out(own->essential, run), *in = essential_pile_in(own->essential, run);
    TRY(traffic_plan(team, out->starts, &own->traffic));
    REQUIRE(own->traffic.received <= TUMBLE_MAX_PARTICLES, "%llu sources are more than the limit of %u on one device",
            (unsigned long long)own->traffic.received, TUMBLE_MAX_PARTICLES);
    for (u32 rank = 0; rank < team->ranks; rank++)
        in->starts[rank + 1] = in->starts[rank] + (u32)own->traffic.receipts[rank].bytes;
    own->mixing.latest += (double)(own->traffic.received * in->element_bytes);
    TRY(essential_make_room(own->essential, run));
    return team_trade(team, TOPIC_SOURCES, &own->traffic, in->element_bytes, out->buffer, in->buffer, 0);
}

tumble_status part_queue_multipoles(tumble_world *world, const gravity_bodies *bodies, gravity_results results) {
    all_sources *own = &world->part->sources;
    own->mixing.latest = 0;
    TRY(essential_queue_own_tree(own->essential, bodies));
    for (excerpt_kind kind = EXCERPT_OVERVIEW; kind <= EXCERPT_SOURCES; kind++) {
        TRY(essential_write(own->essential, kind));
        for (excerpt_run run = 0; run < excerpt_run_count(kind); run++)
            TRY(pass_run(world->part->team, own, run));
    }
    return essential_queue_sums(own->essential, results);
}

// Members that have wandered among another rank's make both trees wide, and their excerpts long. A division is made
// once the excess has added up to about what one costs.
static bool division_pays(const tumble_world *world, mixing *own) {
    enum { BYTES_A_MEMBER = 100, BYTES_A_RANK = 100000 };
    const part *part = world->part;
    if (own->divided_at != part->divided_at + 1)
        *own = (mixing){part->divided_at + 1, own->latest, own->latest, 0};
    own->wasted += fmax(own->latest - own->first, 0);
    return own->wasted > (double)world->particles.owned * BYTES_A_MEMBER + (double)part->team->ranks * BYTES_A_RANK;
}

// Grains are shared out often enough for their ghosts' sake.
tumble_status part_follow_mixing(tumble_world *world) {
    part *own = world->part;
    if (!own || world->granular.has_grains || world->clock.steps % world->held.every)
        return TUMBLE_OK;
    u64 is_due = division_pays(world, &own->sources.mixing);
    TRY(team_agree(own->team, TOPIC_UPKEEP, &is_due));
    if (!is_due)
        return TUMBLE_OK;
    unsigned fresh_pulls = held_is_on(world) ? 0 : ~world->stale & DERIVED_MUTUAL; // which move with their rows
    TRY(part_share_out(world));
    world->stale &= ~fresh_pulls;
    return TUMBLE_OK;
}
