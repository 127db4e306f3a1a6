// Shapes as polyhedra and ellipsoids. Spheres, boxes and meshes are exact; the other round shapes get flat sides.
#include "gravity/solid_parts.h"

#include "core/memory.h"

static const char *const WHAT = "the gravity of bodies";

enum { SIDES_AROUND = 32, CAP_BANDS = 8, MOST_FACES = 1 << 28 };

static tumble_status add_face(solid_library *library, pose placed, triangle own) {
    solid_face face = {.corners = {own.a, own.b, own.c}, .density = 1};
    for (int i = 0; i < 3; i++)
        face.corners[i] = vec3_add(placed.position, quaternion_turn(placed.orientation, face.corners[i]));
    for (int i = 0; i < 3; i++)
        face.sides[i] = vec3_length(vec3_sub(face.corners[(i + 1) % 3], face.corners[i]));
    vec3 normal = triangle_area_normal(own);
    if (vec3_length(normal) == 0 || face.sides[0] * face.sides[1] * face.sides[2] == 0)
        return TUMBLE_OK;
    face.normal = quaternion_turn(placed.orientation, vec3_scale(normal, 1 / vec3_length(normal)));
    REQUIRE(library->face_count < MOST_FACES, "the bodies that attract have more than %d triangles", MOST_FACES);
    TRY(GROW(library->faces, library->face_capacity, library->face_count + 1, WHAT));
    library->faces[library->face_count++] = face;
    return TUMBLE_OK;
}

static tumble_status add_triangles(solid_library *library, pose placed, const triangle *triangles, u32 count) {
    for (u32 i = 0; i < count; i++)
        TRY(add_face(library, placed, triangles[i]));
    return TUMBLE_OK;
}

// A ring of a shape that is round about z.
typedef struct ring {
    double radius, height;
} ring;

// `rings` rise from the axis and back to it, and `corners` gives each its outline.
static tumble_status add_stack(solid_library *library, pose placed, const ring *rings, size_t ring_count,
                               const vec3 *corners, size_t corner_count) {
    for (size_t band = 0; band + 1 < ring_count; band++)
        for (size_t side = 0; side < corner_count; side++) {
            vec3 quad[4];
            for (size_t i = 0; i < 4; i++) {
                ring own = rings[band + i / 2];
                quad[i] =
                    vec3_add_scaled(vec3_of(0, 0, own.height), corners[(side + i % 2) % corner_count], own.radius);
            }
            const triangle halves[] = {{quad[0], quad[1], quad[3]}, {quad[0], quad[3], quad[2]}};
            TRY(add_triangles(library, placed, halves, 2));
        }
    return TUMBLE_OK;
}

static tumble_status add_box(solid_library *library, pose placed, vec3 half) {
    const vec3 corners[8] = {{-half.x, -half.y, -half.z}, {half.x, -half.y, -half.z}, {half.x, half.y, -half.z},
                             {-half.x, half.y, -half.z},  {-half.x, -half.y, half.z}, {half.x, -half.y, half.z},
                             {half.x, half.y, half.z},    {-half.x, half.y, half.z}};
    static const int sides[6][4] = {{3, 2, 1, 0}, {4, 5, 6, 7}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}};
    for (size_t i = 0; i < 12; i++) {
        const int *own = sides[i / 2];
        TRY(add_face(library, placed, (triangle){corners[own[0]], corners[own[1 + i % 2]], corners[own[2 + i % 2]]}));
    }
    return TUMBLE_OK;
}

// How far out a polygon's corners go, for sides that span this angle, so that it has its circle's area.
static double widening(double angle) {
    return sqrt(angle / sin(angle));
}

static tumble_status add_round(solid_library *library, pose placed, solid form) {
    vec3 corners[SIDES_AROUND], size = form.size;
    for (int i = 0; i < SIDES_AROUND; i++) {
        double angle = 2 * PI / SIDES_AROUND;
        corners[i] = vec3_scale(vec3_of(cos(i * angle), sin(i * angle), 0), widening(angle));
    }
    if (form.kind != SOLID_CAPSULE) {
        const ring rings[] = {{0, -size.z}, {size.x, -size.z}, {size.y, size.z}, {0, size.z}};
        return add_stack(library, placed, rings, COUNT_OF(rings), corners, SIDES_AROUND);
    }
    ring rings[2 * CAP_BANDS + 2];
    for (int i = 0; i <= CAP_BANDS; i++) {
        double angle = PI / 2 / CAP_BANDS, radius = size.x * (i < CAP_BANDS ? widening(angle) : 1);
        ring own = {radius * sin(i * angle), size.z + radius * cos(i * angle)};
        rings[i] = (ring){own.radius, -own.height}, rings[2 * CAP_BANDS + 1 - i] = own;
    }
    return add_stack(library, placed, rings, COUNT_OF(rings), corners, SIDES_AROUND);
}

// By the divergence theorem, over a closed surface the normals add up to nothing, and each coordinate times them to the
// volume along its own axis.
static bool encloses_a_volume(const triangle *triangles, u32 count) {
    vec3 normals = vec3_of(0, 0, 0), x = normals, y = normals, z = normals;
    double area = 0, reach = 0;
    for (u32 i = 0; i < count; i++) {
        vec3 normal = triangle_area_normal(triangles[i]), arm = vec3_sub(triangle_centre(triangles[i]), triangles->a);
        normals = vec3_add(normals, normal);
        x = vec3_add_scaled(x, normal, arm.x), y = vec3_add_scaled(y, normal, arm.y);
        z = vec3_add_scaled(z, normal, arm.z);
        area += vec3_length(normal), reach = fmax(reach, vec3_reach(arm));
    }
    double volume = x.x, rounding = 1e-10 * area * reach;
    x.x = 0, y.y -= volume, z.z -= volume;
    return volume > rounding && vec3_reach(normals) * reach + vec3_reach(x) + vec3_reach(y) + vec3_reach(z) < rounding;
}

// An open one counts by its hull, as it does for its mass.
static tumble_status add_mesh(solid_library *library, pose placed, const triangle *triangles, u32 count) {
    if (encloses_a_volume(triangles, count))
        return add_triangles(library, placed, triangles, count);
    tumble_mesh *hull;
    TRY(tumble_mesh_hull_of_points((const double *)triangles, 3 * (size_t)count, &hull));
    tumble_status status = add_triangles(library, placed, hull->triangles, hull->triangle_count);
    tumble_mesh_destroy(hull);
    return status;
}

tumble_status solid_add_ellipsoid(solid_library *library, solid_ellipsoid ellipsoid) {
    TRY(GROW(library->ellipsoids, library->ellipsoid_capacity, library->ellipsoid_count + 1, WHAT));
    library->ellipsoids[library->ellipsoid_count++] = ellipsoid;
    return TUMBLE_OK;
}

tumble_status solid_add_shape(solid_library *library, const collider *shape, const triangle *triangles, pose placed) {
    double radius = shape->solid.size.x;
    switch (shape->solid.kind) {
    case SOLID_SPHERE:
        return solid_add_ellipsoid(
            library, (solid_ellipsoid){placed, vec3_of(radius, radius, radius), 4 * PI / 3 * radius * radius * radius});
    case SOLID_BOX:
        return add_box(library, placed, shape->solid.size);
    case SOLID_MESH:
        return add_mesh(library, placed, triangles + shape->first_triangle, shape->triangle_count);
    default:
        return add_round(library, placed, shape->solid);
    }
}

void solid_library_release(solid_library *library) {
    free(library->models), free(library->faces), free(library->ellipsoids);
    *library = (solid_library){0};
}
