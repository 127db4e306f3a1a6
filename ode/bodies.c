// Reading bodies from ODE, and working out how they would move with no constraints.
#include "step.h"

// Of a body's size. Programs that hold bodies in a plane move them by less at every step.
static const double LEAST_JUMP = 0.01;

static bool is_isotropic(const matrix *inertia) {
    const vector *rows = inertia->rows;
    return rows[0].x == rows[1].y && rows[0].x == rows[2].z && rows[0].y == 0 && rows[0].z == 0 && rows[1].z == 0;
}

// ODE's implicit gyroscopic term (Lacoursière, 2006): I new - duration (I old) x new = I old, in the body's axes.
static vector precessed(const matrix *inertia, vector spin, double duration) {
    vector momentum = times(inertia, spin), turn = scaled(momentum, duration);
    matrix system = {{plus(inertia->rows[0], (vector){0, turn.z, -turn.y}),
                      plus(inertia->rows[1], (vector){-turn.z, 0, turn.x}),
                      plus(inertia->rows[2], (vector){turn.y, -turn.x, 0})}};
    matrix inverse = inverse_transpose(&system);
    return transpose_times(&inverse, momentum);
}

// Symmetric to the last bit.
static matrix turned_to_world(const matrix *tensor, const matrix *rotation) {
    const vector *axes = rotation->rows;
    vector x = times(rotation, times(tensor, axes[0])), y = times(rotation, times(tensor, axes[1]));
    return (matrix){{x, {x.y, y.y, y.z}, {x.z, y.z, dot(axes[2], times(tensor, axes[2]))}}};
}

// `shift` is from where the last step left the body.
static void accelerate(const step *step, body *body, vector shift) {
    dMass mass;
    dBodyGetMass(body->id, &mass);
    matrix inertia = matrix_from(mass.I);
    body->inverse_mass = 1 / mass.mass;
    double size_square = (inertia.rows[0].x + inertia.rows[1].y + inertia.rows[2].z) * body->inverse_mass;
    body->was_put_elsewhere = dot(shift, shift) > LEAST_JUMP * LEAST_JUMP * size_square;
    if (is_isotropic(&inertia)) {
        double inverse = 1 / inertia.rows[0].x;
        body->inverse_inertia = (matrix){{{inverse, 0, 0}, {0, inverse, 0}, {0, 0, inverse}}};
    } else {
        matrix rotation = matrix_from(body->frame.rotation), inverse = inverse_transpose(&inertia);
        body->inverse_inertia = turned_to_world(&inverse, &rotation);
        if (dBodyGetGyroscopicMode(body->id))
            body->angular =
                times(&rotation, precessed(&inertia, transpose_times(&rotation, body->angular), step->duration));
    }
    vector acceleration = scaled(vector_from(body->force), body->inverse_mass);
    if (dBodyGetGravityMode(body->id))
        acceleration = plus(acceleration, step->gravity);
    body->linear = plus_scaled(body->linear, acceleration, step->duration);
    body->angular =
        plus_scaled(body->angular, times(&body->inverse_inertia, vector_from(body->torque)), step->duration);
}

unsigned read_bodies(step *step, size_t begin, size_t end) {
    unsigned found = 0;
    for (size_t i = begin; i < end; i++) {
        body *body = &step->world->bodies.at[i];
        if (i + FETCH_AHEAD < end)
            fetch_record(body[FETCH_AHEAD].id, BODY_BYTES);
        body->awake = dBodyIsEnabled(body->id);
        body->kinematic = dBodyIsKinematic(body->id);
        body->auto_disables = dBodyGetAutoDisableFlag(body->id);
        vector shift = minus(vector_from(body->frame.position), body->position);
        body->position = vector_from(body->frame.position);
        body->linear = vector_from(body->linear_velocity);
        body->angular = vector_from(body->angular_velocity);
        if (body->awake && !body->kinematic) {
            accelerate(step, body, shift);
        } else {
            body->was_put_elsewhere = false;
            body->inverse_mass = 0;
            body->inverse_inertia = (matrix){0};
        }
        found |= (body->awake ? 0 : SOME_ASLEEP) | (body->auto_disables ? SOME_AUTO_DISABLE : 0);
    }
    return found;
}

double choose_mass_unit(const world *world) {
    for (size_t i = 0; i < world->bodies.count; i++)
        if (isnormal(world->bodies.at[i].inverse_mass))
            return ldexp(1, -ilogb(world->bodies.at[i].inverse_mass));
    return 1;
}

unsigned pack_bodies(step *step, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) {
        const body *body = &step->world->bodies.at[i];
        put(step->solver, INVERSE_MASS, i, body->inverse_mass * step->mass_unit);
        for (size_t k = 0; k < 3; k++)
            put_vector(step->solver, INVERSE_INERTIA, 3 * i + k,
                       scaled(body->inverse_inertia.rows[k], step->mass_unit));
    }
    return 0;
}
