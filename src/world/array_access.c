// Reading and setting a quantity of every world at once.
#include "core/memory.h"
#include "world/arrays.kernels.h"
#include "world/world.h"

#include <float.h>

_Static_assert((int)QUANTITY_CONTACT_TORQUES == TUMBLE_CONTACT_TORQUES &&
                   (int)QUANTITY_JOINT_EFFORTS == TUMBLE_JOINT_EFFORTS && (int)NUMBERS_BOOL8 == TUMBLE_BOOL8,
               "kernels have copies of these");

static const char *const WHAT = "an array";

// One call's.
typedef struct transfer {
    tumble_world *world;
    tumble_quantity quantity;
    const quantity_info *info;
    const array_rows *rows;
    u32 items; // the rows of all worlds
    array_request request;
    open_array values;
} transfer;

static tumble_status begin(transfer *job, const tumble_array *values, bool is_read) {
    tumble_world *world = job->world;
    TRY(array_find_quantity(world, job->quantity, &job->info));
    REQUIRE(job->info->can_be_set || !is_read, "%s can only be read", job->info->name);
    job->rows = &world->batch.rows[job->info->kind];
    job->items = world->world_count * job->rows->each;
    job->request =
        (array_request){job->info->name, 0, {world->world_count, job->rows->each, job->info->width}, is_read, false};
    return array_open(world, values, job->request, &job->values);
}

static double_buffer column_of(const transfer *job) {
    const particles *table = &job->world->particles;
    return (double_buffer){job->quantity == TUMBLE_POSITIONS    ? table->position.buffer
                           : job->quantity == TUMBLE_VELOCITIES ? table->velocity.buffer
                           : job->quantity == TUMBLE_SPINS      ? table->spin.buffer
                                                                : table->mass.buffer};
}

static tumble_status get_members(const transfer *job) {
    if (job->world->granular.has_grains && job->quantity != TUMBLE_MASSES)
        TRY(world_refresh(job->world, DERIVED_GRAIN_STATE));
    return launch_array_get_column(job->world->device, job->items, column_of(job), job->rows->order, job->rows->each,
                                   job->info->width, NUMBERS_OF(job->values));
}

// Among grains, velocities are half a step behind and loads are those of the step before, until the grains are
// observed.
static tumble_status get_bodies(const transfer *job) {
    tumble_world *world = job->world;
    const rigid_solver *solver = &world->dynamics.solver;
    bool is_motion = job->quantity == TUMBLE_BODY_VELOCITIES || job->quantity == TUMBLE_BODY_SPINS;
    bool is_shown = coupling_is_on(world) && is_motion;
    bool adds_grains = coupling_is_on(world) && job->quantity >= TUMBLE_CONTACT_FORCES;
    TRY(world_refresh(world, is_shown ? DERIVED_SHOWN_BODIES : adds_grains ? DERIVED_GRAIN_STATE : 0));
    return launch_array_get_bodies(world->device, job->items, job->quantity, job->rows->order, solver->bodies,
                                   is_shown ? world->coupling.device_shown : solver->states, world->batch.origins,
                                   solver->loads, adds_grains ? world->bodies.loads : (double_buffer){0},
                                   NUMBERS_OF(job->values));
}

static tumble_status get_coordinates(const transfer *job) {
    rigid_solver *solver = &job->world->dynamics.solver;
    if (job->quantity == TUMBLE_JOINT_POSITIONS || job->quantity == TUMBLE_JOINT_SPEEDS) {
        TRY(world_refresh(job->world, DERIVED_WALL_PLACES));
        TRY(rigid_queue_readings(solver));
    }
    return launch_array_get_coordinates(job->world->device, job->items, job->quantity, job->rows->order,
                                        solver->readings, solver->joint_states, solver->joint_terms,
                                        NUMBERS_OF(job->values));
}

static double *setting_of(const transfer *job, size_t world_index) {
    world_settings *own = &job->world->settings[world_index];
    return job->quantity == TUMBLE_UNIFORM_GRAVITY ? own->uniform : own->friction_scales;
}

