#include "step.h"

#include "contacts.h"
#include "originals.h"

#include <omp.h>
#include <stdlib.h>

// A world warns once of each.
enum { UNKNOWN_JOINT = 1, BAD_SETTING = 2, FAILURE = 4 };

void warn_of_handover(const char *reason) {
    dMessage(0, "tumble: %s; ODE steps this world itself", reason);
}

static void warn_once(world *world, unsigned kind, const char *reason) {
    bool is_new = !(world->warned & kind);
    world->warned |= kind;
    if (is_new)
        warn_of_handover(reason);
}

static const char *unknown_joint(world *world) {
    EACH_BUNDLE (bundle, world)
        for (size_t i = 0; i < bundle->joints.count; i++)
            switch (bundle->joints.at[i]->type) {
#define NAME_JOINT(kind)   \
    case dJointType##kind: \
        return "the " #kind " joint is not supported";
                UNKNOWN_JOINTS(NAME_JOINT)
            default:
                break;
            }
    return NULL;
}

static void read_world(step *step, world *world, double duration) {
    dVector3 gravity;
    dWorldGetGravity(world->id, gravity);
    step->world = world;
    step->ground.frame = frame_of(NULL);
    step->ground.kinematic = true;
    step->ground.linear_velocity = step->ground.angular_velocity = step->ground.frame.position;
    step->threads = world->settings.device.threads ? world->settings.device.threads : omp_get_max_threads();
    step->load_scale = fmin(step->duration / duration, 1);
    step->duration = duration;
    step->rate = 1 / duration;
    step->erp = dWorldGetERP(world->id);
    step->cfm = dWorldGetCFM(world->id);
    step->surface_layer = dWorldGetContactSurfaceLayer(world->id);
    step->max_correction = dWorldGetContactMaxCorrectingVel(world->id);
    step->gravity = vector_from(gravity);
}

// Reads the bodies and joints, and settles which of them take part. Gives the reason for a failure, or NULL.
static const char *begin_step(world *world, double duration) {
    if (world->lost)
        return world->lost;
    if (!world->step && !(world->step = calloc(1, sizeof *world->step)))
        return OUT_OF_MEMORY;
    step *step = world->step;
    read_world(step, world, duration);
    unsigned found = share_work(step, world->bodies.count, read_bodies);
    const char *failure = read_attachments(step);
    if (failure)
        return failure;
    if (found & SOME_AUTO_DISABLE)
        disable_idle_bodies(step);
    if (found)
        wake_islands(step);
    return NULL;
}

static bool list_constraints(step *step) {
    size_t count = 0;
    if (!RESERVE(step->constraints, step->joint_count))
        return false;
    for (size_t i = 0; i < step->joint_count; i++) {
        const attachment *attachment = &step->attachments.at[i];
        if (attachment->active)
            step->constraints.at[count++].attachment = attachment;
        else
            forget_loads(attachment->joint);
    }
    step->constraints.count = step->active_joint_count = count;
    return sort_contacts(step);
}

// Changes nothing in ODE, so that ODE can still take the step after a failure.
static const char *solve_constraints(step *step) {
    world *world = step->world;
    if (!list_constraints(step))
        return OUT_OF_MEMORY;
    share_work(step, step->active_joint_count, build_joints);
    if (step->constraints.count > step->active_joint_count)
        share_work(step, step->touches.all.count, build_contact_rows);
    number_rows(step);

    step->counts.bodies = world->bodies.count;
    if (choose_solver(&step->solvers, &world->settings, step->counts, &step->solver))
        return tumble_last_error();
    if (!step->counts.rows && !step->counts.contacts) {
        step->solver = NULL;
        return NULL;
    }
    step->mass_unit = choose_mass_unit(world);
    share_work(step, world->bodies.count, pack_bodies);
    share_work(step, step->touches.pairs.count, pack_contacts);
    share_work(step, step->constraints.count, pack_constraints);

    tumble_lcp_options options = world->settings.options;
    options.iterations = dWorldGetQuickStepNumIterations(world->id);
    options.relaxation = dWorldGetQuickStepW(world->id);
    return run_solver(step->solver, step->counts, &options) ? tumble_last_error() : NULL;
}

// On one thread, since joints may share a dJointFeedback.
static void report_forces(step *step) {
    for (size_t i = 0; i < step->constraints.count; i++)
        if (step->constraints.at[i].attachment->feedback)
            report_constraint(step, &step->constraints.at[i]);
    if (step->has_feedback)
        report_contacts(step);
    share_work(step, step->touches.all.count, unpack_contacts);
    share_work(step, step->constraints.count, unpack_constraints);
}

// ODE's idle counts miss the steps taken here, so these ones decide for both.
static void hand_over(world *world, bool counted_idleness) {
    if (counted_idleness)
        suspend_own_disabling(world);
    EACH_BUNDLE (bundle, world)
        for (size_t i = 0; i < bundle->joints.count; i++)
            if (bundle->joints.at[i]->type == dJointTypeAMotor)
                bundle->joints.at[i]->rest.euler.measured = false;
}

void yield_step(world *world, double duration) {
    bool auto_disables = false;
    for (size_t i = 0; i < world->bodies.count && !auto_disables; i++)
        auto_disables = dBodyGetAutoDisableFlag(world->bodies.at[i].id);
    hand_over(world, auto_disables && !begin_step(world, duration));
}

bool take_step(world *world, double duration) {
    const char *refusal = *world->settings.fault ? world->settings.fault : unknown_joint(world);
    if (refusal) {
        warn_once(world, *world->settings.fault ? BAD_SETTING : UNKNOWN_JOINT, refusal);
        yield_step(world, duration);
        return false;
    }
    const char *failure = begin_step(world, duration);
    bool begun = !failure;
    if (failure || (failure = solve_constraints(world->step))) {
        warn_once(world, FAILURE, failure);
        if (begun)
            forget_touches(&world->step->touches);
        hand_over(world, begun);
        return false;
    }
    if (world->step->solver)
        report_forces(world->step);
    advance_bodies(world->step);
    return true;
}

static void free_touches(touches *touches) {
    free(touches->all.at);
    free(touches->pairs.at);
    free(touches->pair_places.entries);
}

void destroy_step(step *step) {
    if (!step)
        return;
    destroy_solvers(&step->solvers);
    free_touches(&step->touches);
    free_touches(&step->past_touches);
    free(step->constraints.at);
    free(step->attachments.at);
    free(step);
}
