// Softened gravity as a weighted sum of Plummer laws, whose integrals over rings and shells have closed forms.
#pragma once

#include "tumble/world.h"

typedef struct softening_law {
    int terms;
    double weights[4];
    double lengths[4];
} softening_law;

static inline softening_law softening_law_of(tumble_softening_kernel kernel, double softening) {
    if (kernel == TUMBLE_KERNEL_PLUMMER || softening == 0)
        return (softening_law){1, {1}, {softening}};
    // A least-squares fit, within 3.6% of the spline's force at any distance and exact far away.
    return (softening_law){
        4, {-3.065, 21.188, -28.585, 11.462}, {1.4 * softening, 1.8 * softening, 2.2 * softening, 2.6 * softening}};
}
