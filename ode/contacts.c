#include "contacts.h"

#include "rows.h"

// What a contact asks of its normal and its two tangents.
typedef struct terms {
    vector directions[3], arms[2];
    double speeds[3], cfms[3];
    double erp;
} terms;

static vector point_velocity(const body *body, vector arm) {
    return plus(vector_from(body->linear_velocity), cross(vector_from(body->angular_velocity), arm));
}

static inline double parting_speed(step *step, const attachment *attachment, const terms *terms) {
    const surface *surface = attachment->surface;
    double depth = attachment->contact->depth - step->surface_layer, motion = surface->speeds[0];
    double speed = step->rate * terms->erp * (depth < 0 ? 0 : depth) + motion;
    if (speed > step->max_correction)
        speed = step->max_correction;
    if (!(surface->mode & dContactBounce) || surface->bounce_speed < 0)
        return speed;
    vector relative = minus(point_velocity(body_at(step, attachment->bodies[0]), terms->arms[0]),
                            point_velocity(body_at(step, attachment->bodies[1]), terms->arms[1]));
    double approach = motion - dot(relative, terms->directions[0]), rebound = surface->bounce * approach + motion;
    return approach > surface->bounce_speed && rebound > speed ? rebound : speed;
}

static inline void find_arms(step *step, const attachment *attachment, vector *arms) {
    vector point = attachment->contact->point;
    arms[0] = minus(point, body_at(step, attachment->bodies[0])->position);
    arms[1] = attachment->bodies[1] == TUMBLE_LCP_NONE ? (vector){0}
                                                       : minus(point, body_at(step, attachment->bodies[1])->position);
}

static inline __attribute__((always_inline)) void find_terms(step *step, const attachment *attachment, terms *terms) {
    static const int OWN_CFM[] = {dContactSoftCFM, dContactSlip1, dContactSlip2};
    const surface *surface = attachment->surface;
    vector normal = scaled(attachment->contact->normal, attachment->reversed ? -1 : 1);
    terms->directions[0] = normal;
    terms->directions[1] = surface->mode & dContactFDir1 ? surface->tangent : across(normal);
    terms->directions[2] = cross(normal, terms->directions[1]);
    for (size_t k = 0; k < 3; k++) {
        terms->speeds[k] = surface->speeds[k];
        terms->cfms[k] = surface->mode & OWN_CFM[k] ? surface->cfms[k] : step->cfm;
    }
    terms->erp = surface->mode & dContactSoftERP ? surface->erp : step->erp;
    find_arms(step, attachment, terms->arms);
    terms->speeds[0] = parting_speed(step, attachment, terms);
}

// Of the first tangent, the second and the normal. In ODE an infinite coefficient holds even under no load.
static bool scales_with_load(int64_t mode, size_t direction, double friction) {
    static const int FLAGS[] = {dContactApprox1_1, dContactApprox1_2, dContactApprox1_N};
    return mode & FLAGS[direction] && friction <= FLT_MAX;
}

static row *limit_by_friction(row *row, int64_t mode, size_t direction, double friction) {
    row->lo = -friction;
    row->hi = friction;
    row->is_friction = scales_with_load(mode, direction, friction);
    return row;
}

static void add_contact_rows(step *step, constraint *constraint) {
    const surface *surface = constraint->attachment->surface;
    terms terms;
    find_terms(step, constraint->attachment, &terms);
    builder builder = start_rows(step, constraint);
    constraint->erp = terms.erp;
    for (size_t k = 0; k < 3; k++) {
        if (k > 0 && surface->frictions[k - 1] == 0)
            continue;
        row *row = add_point_row(&builder, terms.directions[k], terms.arms);
        row->speed = terms.speeds[k];
        row->cfm = terms.cfms[k];
        row->lo = 0;
        if (k > 0)
            limit_by_friction(row, surface->mode, k - 1, surface->frictions[k - 1]);
    }
    for (size_t k = 0; k < 3; k++)
        if (surface->rolling_frictions[k] > 0)
            limit_by_friction(add_turning_row(&builder, terms.directions[(k + 1) % 3]), surface->mode, k,
                              surface->rolling_frictions[k]);
    for (size_t k = 0; k < constraint->row_count; k++)
        constraint->rows[k].memory = k ? NOT_KEPT : ALONE;
}

