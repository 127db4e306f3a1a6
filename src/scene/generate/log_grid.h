// Tables whose nodes are evenly spaced in the logarithm of a length.
#pragma once

#include "core/portable.h"

typedef struct log_grid {
    double first;
    double spacing; // of the logarithm; negative when the grid runs inwards
    int count;
} log_grid;

static inline log_grid log_grid_between(double first, double last, int count) {
    return (log_grid){first, log(last / first) / (count - 1), count};
}

static inline double log_grid_at(const log_grid *grid, double place) {
    return grid->first * exp(place * grid->spacing);
}

// The fractional node number of `length`, clamped to the grid.
static inline double log_grid_place(const log_grid *grid, double length) {
    return fmin(fmax(log(length / grid->first) / grid->spacing, 0), grid->count - 1);
}

// Never leaves the range of the two nearest values.
static inline double log_grid_linear(const log_grid *grid, const double *values, double place) {
    int node = MIN((int)place, grid->count - 2);
    return values[node] + (place - node) * (values[node + 1] - values[node]);
}

// Lagrange's polynomial through the four nearest values.
static inline double log_grid_cubic(const log_grid *grid, const double *values, double place) {
    int node = MAX(MIN((int)place, grid->count - 3), 1);
    double t = place - node;
    return t * (t - 1) * ((t + 1) * values[node + 2] - (t - 2) * values[node - 1]) / 6 +
           (t + 1) * (t - 2) * ((t - 1) * values[node] - t * values[node + 1]) / 2;
}

// The derivative of the values' logarithm by the length's, at a node.
static inline double log_grid_slope(const log_grid *grid, const double *values, int node) {
    int before = MAX(node - 1, 0), after = MIN(node + 1, grid->count - 1);
    return log(values[after] / values[before]) / ((after - before) * grid->spacing);
}
