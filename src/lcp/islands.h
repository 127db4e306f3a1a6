// Islands are the parts of a problem that share no moving body. Small ones are packed into *bundles*, each of which a
// thread block or a CPU thread takes through all its sweeps. The rest is the *field*, which counts as bundle 0.
#pragma once

#include "device/scan.h"
#include "lcp/colouring.h"

// Start from zero.
typedef struct islands {
    u32_buffer bundles; // by edge
    u32_buffer parents, sizes, offsets;
} islands;

// `bundle_count` leaves out the field, and may include empty bundles.
tumble_status islands_bundle(device *device, islands *islands, scan_space *scan, edges edges, u32 node_count,
                             u32 *bundle_count);
