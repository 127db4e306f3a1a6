#include "gravity/roster.h"

#include "core/memory.h"
#include "device/segments.h"
#include "gravity/frame.kernels.h"

static const char *const WHAT = "mutual gravity";

static i32 mass_shift_for(double largest) {
    return largest > 0 ? -ilogb(fmax(largest, 0x1p-1000)) : 0;
}

static void measure_worlds(gravity_roster *roster, const gravity_census *census, const u32 *rows, const u32 *offsets) {
    for (size_t world = 0; world < census->world_count; world++) {
        const u32 *starts = offsets + 2 * world;
        double largest = census->whole ? census->whole->largest_mass : 0;
        for (u32 i = starts[0]; i < starts[1]; i++)
            largest = MAX(largest, census->masses[rows[i]]);
        world_span span = {starts[0], starts[2] - starts[0], starts[1] - starts[0], mass_shift_for(largest)};
        roster->host_spans[world] = span;
        roster->most_sources = MAX(roster->most_sources, span.sources);
        roster->most_bodies = MAX(roster->most_bodies, span.count);
    }
}

// `scratch` has room for two words a row and two a world, and one more.
static tumble_status list_rows(gravity_roster *roster, const gravity_census *census, u32 *scratch) {
    u32 *labels = scratch, *rows = labels + census->count, *offsets = rows + census->count;
    for (u32 i = 0; i < census->count; i++)
        labels[i] = 2 * census->worlds[i] + !(census->masses[i] > 0);
    segments_from_labels(labels, census->count, 2 * census->world_count, rows, offsets);
    for (u32 i = 0; i < census->count; i++)
        roster->has_rows |= rows[i] != i;
    measure_worlds(roster, census, rows, offsets);
    TRY(UPLOAD(roster->device, roster->rows, rows, roster->has_rows ? census->count : 0, WHAT));
    TRY(UPLOAD(roster->device, roster->spans, roster->host_spans, census->world_count, WHAT));
    return RESERVE(roster->device, roster->frames, census->world_count, WHAT);
}

tumble_status roster_prepare(gravity_roster *roster, device *device, const gravity_census *census) {
    roster_release(roster);
    roster->device = device;
    roster->count = census->count, roster->target_count = census->target_count;
    roster->world_count = census->world_count;
    roster->most_sources = roster->most_bodies = 0, roster->has_rows = false;
    u32 *scratch;
    TRY(ALLOCATE(roster->host_spans, census->world_count, WHAT));
    TRY(ALLOCATE(scratch, 2 * ((size_t)census->count + census->world_count) + 1, WHAT));
    tumble_status status = list_rows(roster, census, scratch);
    free(scratch);
    return status;
}

void roster_release(gravity_roster *roster) {
    free(roster->host_spans);
    roster->host_spans = NULL;
}

tumble_status roster_queue_middles(const gravity_roster *roster, const gravity_bodies *bodies) {
    return launch_gravity_frame(roster->device, roster->world_count, bodies->positions, bodies->laws, roster->rows,
                                roster->has_rows, roster->spans, roster->frames);
}

tumble_status roster_queue_extents(const gravity_roster *roster, const gravity_bodies *bodies) {
    return launch_gravity_extend(roster->device, roster->count, bodies->positions, bodies->softenings, bodies->laws,
                                 bodies->worlds, roster->spans, roster->rows, roster->has_rows, bodies->images,
                                 bodies->image_count, roster->frames);
}

tumble_status roster_queue_frames(const gravity_roster *roster, const gravity_bodies *bodies) {
    TRY(roster_queue_middles(roster, bodies));
    return roster_queue_extents(roster, bodies);
}
