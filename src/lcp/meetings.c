#include "lcp/meetings.h"

#include "lcp/meetings.kernels.h"

enum { REPORT_WORDS = sizeof(meetings_summary) / sizeof(u32) };
static const char *const WHAT = "sums of forces on bodies";

static tumble_status find_meetings(device *device, meetings *meetings, sorter *sorter, const meetings_def *def) {
    u32 ends = 2 * def->piece_count, body_bits = bits_for(def->body_count);
    TRY(sorter_reserve(device, sorter, ends + 1));
    TRY(MAKE_ROOM(device, meetings->numbers, ends + 1, WHAT));
    TRY(MAKE_ROOM(device, meetings->starts, ends + 1, WHAT));
    TRY(MAKE_ROOM(device, meetings->bodies, ends + 1, WHAT));
    TRY(RESERVE(device, meetings->report, REPORT_WORDS, WHAT));
    TRY(launch_meetings_key_ends(device, ends + 1, def->bodies, def->batches, ends, def->body_count, def->first_batch,
                                 def->batch_count, body_bits, sorter->keys, sorter->values));
    TRY(device_sort(device, &sorter->space, sorter->keys, sorter->values, ends + 1,
                    body_bits + bits_for(def->batch_count + 1)));
    TRY(launch_meetings_mark(device, ends, sorter->keys, meetings->numbers));
    TRY(device_scan(device, &sorter->scan, meetings->numbers, ends + 1));
    TRY(launch_meetings_list(device, ends + 1, sorter->keys, meetings->numbers, body_bits, meetings->starts,
                             meetings->bodies));
    TRY(buffer_zero(meetings->report.buffer, 0, REPORT_WORDS));
    TRY(launch_meetings_summarise(device, MAX(ends, def->batch_count + 1), sorter->keys, meetings->numbers,
                                  meetings->starts, ends, def->batch_count, body_bits, BATCHES + 1, meetings->report));
    return buffer_read(meetings->report.buffer, 0, REPORT_WORDS, &meetings->summary);
}

tumble_status meetings_arrange(device *device, meetings *meetings, sorter *sorter, const meetings_def *def) {
    TRY(find_meetings(device, meetings, sorter, def));
    const meetings_summary *summary = &meetings->summary;
    u32 places = summary->first_places[def->batch_count];
    bool is_compact = def->layout == TUMBLE_LCP_COMPACT, is_strided = def->layout == TUMBLE_LCP_STRIDED;
    meetings->padded_start = is_compact || summary->largest > MEETING_FAN ? places : 0;
    meetings->body_stride = is_strided ? 1 : summary->largest_padded;
    meetings->rank_stride = is_compact ? 0 : is_strided ? def->body_count : 1;
    u64 slots = meetings->padded_start + (is_compact ? 0 : (u64)def->body_count * summary->largest_padded);
    REQUIRE(slots <= UINT32_MAX, "this reduction would need %llu slots; choose the compact one",
            (unsigned long long)slots);
    TRY(MAKE_ROOM(device, meetings->slots, slots, WHAT));
    TRY(MAKE_ROOM(device, meetings->slot_of_end, 2 * def->piece_count, WHAT));
    TRY(MAKE_ROOM(device, meetings->shares, 2 * def->piece_count, WHAT));
    TRY(buffer_zero(meetings->shares.buffer, 0, 2 * def->piece_count));
    return launch_meetings_seat(device, places, sorter->values, meetings->numbers, meetings->starts, meetings->bodies,
                                meetings->padded_start, meetings->body_stride, meetings->rank_stride,
                                meetings->slot_of_end, meetings->shares);
}

tumble_status meetings_add_up(device *device, const meetings *meetings, u32 batch, motion_buffer totals) {
    const u32 *places = meetings->summary.first_places + batch, *firsts = meetings->summary.first_meetings + batch;
    for (u64 stride = 1; meetings->summary.largest > MEETING_FAN * stride; stride *= MEETING_FAN)
        TRY(launch_meetings_fold(device, places[1] - places[0], meetings->numbers, meetings->starts, places[0],
                                 (u32)stride, meetings->slots));
    return launch_meetings_add(device, firsts[1] - firsts[0], meetings->starts, meetings->bodies, firsts[0],
                               meetings->padded_start, meetings->body_stride, meetings->rank_stride, meetings->slots,
                               totals);
}
