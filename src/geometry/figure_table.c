#include "geometry/figure_table.h"

#include "core/digest.h"
#include "core/memory.h"
#include "geometry/hull.h"
#include "geometry/mesh.h"
#include "geometry/mesh_seams.h"

static u32 *slot_of(const figure_table *table, const figure *sought) {
    u64 place = digest_of(&sought->solid, sizeof sought->solid, 0) + random_mix(sought->first_triangle);
    for (;; place++) {
        u32 *slot = &table->slots[place & (table->slot_count - 1)];
        if (!*slot)
            return slot;
        const figure *held = &table->figures[*slot - 1];
        solid one = held->solid, other = sought->solid;
        if (held->first_triangle == sought->first_triangle && one.kind == other.kind &&
            one.is_inside == other.is_inside && one.is_open == other.is_open && one.mesh_use == other.mesh_use &&
            vec3_reach(vec3_sub(one.size, other.size)) == 0)
            return slot;
    }
}

static tumble_status make_room_for_one(figure_table *table) {
    TRY(GROW(table->figures, table->capacity, table->count + 1, "shapes"));
    if (2 * table->count < table->slot_count)
        return TUMBLE_OK;
    size_t slot_count = MAX(64, 2 * table->slot_count);
    u32 *slots;
    TRY(ALLOCATE(slots, slot_count, "shapes"));
    free(table->slots);
    table->slots = slots;
    table->slot_count = slot_count;
    for (u32 i = 0; i < table->count; i++)
        *slot_of(table, &table->figures[i]) = i + 1;
    return TUMBLE_OK;
}

static tumble_status take_links(figure_table *table, size_t count, figure *made) {
    REQUIRE(table->link_count + count < UINT32_MAX, "the bodies' meshes have too many triangles");
    TRY(GROW(table->links, table->link_capacity, table->link_count + count, "shapes"));
    made->first_link = (u32)table->link_count;
    table->link_count += count;
    return TUMBLE_OK;
}

static void measure_solid(figure *made) {
    vec3 size = made->solid.size;
    double widest = fmax(size.x, size.y);
    if (made->solid.kind == SOLID_BOX) {
        made->thickness = fmin(size.x, fmin(size.y, size.z));
    } else if (made->solid.kind == SOLID_SPHERE || made->solid.kind == SOLID_CAPSULE) {
        made->reach = size.x + size.z;
        made->thickness = size.x;
    } else if (made->solid.kind != SOLID_PLANE) {
        // The sphere that touches the side and the wider end.
        double taper = fabs(size.x - size.y);
        made->reach = hypot(widest, size.z);
        made->thickness = fmin(size.z, widest * 2 * size.z / (hypot(taper, 2 * size.z) + taper));
        made->centre.z = size.z * (size.y - size.x) / (2 * (size.x + size.y));
    }
    if (made->solid.is_inside || made->solid.is_open)
        made->thickness = INFINITY;
}

static vec3 hull_centroid(const hull *polygons) {
    vec3 apex = polygons->vertices[0], moment = {0};
    double volume = 0;
    for (u32 face = 0; face < polygons->face_count; face++)
        for (u32 first = polygons->face_starts[face], i = first + 2; i < polygons->face_starts[face + 1]; i++) {
            triangle fan = {polygons->vertices[polygons->corners[first]], polygons->vertices[polygons->corners[i - 1]],
                            polygons->vertices[polygons->corners[i]]};
            vec3 out = vec3_sub(triangle_centre(fan), apex);
            double part = vec3_dot(out, triangle_area_normal(fan));
            moment = vec3_add_scaled(moment, out, 0.75 * part);
            volume += part;
        }
    return vec3_add_scaled(apex, moment, 1 / volume);
}

static void write_hull_points(const hull *polygons, figure *made, double (*points)[4]) {
    for (u32 i = 0; i < polygons->vertex_count; i++) {
        vec3_store(points[i], vec3_scale(vec3_sub(polygons->vertices[i], made->centre), 1 / made->reach));
        points[i][3] = 0;
    }
    for (u32 face = 0; face < polygons->face_count; face++) {
        double *plane = points[polygons->vertex_count + face];
        vec3_store(plane, polygons->normals[face]);
        plane[3] = 0;
        for (u32 i = polygons->face_starts[face]; i < polygons->face_starts[face + 1]; i++)
            plane[3] = fmax(plane[3], vec3_dot(polygons->normals[face], vec3_load(points[polygons->corners[i]])));
        made->thickness = fmin(made->thickness, plane[3] * made->reach);
    }
}

