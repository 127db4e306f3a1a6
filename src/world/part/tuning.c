// Trials of the multipole method on a sample of all the ranks' members.
#include "gravity/tuning.h"

#include "core/memory.h"
#include "world/part/part.h"
#include "world/world.h"

typedef struct shared_trial {
    gravity_trial trial; // first, so that it leads to the rest
    tumble_world *world;
    u32 first_draw;
} shared_trial;

static tumble_status measure(const gravity_trial *trial, gravity_errors *errors, u64 *work) {
    const shared_trial *shared = (const shared_trial *)trial;
    part *part = shared->world->part;
    double sums[1 + MOST_SAMPLES] = {0}, *each = sums + 1;
    u64 own_work = 0;
    mixing before = part->sources.mixing; // which must not follow what is measured for outputs
    TRY(part_queue_multipoles(shared->world, &trial->bodies, (gravity_results){.values = {trial->results.buffer}}));
    part->sources.mixing = before;
    TRY(trial_read_errors(trial, each + shared->first_draw));
    TRY(work ? essential_count_work(part->sources.essential, &own_work) : TUMBLE_OK);
    *sums = (double)own_work;
    TRY(team_reduce(part->team, sums, COUNT_OF(sums), COUNT_OF(sums)));
    *errors = errors_summarise(each, trial->size);
    if (work)
        *work = (u64)*sums;
    return TUMBLE_OK;
}

static tumble_status start(tumble_world *world, const gravity_bodies *bodies, sample_set set, shared_trial *shared) {
    const mutual_gravity *mutual = &world->mutual;
    sample_run held = mutual->samples.held[set];
    gravity_trial *trial = &shared->trial;
    bool has_halted; // none has, between steps
    *shared = (shared_trial){{&mutual->roster, mutual->multipole, 0, *bodies, .measure = measure}, world, held.first};
    TRY(trial_want_sample(trial, &mutual->samples, set, held.count));
    TRY(part_agree_on_frame(world, bodies, &has_halted));
    TRY(part_queue_listed(world, &trial->bodies, (gravity_results){.values = {trial->results.buffer}}));
    return buffer_read(trial->results.buffer, 0, held.count, trial->exact);
}

tumble_status part_tune(tumble_world *world, const gravity_bodies *bodies) {
    shared_trial shared;
    TRY(start(world, bodies, SAMPLES_TO_TUNE, &shared));
    TRY(tuning_search(&shared.trial, world->tolerance));
    world->mutual.is_tuned = world->part->sources.has_tuned = true;
    return TUMBLE_OK;
}

tumble_status part_check_tuning(tumble_world *world, const gravity_bodies *bodies) {
    shared_trial shared;
    if (!world->mutual.is_tuned)
        return TUMBLE_OK;
    TRY(start(world, bodies, SAMPLES_TO_TUNE, &shared));
    return tuning_check(&shared.trial, world->tolerance, &world->mutual.is_tuned);
}

tumble_status part_measure_gravity(tumble_world *world, const gravity_bodies *bodies, gravity_errors *errors) {
    shared_trial shared;
    TRY(start(world, bodies, SAMPLES_TO_REPORT, &shared));
    return measure(&shared.trial, errors, NULL);
}
