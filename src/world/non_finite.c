// Finding, on the host, which body stopped being finite and why.
#include "core/memory.h"
#include "world/world.h"

#include <stdio.h>

enum { NAME_BYTES = 256 };

typedef struct suspects {
    vec3 *vectors, *positions;
    double *masses;
    u32 *worlds, *groups, *forms;
    u64 *ids;
} suspects;

static void release(suspects *suspects) {
    free(suspects->vectors);
    free(suspects->positions);
    free(suspects->masses);
    free(suspects->worlds);
    free(suspects->groups);
    free(suspects->forms);
    free(suspects->ids);
}

static tumble_status gather(const tumble_world *world, particle_column column, suspects *suspects) {
    TRY(particles_download(&world->particles, column, &suspects->vectors));
    TRY(particles_download(&world->particles, PARTICLE_position, &suspects->positions));
    TRY(particles_download(&world->particles, PARTICLE_mass, &suspects->masses));
    TRY(particles_download(&world->particles, PARTICLE_world, &suspects->worlds));
    TRY(particles_download(&world->particles, PARTICLE_id, &suspects->ids));
    if (world->particles.form.buffer)
        TRY(particles_download(&world->particles, PARTICLE_form, &suspects->forms));
    return particles_download(&world->particles, PARTICLE_group, &suspects->groups);
}

static const char *name_of(const tumble_world *world, const suspects *suspects, u32 body, char name[NAME_BYTES]) {
    (void)snprintf(name, NAME_BYTES, "%s %llu (group \"%.200s\")",
                   suspects->forms && suspects->forms[body] ? "grain" : "particle",
                   (unsigned long long)suspects->ids[body], world->groups.names[suspects->groups[body]]);
    return name;
}

static u32 nearest_mass(const tumble_world *world, const suspects *suspects, u32 body) {
    u32 nearest = body;
    double least = INFINITY;
    vec3 position = suspects->positions[body];
    for (u32 i = 0; i < particles_row_count(&world->particles); i++) {
        double distance = vec3_reach(vec3_sub(suspects->positions[i], position));
        if (i != body && suspects->masses[i] > 0 && suspects->worlds[i] == suspects->worlds[body] && distance < least)
            nearest = i, least = distance;
    }
    return nearest;
}

static u32 farthest_body(const tumble_world *world, const suspects *suspects, u32 body, double *most) {
    u32 farthest = body;
    *most = 0;
    for (u32 i = 0; i < world->particles.owned; i++) {
        double distance = vec3_reach(vec3_sub(suspects->positions[i], suspects->positions[body]));
        if (suspects->worlds[i] == suspects->worlds[body] && distance > *most)
            farthest = i, *most = distance;
    }
    return farthest;
}

static void blame_nearest_source(const tumble_world *world, const suspects *suspects, u32 body) {
    u32 nearest = nearest_mass(world, suspects, body);
    vec3 position = suspects->positions[body];
    double least = nearest == body ? INFINITY : vec3_reach(vec3_sub(suspects->positions[nearest], position));
    // Gravity scales its lengths to the largest, and 1 / r^3 overflows for those that are too far below it.
    bool is_mixed = world->device->precision == TUMBLE_PRECISION_MIXED;
    double most, widest_ratio = is_mixed ? 1e14 : 1e100;
    u32 farthest = farthest_body(world, suspects, body, &most);
    char name[NAME_BYTES], other[NAME_BYTES], far[NAME_BYTES];
    name_of(world, suspects, body, name);
    name_of(world, suspects, nearest, other);
    if (least == 0)
        error_set("%s and %s are at the same point, (%g, %g, %g), with no softening, or too little to count: set a "
                  "softening or move one",
                  name, other, position.x, position.y, position.z);
    else if (world->part) // whose nearest mass may be another rank's
        error_set("the pull on %s is not finite: it may be too near another mass; set a softening%s", name,
                  is_mixed ? " or use double precision" : "");
    else if (most > widest_ratio * least)
        error_set("the pull on %s is not finite: %s precision cannot span its distances from %s, %g, and from %s, %g; "
                  "%smove or remove one",
                  name, is_mixed ? "mixed" : "double", other, least, name_of(world, suspects, farthest, far), most,
                  is_mixed ? "use double precision, or " : "");
    else
        error_set("the pull on %s is not finite: the nearest mass, %s, is %g away; set a softening%s", name, other,
                  least, is_mixed ? " or use double precision" : "");
}

// Fails with `status` if the column holds a value that is not finite.
static tumble_status examine(tumble_world *world, particle_column column, tumble_status status) {
    if (!world->particles.columns[column])
        return TUMBLE_OK;
    suspects suspects = {0};
    tumble_status found = gather(world, column, &suspects);
    for (u32 i = 0; i < world->particles.owned && !found; i++) {
        if (vec3_is_finite(suspects.vectors[i]))
            continue;
        char name[NAME_BYTES];
        if (column == PARTICLE_mutual_acceleration)
            blame_nearest_source(world, &suspects, i);
        else
            error_set("the %s of %s is not finite%s", PARTICLE_COLUMN_INFO[column].name,
                      name_of(world, &suspects, i, name),
                      column == PARTICLE_acceleration       ? ": it may be at the centre of a fixed potential"
                      : suspects.forms && suspects.forms[i] ? ": the time step may be too long"
                                                            : "");
        world->culprit = i;
        found = status;
    }
    release(&suspects);
    return found;
}

tumble_status world_check_finiteness(tumble_world *world) {
    TRY(dynamics_check_finiteness(world));
    TRY(examine(world, PARTICLE_position, TUMBLE_NON_FINITE));
    return examine(world, PARTICLE_velocity, TUMBLE_NON_FINITE);
}

tumble_status world_explain_non_finite(tumble_world *world, tumble_status status) {
    TRY(dynamics_check_finiteness(world));
    // Causes before their effects.
    const particle_column order[] = {PARTICLE_position, PARTICLE_mutual_acceleration, PARTICLE_acceleration,
                                     PARTICLE_velocity};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        TRY(examine(world, order[i], status));
    return FAIL(status, "a value is not finite");
}

tumble_status world_explain_coincidence(tumble_world *world, u32 row) {
    suspects suspects = {0};
    tumble_status status = gather(world, PARTICLE_position, &suspects);
    if (!status) {
        char name[NAME_BYTES], other[NAME_BYTES];
        vec3 position = suspects.positions[row];
        status = FAIL(TUMBLE_BAD_INPUT, "%s and %s are at the same point, (%g, %g, %g)",
                      name_of(world, &suspects, nearest_mass(world, &suspects, row), other),
                      name_of(world, &suspects, row, name), position.x, position.y, position.z);
        world->culprit = row;
    }
    release(&suspects);
    return status;
}
