// Disabling idle bodies, and waking those that a joint ties to one that is awake, by ODE's rules.
#include "originals.h"
#include "step.h"

#include <limits.h>

void restart_idle_count(body *body) {
    body->idleness.steps_left = dBodyGetAutoDisableSteps(body->id);
    body->idleness.time_left = dBodyGetAutoDisableTime(body->id);
}

static bool is_within(vector sum, size_t samples, double threshold) {
    return length(sum) / (double)samples <= threshold;
}

// Takes a sample, and judges by the mean of the last `window`. A body with no room for them stays awake.
static bool seems_idle(body *body, size_t window) {
    idleness *idleness = &body->idleness;
    if (idleness->samples.count > 2 * window || idleness->next_sample >= window)
        idleness->samples.count = idleness->next_sample = 0;
    size_t place = 2 * idleness->next_sample;
    if (!RESERVE(idleness->samples, place + 2))
        return false;
    idleness->samples.at[place] = vector_from(body->linear_velocity);
    idleness->samples.at[place + 1] = vector_from(body->angular_velocity);
    idleness->next_sample = (idleness->next_sample + 1) % window;
    if (place == idleness->samples.count)
        idleness->samples.count += 2;
    if (idleness->samples.count < 2 * window)
        return false;

    vector linear = {0}, angular = {0};
    for (size_t i = 0; i < window; i++) {
        linear = plus(linear, idleness->samples.at[2 * i]);
        angular = plus(angular, idleness->samples.at[2 * i + 1]);
    }
    return is_within(linear, window, dBodyGetAutoDisableLinearThreshold(body->id)) &&
           is_within(angular, window, dBodyGetAutoDisableAngularThreshold(body->id));
}

static unsigned count_idleness(step *step, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) {
        body *body = &step->world->bodies.at[i];
        // A body in free flight, as at the top of a throw, is never idle.
        bool watched = body->jointed && body->awake && body->auto_disables;
        size_t window = watched ? (unsigned)dBodyGetAutoDisableAverageSamplesCount(body->id) : 0;
        body->jointed = false;
        if (!window)
            continue;
        if (seems_idle(body, window)) {
            body->idleness.steps_left--;
            body->idleness.time_left -= (dReal)step->duration;
        } else {
            restart_idle_count(body);
        }
        if (body->idleness.steps_left <= 0 && body->idleness.time_left <= 0) {
            dBodyDisable(body->id);
            dBodySetLinearVel(body->id, 0, 0, 0);
            dBodySetAngularVel(body->id, 0, 0, 0);
            read_bodies(step, i, i + 1);
        }
    }
    return 0;
}

void disable_idle_bodies(step *step) {
    for (size_t i = 0; i < step->attachments.count; i++)
        for (int end = 0; end < 2; end++)
            body_at(step, step->attachments.at[i].bodies[end])->jointed = true;
    share_work(step, step->world->bodies.count, count_idleness);
}

static int32_t island_of(body *bodies, int32_t index) {
    while (bodies[index].island != index)
        index = bodies[index].island = bodies[bodies[index].island].island;
    return index;
}

// An island with any body awake has such a body as its root.
static void join_islands(body *bodies, const int32_t *ends) {
    int32_t first = island_of(bodies, ends[0]), second = island_of(bodies, ends[1]);
    if (bodies[first].awake)
        bodies[second].island = first;
    else
        bodies[first].island = second;
}

void wake_islands(step *step) {
    body *bodies = step->world->bodies.at;
    int32_t count = (int32_t)step->world->bodies.count;
    bool any_asleep = false;
    for (int32_t i = 0; i < count; i++) {
        bodies[i].island = i;
        any_asleep |= !bodies[i].awake;
    }
    if (!any_asleep)
        return;
    attachment *attachments = step->attachments.at;
    for (size_t i = 0; i < step->attachments.count; i++)
        if (attachments[i].active && attachments[i].bodies[1] != TUMBLE_LCP_NONE)
            join_islands(bodies, attachments[i].bodies);
    // As in ODE, a body woken this way keeps its idle count.
    for (int32_t i = 0; i < count; i++)
        if (!bodies[i].awake && bodies[island_of(bodies, i)].awake) {
            original()->dBodyEnable(bodies[i].id);
            read_bodies(step, (size_t)i, (size_t)i + 1);
        }
    for (size_t i = 0; i < step->attachments.count; i++)
        attachments[i].active &= body_at(step, attachments[i].bodies[0])->awake;
}

// Enabling a body copies its idle steps to ODE's countdown, which then cannot run out in the coming step.
void suspend_own_disabling(world *world) {
    for (size_t i = 0; i < world->bodies.count; i++) {
        const body *body = &world->bodies.at[i];
        if (!body->awake || !body->auto_disables)
            continue;
        int steps = dBodyGetAutoDisableSteps(body->id);
        dBodySetAutoDisableSteps(body->id, INT_MAX);
        original()->dBodyEnable(body->id);
        dBodySetAutoDisableSteps(body->id, steps);
    }
}
