#include "gravity/mutual.h"

tumble_status mutual_prepare(mutual_gravity *mutual, device *device, const gravity_census *census) {
    TRY(roster_prepare(&mutual->roster, device, census));
    TRY(listed_prepare(&mutual->listed, &mutual->roster));
    return direct_prepare(&mutual->direct, device, census);
}

void mutual_release(mutual_gravity *mutual) {
    roster_release(&mutual->roster);
    direct_release(&mutual->direct);
}

static tumble_status queue(const mutual_gravity *mutual, const gravity_bodies *bodies, gravity_results results) {
    if (!bodies->image_count && !bodies->wanted.buffer)
        return results.are_potentials
                   ? direct_queue_potentials(&mutual->direct, bodies, results.values)
                   : direct_queue_accelerations(&mutual->direct, bodies, (vec3_buffer){results.values.buffer});
    TRY(roster_queue_frames(&mutual->roster, bodies));
    return listed_queue(&mutual->listed, &mutual->roster, bodies, results);
}

tumble_status mutual_queue_accelerations(const mutual_gravity *mutual, const gravity_bodies *bodies,
                                         vec3_buffer accelerations) {
    return queue(mutual, bodies, (gravity_results){{accelerations.buffer}, .are_by_row = true});
}

tumble_status mutual_queue_potentials(const mutual_gravity *mutual, const gravity_bodies *bodies,
                                      double_buffer potentials) {
    return queue(mutual, bodies, (gravity_results){potentials, .are_potentials = true, .are_by_row = true});
}
