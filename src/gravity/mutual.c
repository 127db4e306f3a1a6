#include "gravity/mutual.h"

#include "gravity/tuning.h"

static bool chooses_multipoles(const tumble_device_info *device, tumble_precision precision,
                               const gravity_census *census, gravity_size size) {
    if (census->method != TUMBLE_METHOD_AUTO)
        return census->method == TUMBLE_METHOD_FMM;
    return census->world_count <= MULTIPOLE_MOST_WORLDS && costs_favour_multipoles(device, precision, size);
}

static gravity_size size_of(const gravity_census *census, u64 sources, u64 bodies) {
    return (gravity_size){(double)sources, (double)bodies, census->image_count + 1.0, census->tolerance};
}

bool mutual_takes_shares(const device *device, const gravity_census *census) {
    gravity_size size = size_of(census, census->whole->sources, census->whole->count);
    return chooses_multipoles(&device->info, device->precision, census, size);
}

tumble_status mutual_prepare(mutual_gravity *mutual, device *device, const gravity_census *census) {
    const gravity_roster *roster = &mutual->roster;
    mutual->is_tuned &= mutual->uses_multipoles;
    TRY(roster_prepare(&mutual->roster, device, census));
    mutual->size = census->whole ? size_of(census, census->whole->sources, census->whole->count)
                                 : size_of(census, roster->most_sources, roster->most_bodies);
    mutual->uses_multipoles = chooses_multipoles(&device->info, device->precision, census, mutual->size);
    if (!mutual->uses_multipoles) {
        TRY(listed_prepare(&mutual->listed, roster, roster->target_count, NULL));
        return direct_prepare(&mutual->direct, device, census);
    }
    TRY(samples_prepare(&mutual->samples, device, census));
    TRY(multipole_prepare(&mutual->multipole, roster, census));
    u32 most_targets = census->whole ? MAX(roster->target_count, MOST_SAMPLES) : roster->target_count;
    return listed_prepare(&mutual->listed, roster, most_targets, multipole_idle_scratch(mutual->multipole));
}

void mutual_release(mutual_gravity *mutual) {
    roster_release(&mutual->roster);
    direct_release(&mutual->direct);
    multipole_destroy(mutual->multipole);
    samples_release(&mutual->samples);
}

tumble_status mutual_tune(mutual_gravity *mutual, const gravity_bodies *bodies) {
    if (!mutual->uses_multipoles || mutual->is_tuned)
        return TUMBLE_OK;
    for (u32 world = 0; world < mutual->roster.world_count; world++) {
        gravity_trial trial = {&mutual->roster, mutual->multipole, world, .bodies = *bodies};
        TRY(trial_start(&trial, &mutual->samples, &mutual->listed, SAMPLES_TO_TUNE));
        TRY(tuning_search(&trial, mutual->size.tolerance));
    }
    mutual->is_tuned = true;
    return TUMBLE_OK;
}

tumble_status mutual_check_tuning(mutual_gravity *mutual, const gravity_bodies *bodies) {
    for (u32 world = 0; world < mutual->roster.world_count && mutual->is_tuned; world++) {
        gravity_trial trial = {&mutual->roster, mutual->multipole, world, .bodies = *bodies};
        TRY(trial_start(&trial, &mutual->samples, &mutual->listed, SAMPLES_TO_TUNE));
        TRY(tuning_check(&trial, mutual->size.tolerance, &mutual->is_tuned));
    }
    return TUMBLE_OK;
}

tumble_status mutual_measure(mutual_gravity *mutual, const gravity_bodies *bodies, u32 world, gravity_errors *errors) {
    gravity_trial trial = {&mutual->roster, mutual->multipole, world, .bodies = *bodies};
    TRY(trial_start(&trial, &mutual->samples, &mutual->listed, SAMPLES_TO_REPORT));
    return trial.measure(&trial, errors, NULL);
}

u64 mutual_bytes(const tumble_device_info *device, tumble_precision precision, const gravity_census *census) {
    gravity_size size = {census->count, census->count, 1, census->tolerance};
    u64 rows = (u64)census->count * census->world_count;
    return rows * sizeof(u32) + listed_bytes(device, census->count, rows) +
           (chooses_multipoles(device, precision, census, size)
                ? multipole_bytes(precision, census->tolerance, census->count)
                : census->world_count * direct_bytes(device, precision, census->count));
}

static bool wants_few(const mutual_gravity *mutual, const gravity_bodies *bodies) {
    const gravity_roster *roster = &mutual->roster;
    return bodies->wanted.buffer && costs_favour_listing(&roster->device->info, mutual->size,
                                                         (double)bodies->wanted_count / roster->world_count);
}

tumble_status mutual_queue(const mutual_gravity *mutual, const gravity_bodies *bodies, gravity_results results) {
    const gravity_roster *roster = &mutual->roster;
    if (!mutual->uses_multipoles && !bodies->image_count && !bodies->wanted.buffer)
        return results.are_potentials
                   ? direct_queue_potentials(&mutual->direct, bodies, results.values)
                   : direct_queue_accelerations(&mutual->direct, bodies, (vec3_buffer){results.values.buffer});
    TRY(roster_queue_frames(roster, bodies));
    if (!mutual->uses_multipoles || wants_few(mutual, bodies))
        return listed_queue(&mutual->listed, roster, bodies, results);
    for (u32 world = 0; world < roster->world_count; world++)
        TRY(multipole_queue(mutual->multipole, roster, world, bodies, results));
    return TUMBLE_OK;
}
