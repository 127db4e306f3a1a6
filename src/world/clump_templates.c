#include "core/memory.h"
#include "geometry/clump.h"
#include "world/world.h"

enum { MOST_TEMPLATES = 1 << 16 };

static void set_inertia(clump_template *shape, const clump_properties *measured, double radius) {
    for (int row = 0; row < 3; row++)
        shape->inertia[row] = vec3_scale(vec3_load(measured->inertia[row]), 1 / (radius * radius));
    double determinant = vec3_dot(shape->inertia[0], vec3_cross(shape->inertia[1], shape->inertia[2]));
    for (int row = 0; row < 3; row++) // it is symmetric
        shape->inverse_inertia[row] =
            vec3_scale(vec3_cross(shape->inertia[(row + 1) % 3], shape->inertia[(row + 2) % 3]), 1 / determinant);
}

// A push off its centre turns it too, so it gives way as a lighter thing would.
static double lightness_at(const clump_template *shape, vec3 lever) {
    const vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double most = 1;
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        vec3 torque = vec3_cross(lever, axes[i]);
        most = fmax(most, 1 + vec3_dot(torque, times_tensor(shape->inverse_inertia, quaternion_identity(), torque)));
    }
    return most;
}

tumble_status tumble_add_clump(tumble_world *world, const double *spheres, size_t sphere_count, int32_t *clump) {
    REQUIRE(world && clump, "the world or the place for the clump's number is NULL");
    REQUIRE(sphere_count <= TUMBLE_MAX_CLUMP_SPHERES, "a clump has at most %d spheres, not %zu",
            TUMBLE_MAX_CLUMP_SPHERES, sphere_count);
    granular *own = &world->granular;
    REQUIRE(own->template_count < MOST_TEMPLATES, "a world holds at most %d clump templates", MOST_TEMPLATES);
    clump_properties measured;
    TRY(clump_measure(spheres, sphere_count, &measured));
    TRY(GROW(own->sources, own->source_capacity, own->template_count + 1, "clump templates"));
    TRY(GROW(own->templates, own->template_capacity, own->template_count + 1, "clump templates"));
    TRY(GROW(own->members, own->member_capacity, own->member_count + sphere_count, "clump templates"));

    // A quarter of its spheres may be pressed at once.
    clump_source source = {
        .radius = cbrt(measured.volume * 3 / (4 * PI)), .least = INFINITY, .lightness = (double)sphere_count / 4};
    clump_template shape = {.first_member = (u32)own->member_count, .member_count = (u32)sphere_count};
    TRY(GROW(own->given_spheres, own->given_capacity, 4 * (own->member_count + sphere_count), "clump templates"));
    memcpy(own->given_spheres + 4 * own->member_count, spheres, sizeof(double[4]) * sphere_count);
    set_inertia(&shape, &measured, source.radius);
    for (size_t i = 0; i < sphere_count; i++) {
        clump_member member = {vec3_scale(vec3_sub(vec3_load(spheres + 4 * i), measured.centre), 1 / source.radius),
                               spheres[4 * i + 3] / source.radius};
        source.least = fmin(source.least, member.radius);
        source.largest = fmax(source.largest, member.radius);
        source.reach = fmax(source.reach, vec3_length(member.centre) + member.radius);
        source.lightness = fmax(source.lightness, lightness_at(&shape, member.centre));
        own->members[own->member_count++] = member;
    }
    *clump = (int32_t)own->template_count++;
    own->sources[*clump] = source;
    own->templates[*clump] = shape;
    return TUMBLE_OK;
}
