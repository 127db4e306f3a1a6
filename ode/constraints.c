// General rows on their way to the solver and back.
#include "rows.h"

unsigned build_joints(step *step, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) {
        constraint *constraint = &step->constraints.at[i];
        joint *joint = constraint->attachment->joint;
        constraint->load = &joint->load;
        constraint->lone_loads = joint->motor_loads;
        builder builder = start_rows(step, constraint);
        add_joint_rows(&builder, joint);
    }
    return 0;
}

static void apply_push(step *step, const attachment *attachment, const row *row) {
    double impulse = row->push * step->duration;
    for (int end = 0; end < 2 && attachment->bodies[end] != TUMBLE_LCP_NONE; end++) {
        body *body = body_at(step, attachment->bodies[end]);
        body->linear = plus_scaled(body->linear, row->linear, (end ? -impulse : impulse) * body->inverse_mass);
        body->angular = plus_scaled(body->angular, times(&body->inverse_inertia, row->angular[end]), impulse);
    }
}

// Also applies the rows' pushes, since both jobs need one thread.
void number_rows(step *step) {
    step->counts.rows = 0;
    for (size_t i = 0; i < step->constraints.count; i++) {
        constraint *constraint = &step->constraints.at[i];
        constraint->first_row = step->counts.rows;
        step->counts.rows += constraint->row_count;
        for (size_t k = 0; k < constraint->row_count; k++)
            if (constraint->rows[k].push != 0)
                apply_push(step, constraint->attachment, &constraint->rows[k]);
    }
}

static double share_along(vector whole, vector direction) {
    double square = dot(direction, direction);
    return square > 0 ? dot(whole, direction) / square : 0;
}

// A load is kept as vectors, since the directions of the rows that bear it may jump between steps.
static double last_multiplier(const constraint *constraint, const row *row) {
    if (row->memory == NOT_KEPT)
        return 0;
    if (row->memory >= ALONE)
        return constraint->lone_loads[row->memory - ALONE];
    return row->memory == IN_FORCE ? share_along(constraint->load->force, row->linear)
                                   : share_along(constraint->load->torque, row->angular[0]);
}

static void pack_row(step *step, const constraint *constraint, size_t number) {
    const solver *solver = step->solver;
    const row *row = &constraint->rows[number];
    const int32_t *ends = constraint->attachment->bodies;
    size_t place = constraint->first_row + number;
    double free_speed = 0;
    for (size_t end = 0; end < 2; end++) {
        const body *body = body_at(step, ends[end]);
        bool present = ends[end] != TUMBLE_LCP_NONE;
        vector linear = present ? scaled(row->linear, end ? -1 : 1) : (vector){0};
        vector angular = present ? row->angular[end] : (vector){0};
        put_index(solver, ROW_BODIES, 2 * place + end, ends[end]);
        put_vector(solver, JACOBIAN, 4 * place + 2 * end, linear);
        put_vector(solver, JACOBIAN, 4 * place + 2 * end + 1, angular);
        free_speed += dot(linear, body->linear) + dot(angular, body->angular);
    }
    double bound_unit = row->is_friction ? 1 : step->mass_unit;
    double start = carried_share(step, body_at(step, ends[0]), body_at(step, ends[1]), constraint->erp) *
                   last_multiplier(constraint, row);
    put(solver, RHS, place, (row->speed - free_speed) * step->rate);
    put(solver, CFM, place, row->cfm * step->rate * step->mass_unit);
    put(solver, LO, place, row->lo / bound_unit);
    put(solver, HI, place, row->hi / bound_unit);
    put_index(solver, FRICTION_INDEX, place, row->is_friction ? (int32_t)constraint->first_row : TUMBLE_LCP_NONE);
    put(solver, MULTIPLIERS, place, isfinite(start) ? start / step->mass_unit : 0);
}

unsigned pack_constraints(step *step, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++)
        for (size_t k = 0; k < step->constraints.at[i].row_count; k++)
            pack_row(step, &step->constraints.at[i], k);
    return 0;
}

static double multiplier_of(const step *step, const constraint *constraint, size_t number) {
    return get(step->solver, MULTIPLIERS, constraint->first_row + number) * step->mass_unit;
}

unsigned unpack_constraints(step *step, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) {
        const constraint *constraint = &step->constraints.at[i];
        load kept = {0};
        memset(constraint->lone_loads, 0, (constraint->load ? 3 : 1) * sizeof *constraint->lone_loads);
        for (size_t k = 0; k < constraint->row_count; k++) {
            const row *row = &constraint->rows[k];
            double multiplier = multiplier_of(step, constraint, k);
            if (row->memory == IN_FORCE)
                kept.force = plus_scaled(kept.force, row->linear, multiplier);
            else if (row->memory == IN_TORQUE)
                kept.torque = plus_scaled(kept.torque, row->angular[0], multiplier);
            else if (row->memory >= ALONE)
                constraint->lone_loads[row->memory - ALONE] = multiplier;
        }
        if (constraint->load)
            *constraint->load = kept;
    }
    return 0;
}

static void write_vector(dReal *values, vector value) {
    values[0] = (dReal)value.x;
    values[1] = (dReal)value.y;
    values[2] = (dReal)value.z;
}

// As in ODE, the second half is left alone when there is no second body.
void write_feedback(const attachment *attachment, vector force, const vector *torques) {
    write_vector(attachment->feedback->f1, force);
    write_vector(attachment->feedback->t1, torques[0]);
    if (attachment->bodies[1] != TUMBLE_LCP_NONE) {
        write_vector(attachment->feedback->f2, scaled(force, -1));
        write_vector(attachment->feedback->t2, torques[1]);
    }
}

void report_constraint(const step *step, const constraint *constraint) {
    vector force = {0}, torques[2] = {{0}};
    for (size_t k = 0; k < constraint->row_count; k++) {
        double multiplier = multiplier_of(step, constraint, k);
        force = plus_scaled(force, constraint->rows[k].linear, multiplier);
        for (int end = 0; end < 2; end++)
            torques[end] = plus_scaled(torques[end], constraint->rows[k].angular[end], multiplier);
    }
    if (constraint->row_count)
        write_feedback(constraint->attachment, force, torques);
}
