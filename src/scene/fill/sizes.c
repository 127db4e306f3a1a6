#include "scene/fill/sizes.h"

#include "core/random.h"

// Keeps a grain's size unrelated to whatever else is drawn for its id.
static const u64 size_salt = 0x73697a6573;

double sphere_volume(double radius) {
    return 4 * PI / 3 * radius * radius * radius;
}

// The mean of exp(x t) for t from 0 to 1.
static double mean_exponential(double x) {
    return x == 0 ? 1 : expm1(x) / x;
}

static double band_mean_volume(size_band band) {
    double span = log(band.high / band.low);
    return sphere_volume(band.low) * mean_exponential((band.slope + 4) * span) /
           mean_exponential((band.slope + 1) * span);
}

static tumble_status check_range(double low, double high) {
    REQUIRE(low > 1e-50 && high < 1e50, "a fill's radii must be positive and finite, not from %g to %g", low, high);
    REQUIRE(low <= high, "a fill's min radius, %g, is above its max, %g", low, high);
    REQUIRE(high <= 1e6 * low, "a fill's radii, from %g to %g, span more than a factor of a million", low, high);
    return TUMBLE_OK;
}

// Mass spread evenly over the logarithm of size is a slope of -4 by number.
static tumble_status read_sieve(const double *pairs, size_t count, sizes *made) {
    REQUIRE(pairs && count >= 2 && count <= MOST_SIEVES, "a sieve curve needs from 2 to %d points, not %zu",
            MOST_SIEVES, pairs ? count : 0);
    double all = pairs[2 * count - 1], number = 0;
    REQUIRE(pairs[0] <= pairs[2 * count - 2],
            "a sieve curve's diameters and mass passing must rise: list the finest first");
    REQUIRE(pairs[1] == 0 && (all == 1 || all == 100),
            "a sieve curve's mass passing must run from 0 to 1, or to 100, not from %g to %g: add the diameters that "
            "nothing and everything passes",
            pairs[1], all);
    for (const double *pair = pairs; pair < pairs + 2 * (count - 1); pair += 2) {
        REQUIRE(pair[2] > pair[0] && pair[3] >= pair[1],
                "a sieve curve's diameters and mass passing must rise, but [%g, %g] follows [%g, %g]", pair[2], pair[3],
                pair[0], pair[1]);
        TRY(check_range(pairs[0] / 2, pair[2] / 2));
        size_band band = {pair[0] / 2, pair[2] / 2, -4, 0};
        band.share = (pair[3] - pair[1]) / band_mean_volume(band);
        number += band.share;
        if (band.share > 0)
            made->bands[made->band_count++] = band;
    }
    for (size_t i = 0; i < made->band_count; i++)
        made->bands[i].share /= number;
    return TUMBLE_OK;
}

tumble_status sizes_from_def(const tumble_fill_def *def, double own_radius, sizes *made) {
    *made = (sizes){.seed = def->seed ^ size_salt, .first_id = def->first_id};
    bool has_range = def->min_radius != 0 || def->max_radius != 0 || def->slope != 0;
    if (def->sieve || def->sieve_count) {
        REQUIRE(!has_range, "a fill takes a sieve curve or a range of radii, not both");
        TRY(read_sieve(def->sieve, def->sieve_count, made));
    } else {
        size_band band = {has_range ? def->min_radius : own_radius, has_range ? def->max_radius : own_radius,
                          def->slope, 1};
        TRY(check_range(band.low, band.high));
        REQUIRE(fabs(band.slope) <= 20, "the slope of a fill's radii must be from -20 to 20, not %g", band.slope);
        made->bands[made->band_count++] = band;
    }
    for (size_t i = 0; i < made->band_count; i++) {
        made->mean_volume += made->bands[i].share * band_mean_volume(made->bands[i]);
        made->largest = made->bands[i].high;
    }
    return TUMBLE_OK;
}

double sizes_radius(const sizes *spread, uint64_t place) {
    random_stream stream = random_start(spread->seed, spread->first_id + place);
    const size_band *band = spread->bands, *last = band + spread->band_count - 1;
    for (double left = random_uniform(&stream); band < last && left > band->share; band++)
        left -= band->share;
    double span = log(band->high / band->low), power = band->slope + 1, rank = random_uniform(&stream);
    double rise = power == 0 ? rank * span : log1p(rank * expm1(power * span)) / power;
    return fmin(band->low * exp(rise), band->high);
}

uint64_t sizes_count_for(const sizes *spread, double volume, uint64_t most) {
    uint64_t count = 0;
    for (; count < most; count++) {
        double next = sphere_volume(sizes_radius(spread, count));
        if (next / 2 > volume)
            break;
        volume -= next;
    }
    return count;
}
