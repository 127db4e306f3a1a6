// What an observing pass finds. It computes the forces of a step, and changes no state.
#pragma once

#include "grains/motion.h"

// By row. A contact between two grains counts for only one of them.
typedef struct contact_totals {
    vec3 acceleration;
    u32 count;
    u32 overlap, overlap_ratio; // the largest, as the bits of floats
    u32 unused;
} contact_totals;

typedef struct contact_record {
    vec3 point, normal, force;
    double overlap, distance; // between the spheres' centres, or to the point for a wall
    u32 row, key;
    u32 other_row, other_key;  // a body's number and WALL_KEY plus a feature, for a wall
    vec3 centre, other_centre; // of the two spheres as they are stored
} contact_record;

BUFFER_ELEMENT(contact_totals)
BUFFER_ELEMENT(contact_record)

#define REPORT_PARAMETERS OUT(contact_totals, totals), OUT(contact_record, records), VALUE(u32, record_room)

typedef struct report {
    EACH(MEMBER, REPORT_PARAMETERS)
} report;

PORTABLE void report_contact(const spheres *all, const report *report, u32 sphere, identity other, vec3 other_centre,
                             const touch *touch, real3 force, real own_radius, real least_radius) {
    identity own = all->identities[sphere];
    GLOBAL contact_totals *totals = &report->totals[own.row];
    real overlap = real_larger(touch->overlap, (real)0);
    atomic_add_u32(&totals->count, 1);
    atomic_max_u32(&totals->overlap, bits_of_float((float)overlap));
    atomic_max_u32(&totals->overlap_ratio, bits_of_float((float)(overlap / least_radius)));
    if (!report->record_room)
        return;
    u32 place = atomic_add_u32(&all->status->contact_count, 1);
    vec3 centre = all->exact[sphere].position, normal = real3_widen(touch->normal);
    contact_record record = {vec3_add_scaled(centre, normal, touch->overlap / 2 - own_radius),
                             normal,
                             real3_widen(force),
                             touch->overlap,
                             touch->distance,
                             own.row,
                             own.key,
                             other.row,
                             other.key,
                             centre,
                             other_centre};
    if (place < report->record_room)
        report->records[place] = record;
}
