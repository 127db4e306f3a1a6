// Bodies in a checkpoint. Meshes keep their trees, since contacts are stored by a triangle's number.
#include "formats/checkpoint_slices.h"

static const table_layout BODIES = {"/bodies/bodies",
                                    sizeof(body),
                                    {WORDS(body, id), WORDS(body, motion), WORDS(body, world), WORDS(body, material)},
                                    .slicing = SLICES_DIVIDE};
static const table_layout BODY_MOTIONS = {
    "/bodies/motions",
    sizeof(body_motion),
    {DOUBLES(body_motion, start), DOUBLES(body_motion, velocity), DOUBLES(body_motion, spin),
     DOUBLES(body_motion, surface_velocity), DOUBLES(body_motion, start_time), DOUBLES(body_motion, active_from),
     DOUBLES(body_motion, active_until), WORDS(body_motion, first_waypoint), WORDS(body_motion, waypoint_count)},
    .slicing = SLICES_DIVIDE};
static const table_layout IMPULSES = {
    "/bodies/impulses", sizeof(double[LOAD_WORDS]), {{0, LOAD_WORDS, FIELD_DOUBLES}}, .slicing = SLICES_DIVIDE};
static const table_layout COLLIDERS = {
    "/bodies/shapes",
    sizeof(collider),
    {WORDS(collider, body), WORDS(collider, solid.kind), WORDS(collider, solid.is_inside),
     WORDS(collider, solid.is_open), DOUBLES(collider, solid.size), DOUBLES(collider, offset),
     DOUBLES(collider, middle), DOUBLES(collider, half_sides), WORDS(collider, first_triangle),
     WORDS(collider, triangle_count), WORDS(collider, first_node), WORDS(collider, node_count)},
    SLICES_DIVIDE,
    {WORDS(collider, body), false}};
static const table_layout TRIANGLES = {.dataset = "/bodies/triangles",
                                       sizeof(triangle),
                                       {DOUBLES(triangle, a), DOUBLES(triangle, b), DOUBLES(triangle, c)}};
static const table_layout NODES = {.dataset = "/bodies/nodes",
                                   sizeof(tree_node),
                                   {DOUBLES(tree_node, low), DOUBLES(tree_node, high), WORDS(tree_node, skip),
                                    WORDS(tree_node, first), WORDS(tree_node, count)}};
static const table_layout WAYPOINTS = {
    .dataset = "/bodies/paths", sizeof(waypoint), {DOUBLES(waypoint, time), DOUBLES(waypoint, pose)}};
static const char *const NAMES = "/bodies/names";

static tumble_status write_impulses(checkpoint_file *file, const body_table *table) {
    double *impulses;
    TRY(ALLOCATE(impulses, table->count * LOAD_WORDS, "a checkpoint"));
    tumble_status status = buffer_read(table->impulses.buffer, 0, table->count * LOAD_WORDS, impulses);
    if (!status)
        status = checkpoint_write_table(file, &IMPULSES, impulses, table->count);
    free(impulses);
    return status;
}

tumble_status checkpoint_write_bodies(checkpoint_file *file, const tumble_world *world) {
    const body_table *table = &world->bodies;
    if (table->count == 0)
        return TUMBLE_OK;
    TRY(checkpoint_make_index_group(file, "/bodies"));
    TRY(checkpoint_write_names(file, NAMES, &table->names));
    TRY(checkpoint_write_table(file, &BODIES, table->bodies, table->count));
    TRY(checkpoint_write_table(file, &BODY_MOTIONS, table->motions, table->count));
    TRY(checkpoint_write_table(file, &COLLIDERS, table->colliders, table->collider_count));
    TRY(checkpoint_write_table(file, &TRIANGLES, table->triangles, table->triangle_count));
    TRY(checkpoint_write_table(file, &NODES, table->nodes, table->node_count));
    TRY(checkpoint_write_table(file, &WAYPOINTS, table->waypoints, table->waypoint_count));
    return write_impulses(file, table);
}

static bool points_within(const body_table *table, const collider *own) {
    if (own->body >= table->count || own->solid.kind > SOLID_MESH ||
        (u64)own->first_node + own->node_count > table->node_count ||
        (u64)own->first_triangle + own->triangle_count > table->triangle_count)
        return false;
    for (u32 i = 0; i < own->node_count; i++) {
        const tree_node *node = &table->nodes[own->first_node + i];
        if (node->skip <= i || (u64)node->first + node->count > own->triangle_count)
            return false;
    }
    return true;
}

static tumble_status restore(tumble_world *world, const double *impulses, size_t impulse_count, size_t motion_count) {
    body_table *table = &world->bodies;
    REQUIRE(table->names.count == table->count && motion_count == table->count && impulse_count == table->count,
            "its tables of bodies differ in length");
    for (size_t i = 0; i < table->count; i++) {
        const body *own = &table->bodies[i];
        REQUIRE(own->id < world->next_id && (i == 0 || own->id > own[-1].id) && own->world < world->world_count &&
                    own->material < world->materials.names.count && own->motion <= TUMBLE_MOTION_DRIVEN &&
                    (u64)table->motions[i].first_waypoint + table->motions[i].waypoint_count <= table->waypoint_count,
                "body %zu refers to something that does not exist", i);
    }
    for (size_t i = 0; i < table->collider_count; i++)
        REQUIRE(points_within(table, &table->colliders[i]), "shape %zu refers to something that does not exist", i);
    const size_t counts[] = {table->count,          table->count,      table->collider_count,
                             table->triangle_count, table->node_count, table->waypoint_count};
    memcpy(table->capacities, counts, sizeof counts);
    TRY(bodies_make_room(world, table->count, table->collider_count, table->triangle_count, table->node_count,
                         table->waypoint_count));
    return buffer_write(table->impulses.buffer, 0, table->count * LOAD_WORDS, impulses);
}

tumble_status checkpoint_read_bodies(checkpoint_file *file, tumble_world *world) {
    body_table *table = &world->bodies;
    size_t motion_count, impulse_count;
    double *impulses = NULL;
    if (!hdf5_has(file->file, "/bodies"))
        return TUMBLE_OK;
    TRY(checkpoint_read_names(file, NAMES, &table->names));
    TRY(checkpoint_read_table(file, &BODIES, &table->bodies, &table->count));
    world_range held = slice_worlds(world);
    for (size_t i = 0; i < table->count && file->slice; i++)
        TRY(slices_require(file, table->bodies[i].world == held.first + i * (held.end - held.first) / table->count));
    TRY(checkpoint_read_table(file, &BODY_MOTIONS, &table->motions, &motion_count));
    TRY(checkpoint_read_table(file, &COLLIDERS, &table->colliders, &table->collider_count));
    TRY(checkpoint_read_table(file, &TRIANGLES, &table->triangles, &table->triangle_count));
    TRY(checkpoint_read_table(file, &NODES, &table->nodes, &table->node_count));
    TRY(checkpoint_read_table(file, &WAYPOINTS, &table->waypoints, &table->waypoint_count));
    tumble_status status = checkpoint_read_table(file, &IMPULSES, &impulses, &impulse_count);
    if (!status)
        status = checkpoint_blame(file, restore(world, impulses, impulse_count, motion_count));
    free(impulses);
    return status;
}
