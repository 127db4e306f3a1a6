#include "device/segments.h"

#include <string.h>

tumble_status segments_set(device *device, segments *segments, const u32 *offsets, u32 count) {
    TRY(UPLOAD(device, segments->offsets, offsets, (size_t)count + 1, "segment offsets"));
    segments->count = count;
    segments->total = offsets[count];
    segments->longest = 0;
    for (u32 i = 0; i < count; i++)
        segments->longest = MAX(segments->longest, offsets[i + 1] - offsets[i]);
    return TUMBLE_OK;
}

void segments_from_labels(const u32 *labels, u32 count, u32 label_count, u32 *order, u32 *offsets) {
    memset(offsets, 0, ((size_t)label_count + 1) * sizeof *offsets);
    for (u32 i = 0; i < count; i++)
        offsets[labels[i]]++;
    for (u32 label = 1; label <= label_count; label++)
        offsets[label] += offsets[label - 1];
    for (u32 i = count; i-- > 0;)
        order[--offsets[labels[i]]] = i;
}