// The host has these, so they pass through it.
static tumble_status get_settings(const transfer *job, double *values, u32 *words) {
    tumble_world *world = job->world;
    u32 width = job->info->width;
    if (job->quantity == TUMBLE_BLOW_UPS && world->batch.blow_ups.buffer)
        TRY(buffer_read(world->batch.blow_ups.buffer, 0, job->items, words));
    for (size_t i = 0; i < (size_t)job->items * width; i++)
        values[i] = job->quantity == TUMBLE_BLOW_UPS ? words[i] : setting_of(job, i / width)[i % width];
    TRY(UPLOAD(world->device, world->rows, values, (size_t)job->items * width, WHAT));
    return launch_array_get_column(world->device, job->items, world->rows, job->rows->order, 1, width,
                                   NUMBERS_OF(job->values));
}

static tumble_status with_host_room(tumble_status (*work)(const transfer *, double *, u32 *), const transfer *job) {
    double *values = NULL;
    u32 *words = NULL;
    tumble_status status;
    if (!(status = ALLOCATE(values, (size_t)job->items * job->info->width, WHAT)) &&
        !(status = ALLOCATE(words, job->items, WHAT)))
        status = work(job, values, words);
    free(values), free(words);
    return status;
}

tumble_status tumble_get_array(tumble_world *world, tumble_quantity quantity, const tumble_array *values) {
    transfer job = {world, .quantity = quantity};
    TRY(begin(&job, values, false));
    if (!job.items)
        return TUMBLE_OK;
    row_kind kind = job.info->kind;
    TRY(kind == ROWS_MEMBERS       ? get_members(&job)
        : kind == ROWS_BODIES      ? get_bodies(&job)
        : kind == ROWS_COORDINATES ? get_coordinates(&job)
                                   : with_host_room(get_settings, &job));
    return foreign_deliver(job.values.memory);
}

static array_rule rule_of(const transfer *job) {
    bool is_mixed = job->world->device->precision == TUMBLE_PRECISION_MIXED;
    array_rule rule = {ROW_ANY, is_mixed ? FLT_MAX : DBL_MAX, job->info->kind == ROWS_MEMBERS, true};
    switch (job->quantity) {
    case TUMBLE_POSITIONS:
    case TUMBLE_BODY_POSITIONS:
    case TUMBLE_BODY_FORCES:
    case TUMBLE_BODY_TORQUES:
    case TUMBLE_UNIFORM_GRAVITY:
        rule.most = DBL_MAX;
        break;
    case TUMBLE_SPINS:
        rule.kind = ROW_SPIN;
        break;
    case TUMBLE_BODY_ORIENTATIONS:
        rule.kind = ROW_NOT_ZERO, rule.most = 1e150;
        break;
    case TUMBLE_MASSES:
    case TUMBLE_BODY_MASSES:
        rule.kind = ROW_MASS, rule.most = is_mixed ? 1e30 : 1e300;
        break;
    default:
        break;
    }
    return rule;
}

static tumble_status set_members(const transfer *job) {
    tumble_world *world = job->world;
    const particles *table = &world->particles;
    bool has_grains = world->granular.has_grains, moves = job->quantity == TUMBLE_POSITIONS;
    if (!column_of(job).buffer)
        return TUMBLE_OK;
    if (has_grains) // the solver takes the rows back whole
        TRY(world_refresh(world, DERIVED_GRAIN_STATE));
    TRY(launch_array_set_column(world->device, job->items, column_of(job), job->rows->order, job->rows->each,
                                world->batch.chosen, job->info->width, NUMBERS_OF(job->values),
                                moves ? table->next_step : (double_buffer){0}));
    world->stale |= job->quantity == TUMBLE_MASSES ? AFTER_MEMBERS
                    : moves                        ? AFTER_POSITIONS | DERIVED_HELD_PULLS
                                                   : AFTER_VELOCITIES;
    world->mutual.is_tuned &= !moves && job->quantity != TUMBLE_MASSES;
    if (moves)
        TRY(box_admit(world, 0));
    if (has_grains && job->quantity == TUMBLE_MASSES)
        TRY(granular_note_masses(world));
    TRY(batch_reload_grains(world, false));
    return moves ? granular_count_departures(world) : TUMBLE_OK;
}

