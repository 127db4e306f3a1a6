// What parts tell each other within a step, and when they are looked at.
#include "core/memory.h"
#include "world/part/part.h"
#include "world/world.h"

static const char *const WHAT = "messages between ranks";

__extension__ typedef __int128 wide_sum;

typedef struct load_scratch {
    u64 *copies;
    wide_sum *own, *all;
} load_scratch;

// Each total is spread over its copies again, so that none overflows. Whole numbers add up alike on any count of ranks.
static tumble_status sum_loads(tumble_world *world, size_t count, const load_scratch *scratch) {
    team *team = world->part->team;
    buffer *loads = world->granular.solver.body_loads.buffer;
    TRY(buffer_read(loads, 0, count * LOAD_COPIES, scratch->copies));
    for (u32 i = 0; i < count; i++)
        for (u32 copy = 0; copy < LOAD_COPIES; copy++)
            scratch->own[i] += (i64)scratch->copies[load_place(i / LOAD_WORDS, copy, i % LOAD_WORDS)];
    TRY(team_gather(team, TOPIC_SUMS, scratch->own, count * sizeof(wide_sum), scratch->all));
    for (u32 i = 0; i < count; i++) {
        wide_sum total = 0;
        for (size_t rank = 0; rank < team->ranks; rank++)
            total += scratch->all[rank * count + i];
        for (u32 copy = 0; copy < LOAD_COPIES; copy++)
            scratch->copies[load_place(i / LOAD_WORDS, copy, i % LOAD_WORDS)] =
                (u64)(total / LOAD_COPIES + (copy ? 0 : total % LOAD_COPIES));
    }
    return buffer_write(loads, 0, count * LOAD_COPIES, scratch->copies);
}

tumble_status part_sum_loads(tumble_world *world) {
    size_t count = world->bodies.count * LOAD_WORDS;
    if (!world->part || !count)
        return TUMBLE_OK;
    load_scratch scratch = {0};
    tumble_status status;
    if (!(status = ALLOCATE(scratch.copies, count * LOAD_COPIES, WHAT)) &&
        !(status = ALLOCATE(scratch.own, count, WHAT)) &&
        !(status = ALLOCATE(scratch.all, count * world->part->team->ranks, WHAT)))
        status = sum_loads(world, count, &scratch);
    free(scratch.copies), free(scratch.own), free(scratch.all);
    return status;
}

tumble_status part_set_flows(tumble_world *world, const flow_plane *ranks_planes) {
    flow_plane planes[TUMBLE_MAX_FLOW_PLANES];
    u32 count = world->granular.flow_plane_count;
    buffer *held = world->granular.solver.flow_planes.buffer;
    if (!count)
        return TUMBLE_OK;
    TRY(buffer_read(held, 0, count, planes));
    for (u32 i = 0; i < count; i++) {
        planes[i] = (flow_plane){planes[i].point, planes[i].normal, .world = planes[i].world};
        for (size_t rank = 0; ranks_planes && rank < world->part->team->ranks; rank++) {
            const flow_plane *other = ranks_planes + rank * count + i;
            planes[i].count += other->count;
            for (u32 digit = 0; digit < MASS_DIGITS; digit++)
                planes[i].mass[digit] += other->mass[digit];
        }
    }
    return buffer_write(held, 0, count, planes);
}

tumble_status part_sum_flows(tumble_world *world) {
    flow_plane own[TUMBLE_MAX_FLOW_PLANES], *all;
    size_t count = world->granular.flow_plane_count;
    if (!world->part || !count)
        return TUMBLE_OK;
    team *team = world->part->team;
    TRY(buffer_read(world->granular.solver.flow_planes.buffer, 0, count, own));
    TRY(ALLOCATE(all, count * team->ranks, WHAT));
    tumble_status status = team_gather(team, TOPIC_SUMS, own, count * sizeof *own, all);
    if (!status)
        status = part_set_flows(world, team->rank ? NULL : all);
    free(all);
    return status;
}

tumble_status part_sum_on_device(tumble_world *world, double_buffer sums, size_t count) {
    double values[MOST_SUMS_ON_DEVICE];
    if (!world->part)
        return TUMBLE_OK;
    TRY(buffer_read(sums.buffer, 0, count, values));
    TRY(team_reduce(world->part->team, values, count, count));
    return buffer_write(sums.buffer, 0, count, values);
}
