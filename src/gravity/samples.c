#include "gravity/samples.h"

#include "core/compare.h"
#include "core/memory.h"
#include "core/random.h"

static const char *const WHAT = "sampling gravity's error";

// The targets are cut into equal runs, and one is drawn from each.
static u64 drawn_ordinal(u64 targets, u32 count, sample_set set, u32 draw) {
    u64 first = targets * draw / count, end = targets * (draw + 1) / count;
    return first + random_mix(((u64)set << 32 | draw) + 1) % (end - first);
}

static u32 *rows_of(const gravity_samples *samples, u32 world, sample_set set) {
    return samples->rows + ((size_t)world * SAMPLE_SETS + set) * MOST_SAMPLES;
}

// Ordinals among a world's targets become rows.
static void draw_rows(const gravity_samples *samples, const gravity_census *census, const u32 *targets,
                      sample_set set) {
    u32 seen[MULTIPOLE_MOST_WORLDS] = {0}, drawn[MULTIPOLE_MOST_WORLDS] = {0};
    for (u32 world = 0; world < census->world_count; world++)
        for (u32 draw = 0; draw < samples->counts[world]; draw++)
            rows_of(samples, world, set)[draw] = (u32)drawn_ordinal(targets[world], samples->counts[world], set, draw);
    for (u32 row = 0; row < census->target_count; row++) {
        u32 world = census->worlds[row], *rows = rows_of(samples, world, set), ordinal = seen[world]++;
        if (drawn[world] < samples->counts[world] && rows[drawn[world]] == ordinal)
            rows[drawn[world]++] = row;
    }
}

static void draw_rows_of_share(gravity_samples *samples, const gravity_census *census, sample_set set) {
    sample_run *held = &samples->held[set];
    *held = (sample_run){0};
    for (u32 draw = 0; draw < samples->counts[0]; draw++) {
        u64 ordinal = drawn_ordinal(census->whole->count, samples->counts[0], set, draw);
        if (ordinal < census->bodies_before)
            held->first++;
        else if (ordinal - census->bodies_before < census->target_count)
            rows_of(samples, 0, set)[held->count++] = (u32)(ordinal - census->bodies_before);
    }
}

tumble_status samples_prepare(gravity_samples *samples, device *device, const gravity_census *census) {
    u32 targets[MULTIPOLE_MOST_WORLDS] = {0};
    samples_release(samples);
    TRY(ALLOCATE(samples->counts, census->world_count, WHAT));
    TRY(ALLOCATE(samples->rows, (size_t)census->world_count * SAMPLE_SETS * MOST_SAMPLES, WHAT));
    for (u32 row = 0; row < census->target_count; row++)
        targets[census->worlds[row]]++;
    for (u32 world = 0; world < census->world_count; world++)
        samples->counts[world] = (u32)MIN(census->whole ? census->whole->count : targets[world], MOST_SAMPLES);
    for (sample_set set = 0; set < SAMPLE_SETS; set++)
        if (census->whole)
            draw_rows_of_share(samples, census, set);
        else
            draw_rows(samples, census, targets, set);
    TRY(RESERVE(device, samples->wanted, MOST_SAMPLES, WHAT));
    return RESERVE(device, samples->results, MOST_SAMPLES, WHAT);
}

void samples_release(gravity_samples *samples) {
    free(samples->counts);
    free(samples->rows);
    samples->counts = samples->rows = NULL;
}

tumble_status trial_want_sample(gravity_trial *trial, const gravity_samples *samples, sample_set set, u32 count) {
    trial->bodies.wanted = samples->wanted, trial->bodies.wanted_count = count;
    trial->size = samples->counts[trial->world], trial->results = samples->results;
    return buffer_write(samples->wanted.buffer, 0, count, rows_of(samples, trial->world, set));
}

// Forces that are not finite are the step's to report.
static double relative_error(vec3 found, vec3 exact) {
    vec3 miss = vec3_sub(found, exact);
    double size = hypot(hypot(miss.x, miss.y), miss.z);
    return size > 0 && isfinite(size) ? size / hypot(hypot(exact.x, exact.y), exact.z) : 0;
}

tumble_status trial_read_errors(const gravity_trial *trial, double *errors) {
    vec3 found[MOST_SAMPLES];
    TRY(buffer_read(trial->results.buffer, 0, trial->bodies.wanted_count, found));
    for (size_t i = 0; i < trial->bodies.wanted_count; i++)
        errors[i] = relative_error(found[i], trial->exact[i]);
    return TUMBLE_OK;
}

gravity_errors errors_summarise(double errors[MOST_SAMPLES], size_t count) {
    qsort(errors, count, sizeof *errors, compare_doubles);
    return (gravity_errors){errors[count / 2], errors[count * 90 / 100], errors[count * 94 / 100],
                            errors[count * 99 / 100], errors[MAX(count, 1) - 1]};
}

static tumble_status measure(const gravity_trial *trial, gravity_errors *errors, u64 *work) {
    double each[MOST_SAMPLES] = {0};
    TRY(multipole_queue(trial->multipole, trial->roster, trial->world, &trial->bodies,
                        (gravity_results){.values = {trial->results.buffer}}));
    TRY(trial_read_errors(trial, each));
    *errors = errors_summarise(each, trial->size);
    return work ? multipole_count_work(trial->multipole, trial->roster, trial->world, &trial->bodies, work) : TUMBLE_OK;
}

tumble_status trial_start(gravity_trial *trial, const gravity_samples *samples, const listed_gravity *listed,
                          sample_set set) {
    trial->measure = measure;
    TRY(trial_want_sample(trial, samples, set, samples->counts[trial->world]));
    TRY(roster_queue_frames(trial->roster, &trial->bodies));
    TRY(listed_queue(listed, trial->roster, &trial->bodies, (gravity_results){.values = {trial->results.buffer}}));
    return buffer_read(trial->results.buffer, 0, trial->size, trial->exact);
}
