// An array cut into consecutive runs, such as one for each world of a batch.
#pragma once

#include "device/buffer.h"

typedef struct segments {
    u32_buffer offsets; // count + 1 of them, from 0 to total
    u32 count, total, longest;
} segments;

tumble_status segments_set(device *device, segments *segments, const u32 *offsets, u32 count);

// A stable counting sort on the host: `order` gets the numbers below `count` by rising label, and `offsets`, of
// label_count + 1, where each label's run starts.
void segments_from_labels(const u32 *labels, u32 count, u32 label_count, u32 *order, u32 *offsets);
