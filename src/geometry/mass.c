#include "geometry/mass.h"

static mass_properties about_z(double mass, double centre, double across, double along) {
    return (mass_properties){mass, {0, 0, centre}, {{across, 0, 0}, {0, across, 0}, {0, 0, along}}};
}

static mass_properties box_mass(vec3 half) {
    double mass = 8 * half.x * half.y * half.z;
    double x = mass * half.x * half.x / 3, y = mass * half.y * half.y / 3, z = mass * half.z * half.z / 3;
    return (mass_properties){.mass = mass, .inertia = {{y + z, 0, 0}, {0, x + z, 0}, {0, 0, x + y}}};
}

// A sphere is a capsule with no length.
static mass_properties capsule_mass(double radius, double half) {
    double square = radius * radius, tube = 2 * PI * square * half, caps = 4 * PI * square * radius / 3;
    double across = tube * (square / 4 + half * half / 3) + caps * (0.4 * square + half * half + 0.75 * half * radius);
    return about_z(tube + caps, 0, across, square * (tube / 2 + 0.4 * caps));
}

// A stack of discs, of radius mean + flare * z / half.
static mass_properties cone_mass(vec3 size) {
    double mean = (size.x + size.y) / 2, flare = (size.y - size.x) / 2, half = size.z;
    double mean_squared = mean * mean, flare_squared = flare * flare;
    double mass = 2 * PI * half * (mean_squared + flare_squared / 3);
    double centre = 4 * PI * half * half * mean * flare / 3 / mass;
    double along = PI * half * (mean_squared * (mean_squared + 2 * flare_squared) + flare_squared * flare_squared / 5);
    double height_squared = 2 * PI * half * half * half * (mean_squared / 3 + flare_squared / 5);
    return about_z(mass, centre, along / 2 + height_squared - mass * centre * centre, along);
}

static tumble_status mesh_mass(const tumble_mesh *mesh, mass_properties *found) {
    if (mesh->info.volume <= 0)
        TRY(mesh_kept_hull(mesh, &mesh));
    *found = (mass_properties){.mass = 1, .centre = vec3_load(mesh->info.centre)};
    memcpy(found->inertia, mesh->inertia, sizeof found->inertia);
    *found = mass_scaled(*found, mesh->info.volume);
    return TUMBLE_OK;
}

tumble_status shape_mass(const shape *form, mass_properties *found) {
    solid own = form->solid;
    REQUIRE(own.kind != SOLID_PLANE && own.mesh_use != MESH_GROUND, "a %s has no end, so it has no mass",
            solid_name(own));
    REQUIRE(!own.is_inside, "a %s with `inside` is a container with no end, so it has no mass", solid_name(own));
    REQUIRE(!own.is_open, "an `open` %s is a shell with no volume, so it has no mass", solid_name(own));
    if (own.kind == SOLID_MESH)
        TRY(mesh_mass(form->mesh, found));
    else if (own.kind == SOLID_BOX)
        *found = box_mass(own.size);
    else if (own.kind == SOLID_SPHERE || own.kind == SOLID_CAPSULE)
        *found = capsule_mass(own.size.x, own.size.z);
    else
        *found = cone_mass(own.size);
    *found = mass_moved(*found, (pose){form->position, form->orientation});
    return TUMBLE_OK;
}

mass_properties mass_scaled(mass_properties own, double factor) {
    own.mass *= factor;
    for (int i = 0; i < 3; i++)
        vec3_store(own.inertia[i], vec3_scale(vec3_load(own.inertia[i]), factor));
    return own;
}

mass_properties mass_sum(mass_properties one, mass_properties other) {
    if (one.mass == 0)
        one.centre = other.centre;
    double mass = one.mass + other.mass, share = mass > 0 ? other.mass / mass : 0, apart[3];
    vec3 offset = vec3_sub(other.centre, one.centre);
    vec3_store(apart, offset);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            one.inertia[i][j] +=
                other.inertia[i][j] + one.mass * share * ((i == j) * vec3_dot(offset, offset) - apart[i] * apart[j]);
    one.centre = vec3_add_scaled(one.centre, offset, share);
    one.mass = mass;
    return one;
}

mass_properties mass_moved(mass_properties own, pose to) {
    mass_properties moved = {.mass = own.mass,
                             .centre = vec3_add(to.position, quaternion_turn(to.orientation, own.centre))};
    vec3 axes[3];
    for (int i = 0; i < 3; i++)
        axes[i] = quaternion_turn_back(to.orientation, vec3_of(i == 0, i == 1, i == 2));
    for (int i = 0; i < 3; i++) {
        vec3 row = {vec3_dot(vec3_load(own.inertia[0]), axes[i]), vec3_dot(vec3_load(own.inertia[1]), axes[i]),
                    vec3_dot(vec3_load(own.inertia[2]), axes[i])};
        for (int j = 0; j <= i; j++)
            moved.inertia[i][j] = moved.inertia[j][i] = vec3_dot(row, axes[j]);
    }
    return moved;
}
