// What grains touch, and what passes through planes. Asking never changes a run's bits.
#ifndef TUMBLE_CONTACTS_H
#define TUMBLE_CONTACTS_H

#include "particles.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tumble_contact {
    tumble_id first, second; // a grain, and a grain of higher id or a body
    double point[3];         // beside `first`, in a periodic domain
    double normal[3];        // from `second` to `first`
    double force[3];         // on `first`
    double overlap;
    double
        branch[3]; // to the centre of `first`, from that of `second` in its nearest image, or from `point` for a body
} tumble_contact;

// Each contact once, by `first` and then `second`. Two fixed grains never touch. The array is the world's own, and is
// valid until the world next changes.
tumble_status tumble_get_contacts(tumble_world *world, const tumble_contact **contacts, size_t *count);

// How many contacts each has, with grains and bodies.
tumble_status tumble_get_coordination(tumble_world *world, tumble_selection bodies, uint32_t *counts);

// The mean stress within each grain, from its contact forces, as xx, yy, zz, yz, zx, xy. Tension is positive.
tumble_status tumble_get_stresses(tumble_world *world, tumble_selection bodies, double *stresses);

enum { TUMBLE_MAX_FLOW_PLANES = 64 };

// Counts, at every step from now on, the grains whose centres cross a plane. Planes are numbered from 0.
tumble_status tumble_add_flow_plane(tumble_world *world, int32_t world_index, const double point[3],
                                    const double normal[3], uint32_t *plane);

// Totals since the plane was added: crossings along its normal, less those against it.
tumble_status tumble_get_flow(tumble_world *world, uint32_t plane, int64_t *count, double *mass);

#ifdef __cplusplus
}
#endif
#endif