static void write_hull_links(const hull *polygons, u32 *links) {
    u32 vertices = polygons->vertex_count, faces = polygons->face_count, corners = polygons->face_starts[faces];
    u32 filled = vertices + faces + 1;
    memset(links, 0, vertices * sizeof *links);
    for (u32 i = 0; i < corners; i++)
        links[polygons->corners[i]] += 2;
    // Each vertex's run is filled from its end, which leaves the link at its start.
    for (u32 i = 0; i < vertices; i++)
        links[i] = filled += links[i];
    for (u32 face = 0; face <= faces; face++)
        links[vertices + face] = filled + polygons->face_starts[face];
    memcpy(links + filled, polygons->corners, corners * sizeof *links);
    for (u32 face = 0; face < faces; face++)
        for (u32 first = polygons->face_starts[face], end = polygons->face_starts[face + 1], i = first; i < end; i++) {
            u32 place = links[polygons->corners[i]] -= 2;
            links[place] = polygons->corners[i + 1 < end ? i + 1 : first];
            links[place + 1] = face;
        }
}

static tumble_status store_hull(figure_table *table, const hull *polygons, figure *made) {
    size_t point_count = (size_t)polygons->vertex_count + polygons->face_count;
    TRY(GROW(table->points, table->point_capacity, table->point_count + point_count, "shapes"));
    TRY(take_links(table, point_count + 1 + 3 * (size_t)polygons->face_starts[polygons->face_count], made));
    made->first_point = (u32)table->point_count;
    made->vertex_count = polygons->vertex_count;
    made->face_count = polygons->face_count;
    made->centre = hull_centroid(polygons);
    table->point_count += point_count;
    write_hull_points(polygons, made, table->points + made->first_point);
    write_hull_links(polygons, table->links + made->first_link);
    return TUMBLE_OK;
}

static tumble_status measure_mesh(figure_table *table, const triangle *triangles, u32 count, figure *made) {
    const vec3 *corners = (const vec3 *)triangles;
    made->reach = 0;
    for (size_t i = 0; i < 3 * (size_t)count; i++)
        made->reach = fmax(made->reach, vec3_length(vec3_sub(corners[i], made->middle)));
    if (made->solid.mesh_use != MESH_CONVEX) {
        TRY(take_links(table, LINKS_PER_TRIANGLE * (size_t)count, made));
        return mesh_find_seams(triangles, count, table->links + made->first_link);
    }
    hull polygons;
    tumble_status status = hull_of_points(corners, 3 * (size_t)count, &polygons);
    if (!status)
        status = store_hull(table, &polygons, made);
    hull_free(&polygons);
    return status;
}

tumble_status figure_table_add(figure_table *table, const collider *own, const triangle *triangles,
                               const tree_node *nodes, bool is_dynamic, u32 *number) {
    (void)nodes;
    figure made = {.solid = own->solid,
                   .middle = own->middle,
                   .half_sides = own->half_sides,
                   .reach = vec3_length(own->half_sides),
                   .thickness = INFINITY,
                   .centre = own->middle};
    bool is_mesh = own->solid.kind == SOLID_MESH;
    if (is_mesh) {
        made.first_triangle = own->first_triangle;
        made.first_node = own->first_node;
        made.node_count = own->node_count;
        if (is_dynamic || own->solid.is_inside)
            made.solid.mesh_use = is_dynamic ? MESH_CONVEX : MESH_SHELL;
        made.solid.is_inside = false;
    }
    TRY(make_room_for_one(table));
    u32 *slot = slot_of(table, &made);
    if (!*slot) {
        if (is_mesh)
            TRY(measure_mesh(table, triangles + own->first_triangle, own->triangle_count, &made));
        else
            measure_solid(&made);
        table->figures[table->count++] = made;
        *slot = (u32)table->count;
    }
    *number = *slot - 1;
    return TUMBLE_OK;
}

tumble_status figure_table_upload(figure_table *table, device *device, const triangle *triangles, size_t triangle_count,
                                  const tree_node *nodes, size_t node_count) {
    held_figures *held = &table->held;
    TRY(UPLOAD(device, held->figures, table->figures, table->count, "shapes"));
    TRY(UPLOAD(device, held->triangles, triangles, triangle_count, "shapes"));
    TRY(UPLOAD(device, held->nodes, nodes, node_count, "shapes"));
    TRY(UPLOAD_REALS(device, held->hull_points, (const double *)table->points, table->point_count, "shapes"));
    return UPLOAD(device, held->figure_links, table->links, table->link_count, "shapes");
}

void figure_table_clear(figure_table *table) {
    table->count = table->point_count = table->link_count = 0;
    if (table->slots)
        memset(table->slots, 0, table->slot_count * sizeof *table->slots);
}

void figure_table_release(figure_table *table) {
    free(table->figures);
    free(table->points);
    free(table->links);
    free(table->slots);
    *table = (figure_table){0};
}
