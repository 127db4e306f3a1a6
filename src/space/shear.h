// What follows from a domain's definition for kernels: its bounds and its sliding images.
#pragma once

#include "tumble/domain.h"

#include <float.h>

// Between `low` and `high` nothing needs wrapping or removing. An open axis has a period of 0.
static inline void domain_find_bounds(const tumble_domain_def *domain, double low[3], double high[3],
                                      double period[3]) {
    for (int axis = 0; axis < 3; axis++) {
        bool is_bounded = domain->periodic[axis] || domain->remove_outside;
        low[axis] = is_bounded ? fmax(domain->min[axis], -DBL_MAX) : -DBL_MAX;
        high[axis] = is_bounded ? domain->max[axis] : INFINITY;
        period[axis] = domain->periodic[axis] ? high[axis] - low[axis] : 0;
    }
}

static inline int domain_slide_axis(const tumble_domain_def *domain) {
    return domain->orbit > 0 ? 1 : 0;
}

static inline bool domain_can_slide(const tumble_domain_def *domain) {
    return domain->periodic[0] && domain->periodic[1];
}

// Of the image above.
static inline double domain_slide_speed(const tumble_domain_def *domain) {
    if (!domain_can_slide(domain))
        return 0;
    return domain->orbit > 0 ? -1.5 * domain->orbit * (domain->max[0] - domain->min[0])
                             : domain->strain_rate * (domain->max[1] - domain->min[1]);
}
