// A contact's surface, with nothing left of the fields that its flags leave unused and that may hold anything.
#pragma once

#include "vectors.h"

// It has no padding, so that two can be compared as bytes. Arrays run: the normal, then the two tangents.
typedef struct surface {
    int64_t mode;
    double frictions[2];         // at least zero
    double rolling_frictions[3]; // about the two tangents, then the normal
    double speeds[3], cfms[3];
    double erp, bounce, bounce_speed;
    vector tangent;
} surface;

static inline surface surface_of(const dContact *contact) {
    const dSurfaceParameters *given = &contact->surface;
    int mode = given->mode;
#define IF_SET(flag, field) (mode & (flag) ? given->field : 0)
    double second_friction = mode & dContactMu2 ? given->mu2 : given->mu, rolling = IF_SET(dContactRolling, rho);
    bool rolls_by_axis = mode & dContactRolling && mode & dContactAxisDep;
    return (surface){
        .mode = mode,
        .frictions = {given->mu > 0 ? given->mu : 0, second_friction > 0 ? second_friction : 0},
        .rolling_frictions = {rolling, rolls_by_axis ? given->rho2 : rolling, rolls_by_axis ? given->rhoN : rolling},
        .speeds = {IF_SET(dContactMotionN, motionN), IF_SET(dContactMotion1, motion1),
                   IF_SET(dContactMotion2, motion2)},
        .cfms = {IF_SET(dContactSoftCFM, soft_cfm), IF_SET(dContactSlip1, slip1), IF_SET(dContactSlip2, slip2)},
        .erp = IF_SET(dContactSoftERP, soft_erp),
        .bounce = IF_SET(dContactBounce, bounce),
        .bounce_speed = IF_SET(dContactBounce, bounce_vel),
        .tangent = mode & dContactFDir1 ? vector_from(contact->fdir1) : (vector){0},
    };
#undef IF_SET
}

// The solver's blocks have no rolling friction, and their directions are square to each other and of unit length.
static inline bool fits_block(const surface *surface, vector normal) {
    const double tolerance = 1e-6;
    if (surface->mode & dContactRolling || !(fabs(dot(normal, normal) - 1) < tolerance))
        return false;
    vector tangent = surface->tangent;
    return !(surface->mode & dContactFDir1) ||
           (fabs(dot(tangent, tangent) - 1) < tolerance && fabs(dot(tangent, normal)) < tolerance);
}
