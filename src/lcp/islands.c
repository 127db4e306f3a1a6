#include "lcp/islands.h"

#include "device/sorter.h"
#include "lcp/islands.kernels.h"

tumble_status islands_bundle(device *device, islands *islands, scan_space *scan, edges edges, u32 node_count,
                             u32 *bundle_count) {
    u32 nodes = node_count + 1, bundled;
    TRY(MAKE_ROOM(device, islands->bundles, edges.count, "islands"));
    TRY(MAKE_ROOM(device, islands->parents, nodes, "islands"));
    TRY(MAKE_ROOM(device, islands->sizes, nodes, "islands"));
    TRY(MAKE_ROOM(device, islands->offsets, nodes + 1, "islands"));
    TRY(launch_islands_reset(device, nodes, islands->parents, islands->sizes));
    TRY(launch_islands_join(device, edges.count, edges.nodes, islands->parents));
    TRY(launch_islands_measure(device, edges.count, edges.nodes, edges.colours, node_count, islands->parents,
                               islands->sizes, islands->bundles));
    TRY(launch_islands_keep_small(device, nodes, islands->sizes, islands->offsets));
    TRY(scan_and_total(device, scan, islands->offsets, nodes, &bundled));
    *bundle_count = DIVIDE_UP(bundled, BUNDLE_SIZE);
    return launch_islands_number_bundles(device, edges.count, islands->sizes, islands->offsets, islands->bundles);
}