unsigned build_contact_rows(step *step, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) {
        touch *touch = &step->touches.all.at[i];
        const attachment *attachment = &step->attachments.at[touch->attachment];
        if (attachment->fits_block)
            continue;
        constraint *constraint = &step->constraints.at[touch->slot];
        constraint->attachment = attachment;
        constraint->load = NULL;
        constraint->lone_loads = &touch->load;
        add_contact_rows(step, constraint);
    }
    return 0;
}

static inline void pack_block(step *step, const solver *solver, const touch *touch, const attachment *attachment) {
    terms terms;
    find_terms(step, attachment, &terms);
    const body *first = body_at(step, attachment->bodies[0]), *second = body_at(step, attachment->bodies[1]);
    vector free_velocity = minus(plus(first->linear, cross(first->angular, terms.arms[0])),
                                 plus(second->linear, cross(second->angular, terms.arms[1])));
    double per_mass = 1 / step->mass_unit, carried = carried_share(step, first, second, terms.erp) * per_mass;
    size_t slot = touch->slot;
    put_vector(solver, NORMAL, slot, terms.directions[0]);
    put_vector(solver, TANGENT, slot, terms.directions[1]);
    for (size_t k = 0; k < 3; k++) {
        put(solver, CONTACT_RHS, 3 * slot + k,
            (terms.speeds[k] - dot(free_velocity, terms.directions[k])) * step->rate);
        put(solver, CONTACT_CFM, 3 * slot + k, terms.cfms[k] * step->rate * step->mass_unit);
        put(solver, CONTACT_MULTIPLIERS, 3 * slot + k, k ? 0 : carried * touch->load);
    }
    for (size_t k = 0; k < 2; k++) {
        double friction = attachment->surface->frictions[k];
        bool scales = scales_with_load(attachment->surface->mode, k, friction);
        put_index(solver, CONTACT_BODIES, 2 * slot + k, attachment->bodies[k]);
        put_vector(solver, ARMS, 2 * slot + k, terms.arms[k]);
        put(solver, FRICTION, 2 * slot + k, scales ? friction : 0);
        put(solver, GRIP, 2 * slot + k, scales ? 0 : friction * per_mass);
    }
}

unsigned pack_contacts(step *step, size_t begin, size_t end) {
    const solver solver = *step->solver; // a copy, which no store to an array can change
    for (size_t i = begin; i < end; i++) {
        const pair *pair = &step->touches.pairs.at[i];
        inherit_loads(step, pair);
        for (size_t k = pair->first; k < pair->first + pair->count; k++) {
            const touch *touch = &step->touches.all.at[k];
            const attachment *attachment = &step->attachments.at[touch->attachment];
            if (attachment->fits_block)
                pack_block(step, &solver, touch, attachment);
        }
    }
    return 0;
}

unsigned unpack_contacts(step *step, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) {
        touch *touch = &step->touches.all.at[i];
        if (touch->fits_block)
            touch->load = get(step->solver, CONTACT_MULTIPLIERS, 3 * (size_t)touch->slot) * step->mass_unit;
    }
    return 0;
}

void report_contacts(step *step) {
    for (size_t i = 0; i < step->touches.all.count; i++) {
        const touch *touch = &step->touches.all.at[i];
        const attachment *attachment = &step->attachments.at[touch->attachment];
        if (!touch->fits_block || !attachment->feedback)
            continue;
        terms terms;
        find_terms(step, attachment, &terms);
        matrix directions = {{terms.directions[0], terms.directions[1], terms.directions[2]}};
        vector multipliers = scaled(get_vector(step->solver, CONTACT_MULTIPLIERS, touch->slot), step->mass_unit);
        vector force = transpose_times(&directions, multipliers);
        write_feedback(attachment, force, (vector[]){cross(terms.arms[0], force), cross(force, terms.arms[1])});
    }
}
