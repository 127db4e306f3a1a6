#include "gravity/tuning.h"

// The sample's 94th percentile stands for the 90th, which it passes by four times the scatter of its rank. It is aimed
// this far under the tolerance, for change until the next search, and the 99th is kept within a multiple of that.
static const double AIM = 0.9, TAIL = 8;

// Allowances, in tolerances.
static const double FIRST_ALLOWANCE = 1.2, MOST_ALLOWANCE = 4, LEAST_ALLOWANCE = 1e-9;

enum { MOST_TRIES = 10 };

typedef struct attempt {
    multipole_tuning tuning;
    double excess; // of the errors over their aim: it passes at 1 or less
    double work;   // pairs a body
} attempt;

static tumble_status try_tuning(const gravity_trial *trial, double tolerance, attempt *tried) {
    gravity_errors errors;
    u64 work;
    TRY(multipole_set_tuning(trial->multipole, trial->world, tried->tuning));
    TRY(trial->measure(trial, &errors, &work));
    tried->excess = fmax(errors.at_94, errors.at_99 / TAIL) / (AIM * tolerance);
    tried->work = (double)work / trial->size;
    return TUMBLE_OK;
}

// Where none passes, as when rounding sets the error, more work must buy a clear gain.
static bool is_better(attempt one, attempt other) {
    if (one.excess <= 1 || other.excess <= 1)
        return one.excess <= 1 && (other.excess > 1 || one.work < other.work);
    return one.work < other.work ? one.excess < 1.2 * other.excess : 1.2 * one.excess < other.excess;
}

// About thirty times what a star cluster takes. A search goes no further, so that time stays near N log N.
static double most_work(double tolerance) {
    return 40000 * fmax(pow(1e-3 / tolerance, 0.45), 1);
}

// Errors are about proportional to the allowance.
static tumble_status search_allowances(const gravity_trial *trial, double tolerance, u32 class_bits, attempt *best,
                                       double *first_work) {
    attempt tried = {.tuning = {FIRST_ALLOWANCE * tolerance, class_bits}};
    double passed = 0, failed = INFINITY; // the nearest allowances that did
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        TRY(try_tuning(trial, tolerance, &tried));
        *first_work = tries ? *first_work : tried.work;
        *best = is_better(tried, *best) ? tried : *best;
        double allowance = tried.tuning.allowance, limit = best->excess <= 1 ? best->work : most_work(tolerance);
        *(tried.excess <= 1 ? &passed : &failed) = allowance;
        double next = allowance * fmax(pow(0.92 / tried.excess, 1.25), 1.0 / 16);
        next = fmin(next, MOST_ALLOWANCE * tolerance);
        next = passed > 0 && isfinite(failed) && !(next > passed && next < failed) ? sqrt(passed * failed) : next;
        bool is_near = tried.excess <= 1 ? next < 1.2 * allowance : allowance < 1.2 * passed || tried.work >= limit;
        if (is_near || next < LEAST_ALLOWANCE * tolerance)
            break;
        tried.tuning.allowance = next;
    }
    return TUMBLE_OK;
}

// Cells of mixed softening are worked out with a middle one. Where that errs too much, a tree for each class is cheaper
// than a narrow angle.
tumble_status tuning_search(const gravity_trial *trial, double tolerance) {
    attempt best = {{FIRST_ALLOWANCE * tolerance, 0, 0}, INFINITY, INFINITY};
    u32 most_bits = multipole_softenings_vary(trial->multipole, trial->world) ? MOST_CLASS_BITS : 0;
    for (u32 bits = 0; bits <= most_bits && trial->size; bits = MAX(2 * bits, 1)) {
        double first_work = 0;
        TRY(search_allowances(trial, tolerance, bits, &best, &first_work));
        if (best.excess <= 1 && best.work < 2 * first_work)
            break;
    }
    return multipole_set_tuning(trial->multipole, trial->world, best.tuning);
}

// A search leaves the 90th percentile well under this, so that the sample's scatter seldom starts another.
tumble_status tuning_check(const gravity_trial *trial, double tolerance, bool *holds) {
    gravity_errors errors;
    TRY(trial->measure(trial, &errors, NULL));
    *holds = errors.at_90 <= 0.95 * tolerance;
    return TUMBLE_OK;
}
