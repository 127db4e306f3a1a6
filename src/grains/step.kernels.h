// A step of the spheres: contacts, kick and drift in one kernel, so that each is read and written once.
#pragma once

#include "grains/neighbours.h"

PORTABLE void step_sphere(const spheres *all, halt_line halt, u32 sphere, law_kind law, bool is_plain, bool is_due) {
    if (must_wait(all, halt, sphere) || !is_due)
        return;
    sphere_state own = state_of(all, sphere);
    pass_kind kind = {law, is_plain, false};
    finish_sphere(all, halt, sphere, own, sum_contacts(all, 0, kind, sphere, own), !is_plain);
}

#define STEP_KERNEL(name, model, has_rolling, has_cohesion, is_plain)                                              \
    COSTLY_KERNEL(name, 256, SPHERE_PARAMETERS, TURN_PARAMETERS) {                                                 \
        spheres all = SPHERES_IN_PASS(halt_pass(halt));                                                            \
        law_kind law = {model, has_rolling, has_cohesion, !(is_plain) && settings->history_words == IMPACT_WORDS}; \
        step_sphere(&all, halt, item, law, is_plain, has_turn(late_spans, turn, item / SPAN));                     \
    }

STEP_KERNEL(grains_step_hertz, MODEL_HERTZ, false, false, true)
STEP_KERNEL(grains_step_hertz_rolling, MODEL_HERTZ, true, false, true)
STEP_KERNEL(grains_step_hooke, MODEL_HOOKE, false, false, true)
STEP_KERNEL(grains_step_spring, MODEL_SPRING, false, false, true)
STEP_KERNEL(grains_step_any, settings->model, settings->history_words >= ROLLING_WORDS, settings->has_cohesion != 0,
            false)

// For lone spheres above the lowest level.
COSTLY_KERNEL(grains_step_larger, 1024, SPHERE_PARAMETERS) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    u32 tag = spins[all.now + item].tag;
    if (!(tag & TAG_LEVEL) || tag & (TAG_IN_CLUMP | TAG_GONE))
        return;
    sphere_state own = state_of(&all, item);
    load total = take_load(&all, item, own); // a ghost's too, to clear it
    if (!(tag & TAG_GHOST))
        advance_sphere(&all, halt, item, own, total, true);
}

// An item is a span. It takes any world with no shear, no orbit and constant restitutions.
SIMD_TWIN(grains_step_simd, 2, SPHERE_PARAMETERS, TURN_PARAMETERS, VALUE(u32, count), VALUE(u32, is_plain))
