// A dynamic body's mass, and the axes that the solver turns it in.
#include "world/world.h"

// Moments that are meant to be equal, or to be a flat body's, may be off by this fraction.
static const double ROUNDING_OF_MOMENTS = 1e-12, FLATNESS_ALLOWED = 1e-4;

static tumble_status is_stated(const double *values, int count, const char *name, bool *stated) {
    int missing = 0;
    for (int i = 0; i < count; i++) {
        REQUIRE(!isinf(values[i]), "its %s must be finite", name);
        missing += isnan(values[i]) != 0;
    }
    REQUIRE(missing == 0 || missing == count, "its %s is partly NaN: state all of it or none", name);
    *stated = missing == 0;
    return TUMBLE_OK;
}

// Renames the axes in turn until the middle moment is about y.
static void put_middle_moment_on_y(vec3 *moments, quaternion *axes) {
    for (int turn = 0; turn < 2 && (moments->y - moments->x) * (moments->y - moments->z) > 0; turn++) {
        *moments = vec3_of(moments->y, moments->z, moments->x);
        *axes = quaternion_product(*axes, quaternion_of(0.5, vec3_of(0.5, 0.5, 0.5)));
    }
}

static tumble_status take_inertia(const mass_properties *whole, body_record *record) {
    vec3 moments;
    quaternion axes;
    principal_axes(whole->inertia, &moments, &axes);
    double least = fmin(moments.x, fmin(moments.y, moments.z)), most = vec3_reach(moments),
           sum = moments.x + moments.y + moments.z;
    REQUIRE(least > 0 && isfinite(sum), "its principal moments of inertia must be above zero, and are %g, %g and %g",
            moments.x, moments.y, moments.z);
    REQUIRE(
        most <= (sum - most) * (1 + FLATNESS_ALLOWED),
        "its inertia is impossible: of the principal moments %g, %g and %g, one is more than the other two together",
        moments.x, moments.y, moments.z);
    if (most - least <= ROUNDING_OF_MOMENTS * most)
        moments = vec3_of(sum / 3, sum / 3, sum / 3), axes = quaternion_identity();
    put_middle_moment_on_y(&moments, &axes);
    record->mass = whole->mass, record->moments = moments;
    record->principal = (pose){whole->centre, axes};
    return TUMBLE_OK;
}

tumble_status body_take_mass(const tumble_body_def *def, const mass_properties *shapes, double density,
                             body_record *record) {
    bool has_mass, has_centre, has_inertia;
    TRY(is_stated(&def->mass, 1, "mass", &has_mass));
    TRY(is_stated(def->centre_of_mass, 3, "centre of mass", &has_centre));
    TRY(is_stated(def->inertia, 6, "inertia", &has_inertia));
    REQUIRE(def->shape_count || (has_mass && has_inertia), "it has no shape, and so needs a mass and an inertia");
    REQUIRE(has_mass || !isnan(density), "it needs a mass, or a material with a density");
    REQUIRE(!has_mass || def->mass > 0, "its mass must be above zero, not %g", def->mass);
    mass_properties whole = {0};
    if (def->shape_count)
        whole = mass_scaled(*shapes, has_mass ? def->mass / shapes->mass : density);
    whole.mass = has_mass ? def->mass : whole.mass;
    whole.centre = has_centre ? vec3_load(def->centre_of_mass) : whole.centre;
    for (int i = 0; i < 3 && has_inertia; i++) {
        whole.inertia[i][i] = def->inertia[i];
        whole.inertia[(i + 1) % 3][(i + 2) % 3] = whole.inertia[(i + 2) % 3][(i + 1) % 3] = def->inertia[3 + i];
    }
    return take_inertia(&whole, record);
}

tumble_status wall_take_mass(const tumble_body_def *def, double density, body_record *record) {
    REQUIRE(def->shape_count, "it is a wall with no shape, so it cannot attract");
    REQUIRE(isnan(def->centre_of_mass[0]) && isnan(def->inertia[0]),
            "it is a wall, which attracts as a uniform solid and takes no centre of mass or inertia");
    double volume = 0;
    for (size_t i = 0; i < def->shape_count; i++) {
        shape form;
        mass_properties own;
        TRY(shape_from_def(body_shape_of(def, i), &form));
        if (shape_mass(&form, &own)) {
            error_prefix("it cannot attract");
            return TUMBLE_BAD_INPUT;
        }
        volume += own.mass;
    }
    REQUIRE(!isnan(def->mass) || !isnan(density), "to attract it needs a mass, or a material with a density");
    record->mass = isnan(def->mass) ? density * volume : def->mass;
    REQUIRE(record->mass > 0 && isfinite(record->mass), "its mass must be above zero and finite, not %g", record->mass);
    return TUMBLE_OK;
}