static tumble_status set_bodies(const transfer *job) {
    tumble_world *world = job->world;
    dynamics *own = &world->dynamics;
    bool moves = job->quantity <= TUMBLE_BODY_ORIENTATIONS, is_coupled = coupling_is_on(world);
    bool weighs = job->quantity == TUMBLE_BODY_MASSES;
    if (moves || weighs)
        TRY(coupling_end_interval(world));
    TRY(world_refresh(world, is_coupled ? DERIVED_COUPLING : 0));
    TRY(launch_array_set_bodies(world->device, job->items, job->quantity, job->rows->order, job->rows->each,
                                world->batch.chosen, world->batch.origins, NUMBERS_OF(job->values), own->solver.bodies,
                                own->solver.states,
                                is_coupled ? world->coupling.forecasts : (body_forecast_buffer){0}));
    own->has_new_bodies = true, own->has_new_constants |= job->quantity >= TUMBLE_BODY_MASSES;
    world->stale |= AFTER_BODY_STATES | (is_coupled ? DERIVED_COUPLING | AFTER_VELOCITIES : 0);
    world->stale |= is_coupled && (moves || weighs) ? AFTER_COLLIDERS : 0;
    if (weighs)
        attractors_note_change(world);
    for (size_t i = 0; i < world->bodies.count && world->has_mutual_gravity && moves; i++)
        attractors_note_move(world, i);
    // Grains and gravity go by the host's masses.
    return weighs && (is_coupled || world->has_mutual_gravity) ? dynamics_fetch_constants(world) : TUMBLE_OK;
}

static tumble_status set_targets(const transfer *job) {
    dynamics *own = &job->world->dynamics;
    own->has_new_targets = true, own->has_new_bodies |= own->settings.sleep;
    return launch_array_set_targets(job->world->device, job->items, job->rows->order, job->rows->each,
                                    job->world->batch.chosen, NUMBERS_OF(job->values), own->solver.joint_links,
                                    own->solver.joint_terms,
                                    own->settings.sleep ? own->solver.states : (rigid_state_buffer){0});
}

static tumble_status set_settings(const transfer *job, double *values, u32 *chosen) {
    tumble_world *world = job->world;
    size_t width = job->info->width, count = job->items * width;
    TRY(RESERVE(world->device, world->rows, count, WHAT));
    TRY(launch_array_set_column(world->device, job->items, world->rows, job->rows->order, 1, world->batch.chosen,
                                (u32)width, NUMBERS_OF(job->values), (double_buffer){0}));
    TRY(buffer_read(world->rows.buffer, 0, count, values));
    TRY(buffer_read(world->batch.chosen.buffer, 0, job->items, chosen));
    for (size_t i = 0; i < count && job->quantity == TUMBLE_FRICTION_SCALES; i++)
        REQUIRE(!chosen[i / width] || values[i] >= 0, "%s: world %zu, row 0: it is negative", job->info->name,
                i / width);
    for (size_t i = 0; i < count; i++)
        if (chosen[i / width])
            setting_of(job, i / width)[i % width] = values[i];
    world->stale |= job->quantity == TUMBLE_FRICTION_SCALES ? AFTER_MATERIALS : AFTER_FIELDS;
    return batch_wake_chosen(world);
}

tumble_status tumble_set_array(tumble_world *world, tumble_quantity quantity, const tumble_array *values,
                               const tumble_array *mask) {
    transfer job = {world, .quantity = quantity};
    TRY(begin(&job, values, true));
    TRY(array_choose_worlds(world, mask));
    if (job.items) {
        row_kind kind = job.info->kind;
        TRY(array_check(world, job.values, job.request, rule_of(&job)));
        TRY(kind == ROWS_MEMBERS       ? set_members(&job)
            : kind == ROWS_BODIES      ? set_bodies(&job)
            : kind == ROWS_COORDINATES ? set_targets(&job)
                                       : with_host_room(set_settings, &job));
    }
    return device_finish(world->device);
}
