#include "support/pivoting.h"

#include <stdlib.h>

// Adds J^T and M^-1 J^T of one row, times `multiplier`, to six values for each body.
static void add_push(const constraints *rows, size_t row, double multiplier, double *forces, double *velocities) {
    for (size_t side = 0; side < 2; side++) {
        if (rows->bodies[2 * row + side] < 0)
            continue;
        size_t body = (size_t)rows->bodies[2 * row + side];
        const double *half_row = rows->jacobian + 12 * row + 6 * side, *inertia = rows->inverse_inertia + 9 * body;
        for (size_t i = 0; i < 6 && forces; i++)
            forces[6 * body + i] += multiplier * half_row[i];
        for (size_t i = 0; i < 3; i++) {
            velocities[6 * body + i] += multiplier * rows->inverse_mass[body] * half_row[i];
            for (size_t j = 0; j < 3; j++)
                velocities[6 * body + 3 + i] += multiplier * inertia[3 * i + j] * half_row[3 + j];
        }
    }
}

static double speed_of(const constraints *rows, size_t row, const double *velocities) {
    double speed = 0;
    for (size_t i = 0; i < 12; i++) {
        int32_t body = rows->bodies[2 * row + i / 6];
        speed += body < 0 ? 0 : rows->jacobian[12 * row + i] * velocities[6 * (size_t)body + i % 6];
    }
    return speed;
}

// An entry of J M^-1 J^T. `still` is six zeros for each body, and is left so.
static double coupling(const constraints *rows, size_t row, size_t column, double *still) {
    add_push(rows, column, 1, NULL, still);
    double speed = speed_of(rows, row, still);
    for (size_t side = 0; side < 2; side++)
        if (rows->bodies[2 * column + side] >= 0)
            memset(still + 6 * (size_t)rows->bodies[2 * column + side], 0, 6 * sizeof *still);
    return speed;
}

typedef struct bounds {
    double lo, hi;
} bounds;

static bounds bounds_of(const constraints *problem, const constraints *rows, size_t row, const double *multipliers) {
    if (rows->friction_index[row] < 0)
        return (bounds){rows->lo[row], rows->hi[row]};
    size_t past = row - problem->row_count;
    double scale = fabs(multipliers[rows->friction_index[row]]);
    double grip = row < problem->row_count ? 0 : problem->grip[past / 3 * 2 + past % 3 - 1];
    return (bounds){rows->lo[row] * scale - grip, rows->hi[row] * scale + grip};
}

static double *numbers(size_t count) {
    double *array = calloc(count + 1, sizeof *array);
    if (!array)
        fail_test(__FILE__, __LINE__, "out of memory");
    return array;
}

typedef struct dense {
    size_t count;
    double *matrix, *rhs, *lo, *hi;
    double *held; // -1 at lo, 1 at hi, 0 free
} dense;

// Gauss-Jordan elimination. The free rows are positive definite, so it needs no exchanges.
static void solve_free_rows(const dense *system, double *multipliers) {
    size_t count = system->count, width = count + 1;
    double *table = numbers(count * width);
    for (size_t row = 0; row < count; row++) {
        double *line = table + row * width;
        if (system->held[row] == 0)
            memcpy(line, system->matrix + row * count, count * sizeof *line), line[count] = system->rhs[row];
        else
            line[row] = 1, line[count] = system->held[row] < 0 ? system->lo[row] : system->hi[row];
    }
    for (size_t pivot = 0; pivot < count; pivot++)
        for (size_t row = 0; row < count; row++) {
            double factor = table[row * width + pivot] / table[pivot * width + pivot];
            for (size_t column = pivot; column < width && row != pivot && factor != 0; column++)
                table[row * width + column] -= factor * table[pivot * width + column];
        }
    for (size_t row = 0; row < count; row++)
        multipliers[row] = table[row * width + count] / table[row * width + row];
    free(table);
}

// Moves the first row that breaks its condition, and says whether there was one.
static bool pivot_once(dense *system, const double *multipliers) {
    const double rounding = 1e-13;
    for (size_t row = 0; row < system->count; row++) {
        double slack = -system->rhs[row], before = system->held[row];
        for (size_t column = 0; column < system->count; column++)
            slack += system->matrix[row * system->count + column] * multipliers[column];
        if (before == 0)
            system->held[row] =
                (multipliers[row] > system->hi[row] + rounding) - (multipliers[row] < system->lo[row] - rounding);
        else if (before * slack > rounding && system->lo[row] < system->hi[row])
            system->held[row] = 0;
        if (system->held[row] != before)
            return true;
    }
    return false;
}

double *solve_by_pivoting(const constraints *problem) {
    constraints rows = contacts_as_rows(problem);
    size_t count = rows.row_count;
    dense system = {count, numbers(count * count), rows.rhs, numbers(count), numbers(count), numbers(count)};
    double *still = numbers(6 * rows.body_count), *multipliers = numbers(count), *before = numbers(count);
    for (size_t i = 0; i < count * count; i++)
        system.matrix[i] = coupling(&rows, i / count, i % count, still) + (i % (count + 1) ? 0 : rows.cfm[i / count]);
    for (int round = 0; round < 2 || largest_gap(before, multipliers, count) > 1e-13; round++) {
        assert_true(round < 500);
        memcpy(before, multipliers, count * sizeof *before);
        for (size_t row = 0; row < count; row++) {
            bool is_skipped = coupling(&rows, row, row, still) == 0;
            bounds range = is_skipped ? (bounds){0, 0} : bounds_of(problem, &rows, row, before);
            system.lo[row] = range.lo, system.hi[row] = range.hi;
        }
        do
            solve_free_rows(&system, multipliers);
        while (pivot_once(&system, multipliers));
    }
    free(system.matrix), free(system.lo), free(system.hi), free(system.held), free(still), free(before);
    constraints_free(&rows);
    return multipliers;
}

audit audit_answer(const constraints *problem, const answer *found) {
    constraints rows = contacts_as_rows(problem);
    size_t sixes = 6 * rows.body_count;
    double *forces = numbers(sixes), *velocities = numbers(sixes), *still = numbers(sixes);
    for (size_t row = 0; row < rows.row_count; row++)
        add_push(&rows, row, found->multipliers[row], forces, velocities);
    audit result = {0, 0, largest_gap(forces, found->forces, sixes), largest_gap(velocities, found->velocities, sixes)};
    for (size_t row = 0; row < rows.row_count; row++) {
        double own = coupling(&rows, row, row, still), diagonal = own + rows.cfm[row], now = found->multipliers[row];
        bounds range = own > 0 ? bounds_of(problem, &rows, row, found->multipliers) : (bounds){0, 0};
        double slack = speed_of(&rows, row, velocities) + rows.cfm[row] * now - rows.rhs[row];
        double best = own > 0 ? fmin(fmax(now - slack / diagonal, range.lo), range.hi) : 0;
        result.out_of_bounds = fmax(result.out_of_bounds, fmax(range.lo - now, now - range.hi));
        result.residual = fmax(result.residual, fabs(best - now) * diagonal);
    }
    free(forces), free(velocities), free(still);
    constraints_free(&rows);
    return result;
}
