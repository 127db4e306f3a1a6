#include "formats/float_fit.h"

#include "core/vector.h"

static const double ROUNDING = 1e-6;       // a larger relative error means overflow or underflow
static const double BLUR = 1e-3;           // of the distance between a body and the one before it
static const double TOLERATED_BLURS = 0.1; // of all bodies: a few close pairs are ordinary

static double float_error(double value) {
    return fabs(value - (double)(float)value);
}

static void add_values(float_fit *fit, int column, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i]))
            continue;
        double error = float_error(values[i]);
        fit->largest[column] = MAX(fit->largest[column], fabs(values[i]));
        fit->largest_error[column] = MAX(fit->largest_error[column], error);
        // A component that underflows beside larger ones is noise, but every mass counts.
        if (column == COLUMN_MASS && error > ROUNDING * values[i])
            fit->mass_is_lost = true;
    }
}

// Neighbours in the file stand in for the system's own scale, which a bounding box would lose to one outlier.
static void add_position(float_fit *fit, const double *position) {
    double distance = vec3_reach(vec3_sub(vec3_load(position), vec3_load(fit->last_position)));
    double error = 0;
    for (int axis = 0; axis < 3; axis++) {
        double rounded = (double)(float)position[axis] - (double)(float)fit->last_position[axis];
        error = fmax(error, fabs(rounded - (position[axis] - fit->last_position[axis])));
    }
    if (fit->bodies++ > 0 && error > BLUR * distance)
        fit->blurred_pairs++;
    memcpy(fit->last_position, position, sizeof fit->last_position);
}

void float_fit_add(float_fit *fit, const body_rows *rows) {
    for (int column = COLUMN_POSITION; column < MAX_COLUMNS; column++)
        if (rows->columns[column])
            add_values(fit, column, rows->columns[column], rows->count * column_width(column));
    const double *positions = rows->columns[COLUMN_POSITION];
    for (size_t row = 0; positions && row < rows->count; row++)
        add_position(fit, positions + 3 * row);
}

const char *float_fit_fault(const float_fit *fit, int column) {
    if (column < COLUMN_POSITION)
        return NULL;
    if (fit->largest_error[column] > ROUNDING * fit->largest[column] || (column == COLUMN_MASS && fit->mass_is_lost))
        return "is outside float's range";
    if (column == COLUMN_POSITION && (double)fit->blurred_pairs > TOLERATED_BLURS * (double)fit->bodies)
        return "would lose its detail as a float, since the bodies are close together and far from the origin";
    return NULL;
}
