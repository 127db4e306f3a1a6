#include "picture/painter.h"
#include "picture/tree.kernels.h"

tumble_status picture_build_tree(tumble_painter *painter) {
    device *device = painter->device;
    u32 count = thing_count(painter), starts[MOST_BRANCH_LEVELS + 2] = {0, 1}, levels = 0;
    TRY(MAKE_ROOM(device, painter->keys, count, PICTURE));
    TRY(MAKE_ROOM(device, painter->order, count, PICTURE));
    TRY(MAKE_ROOM(device, painter->balls, count, PICTURE));
    TRY(MAKE_ROOM(device, painter->branches, count / (WAYS - 1) + 1, PICTURE)); // since all but the root are full
    TRY(RESERVE(device, painter->node_count, 1, PICTURE));
    TRY(sort_reserve(device, &painter->sort, count));
    TRY(buffer_zero(painter->node_count.buffer, 0, 1));
    TRY(launch_picture_keys(device, count, painter->stage, painter->things, painter->keys, painter->order));
    TRY(device_sort(device, &painter->sort, painter->keys, painter->order, count, KEY_BITS));
    for (; levels < MOST_BRANCH_LEVELS && starts[levels + 1] > starts[levels]; levels++) {
        TRY(launch_picture_split(device, starts[levels + 1] - starts[levels], painter->keys, count, starts[levels],
                                 levels, painter->branches, painter->node_count));
        TRY(buffer_read(painter->node_count.buffer, 0, 1, starts + levels + 2));
        starts[levels + 2]++;
    }
    while (levels--)
        TRY(launch_picture_fit(device, WAYS * (starts[levels + 1] - starts[levels]), painter->stage, painter->things,
                               painter->shapes, painter->order, starts[levels], painter->branches, painter->balls));
    return TUMBLE_OK;
}
