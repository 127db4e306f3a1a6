// The host's part in listing the shapes of bodies: what they are, how they look, and where walls stand.
#include "core/memory.h"
#include "picture/painter.h"
#include "world/world.h"

vec3 plane_normal(const drawn_shape *plane) {
    return quaternion_turn(plane->pose.orientation, plane->solid.size);
}

// A mesh that is a wall may hide grains from any side, so among them it is all glass.
static void choose_sides(drawn_shape *shape, tumble_wall_look look, bool has_grains) {
    solid form = shape->solid;
    bool is_mesh = form.kind == SOLID_MESH;
    bool encloses = form.kind == SOLID_PLANE || form.is_inside || form.is_open ||
                    (is_mesh && form.mesh_use == MESH_SHELL && has_grains);
    shape->near_side = SIDE_OPAQUE, shape->far_side = encloses && !is_mesh ? SIDE_OPAQUE : SIDE_ABSENT;
    if (encloses && look != TUMBLE_WALLS_OPAQUE)
        shape->near_side = look == TUMBLE_WALLS_CUTAWAY && !is_mesh ? SIDE_ABSENT : SIDE_GLASS;
    if (look == TUMBLE_WALLS_TRANSLUCENT && !shape->is_floor)
        shape->near_side = SIDE_GLASS, shape->far_side = is_mesh ? SIDE_ABSENT : SIDE_GLASS;
}

static tumble_status find_mesh(shape_list *list, const collider *own, u32 *number) {
    for (*number = (u32)list->mesh_count; *number > 0;)
        if (list->meshes[--*number].first_triangle == own->first_triangle)
            return TUMBLE_OK;
    TRY(GROW(list->meshes, list->capacities[2], list->mesh_count + 1, PICTURE));
    *number = (u32)list->mesh_count++;
    list->meshes[*number] =
        (figure){.first_triangle = own->first_triangle, .first_node = own->first_node, .node_count = own->node_count};
    return TUMBLE_OK;
}

static tumble_status begin_dynamic(tumble_painter *painter, tumble_colouring colouring, drawn_shape *shape,
                                   thing *begun) {
    tumble_world *world = painter->world;
    name_list *names = &painter->list.names;
    const char *name = world->bodies.names.names[shape->body];
    u32 number = names->count;
    if (!name_list_find(names, name, &number))
        TRY(name_list_add(names, name));
    begun->kind = THING_BODY, begun->hue = hue_of_body_name(number);
    shape->pose = pose_within(world->dynamics.bodies[shape->body].principal, shape->pose);
    choose_sides(shape, TUMBLE_WALLS_AUTO, false);
    if (colouring == TUMBLE_COLOUR_RADIUS && shape->solid.kind == SOLID_SPHERE)
        begun->value = shape->solid.size.x;
    if (colouring == TUMBLE_COLOUR_FORCE && !painter->recording) {
        tumble_body_state state = {.size = sizeof state};
        TRY(tumble_get_body(world, begun->id, &state));
        begun->value = vec3_length(vec3_load(state.force));
    }
    return TUMBLE_OK;
}

static tumble_status append(shape_list *list, drawn_shape shape, thing begun) {
    TRY(GROW(list->shapes, list->capacities[0], list->count + 1, PICTURE));
    TRY(GROW(list->things, list->capacities[1], list->count + 1, PICTURE));
    list->shapes[list->count] = shape, list->things[list->count++] = begun;
    return TUMBLE_OK;
}

// A rope, a rod or a spring, whose thickness suits the smaller of its bodies.
static tumble_status add_cord(tumble_painter *painter, const joint_record *joint) {
    const tumble_world *world = painter->world;
    const body_table *table = &world->bodies;
    vec3 ends[2];
    u32 bodies[2];
    double radius = INFINITY;
    for (int side = 0; side < 2; side++) {
        u32 body = joint->bodies[side];
        const wide_quad *anchor = joint->terms.anchors + side;
        ends[side] = vec3_of(anchor->x, anchor->y, anchor->z);
        bodies[side] = body_is_dynamic(table, body) ? body : IN_WORLD_AXES;
        if (bodies[side] != IN_WORLD_AXES) {
            const body_record *record = world->dynamics.bodies + body;
            radius = fmin(radius, 0.08 * sqrt(record->moments.y / record->mass));
        } else if (body != NO_BODY) {
            pose wall = motion_at(table->motions[body], table->waypoints, tumble_time(world)).start;
            ends[side] = vec3_add(wall.position, quaternion_turn(wall.orientation, ends[side]));
        }
    }
    drawn_shape cord = {.solid = {{radius, radius, 0}, .kind = SOLID_CAPSULE},
                        .middle = ends[1],
                        .pose = {ends[0], quaternion_identity()},
                        .near_side = SIDE_OPAQUE,
                        .body = bodies[0],
                        .other_body = bodies[1]};
    return append(&painter->list, cord, (thing){.value = NAN, .id = TUMBLE_NO_BODY, .kind = THING_CORD});
}

static tumble_status add_shape(tumble_painter *painter, const tumble_picture_def *def, const collider *own) {
    const tumble_world *world = painter->world;
    const body_table *table = &world->bodies;
    shape_list *list = &painter->list;
    drawn_shape shape = {own->solid, own->middle, own->half_sides, own->offset, .body = own->body};
    double radius = own->solid.kind == SOLID_SPHERE ? own->solid.size.x : vec3_length(own->half_sides);
    thing begun = {.radius = radius, .value = NAN, .id = table->bodies[own->body].id, .kind = THING_WALL};
    if (body_is_dynamic(table, own->body)) {
        TRY(begin_dynamic(painter, def->colouring, &shape, &begun));
    } else {
        double time = tumble_time(world), nudged = time + 1e-6 * tumble_time_step(world); // as the solvers do
        body_motion now = motion_at(table->motions[own->body], table->waypoints, time);
        if (def->walls == TUMBLE_WALLS_HIDDEN || nudged < now.active_from || nudged >= now.active_until)
            return TUMBLE_OK;
        shape.pose = pose_then(now.start, own->offset);
        shape.is_floor = own->solid.kind == SOLID_PLANE
                             ? vec3_dot(plane_normal(&shape), picture_world_up(painter, def)) > 0.7
                             : own->solid.kind == SOLID_MESH && own->solid.mesh_use == MESH_GROUND;
        choose_sides(&shape, def->walls, painter->subject.has_grains);
    }
    if (own->solid.kind == SOLID_MESH)
        TRY(find_mesh(list, own, &shape.mesh));
    return append(list, shape, begun);
}

tumble_status picture_begin_shapes(tumble_painter *painter, const tumble_picture_def *def) {
    device *device = painter->device;
    const body_table *table = &painter->world->bodies;
    shape_list *list = &painter->list;
    list->count = list->mesh_count = 0;
    name_list_free(&list->names);
    for (int wants_planes = 1; wants_planes >= 0; wants_planes--) {
        list->plane_count = list->count;
        for (size_t i = 0; i < table->collider_count; i++) {
            const collider *own = table->colliders + i;
            if ((own->solid.kind == SOLID_PLANE) == wants_planes &&
                table->bodies[own->body].world == (u32)def->world_index)
                TRY(add_shape(painter, def, own));
        }
    }
    for (size_t i = 0; i < painter->world->dynamics.joint_count; i++) {
        const joint_record *joint = painter->world->dynamics.joints + i;
        if (joint->type >= JOINT_DISTANCE && world_of_joint(painter->world, joint) == (u32)def->world_index)
            TRY(add_cord(painter, joint));
    }
    if (list->sent_triangles != table->triangle_count || list->sent_nodes != table->node_count) {
        TRY(UPLOAD(device, painter->triangles, table->triangles, table->triangle_count, PICTURE));
        TRY(UPLOAD(device, painter->nodes, table->nodes, table->node_count, PICTURE));
        list->sent_triangles = table->triangle_count, list->sent_nodes = table->node_count;
    }
    TRY(UPLOAD(device, painter->meshes, list->meshes, list->mesh_count, PICTURE));
    TRY(UPLOAD(device, painter->begun, list->things, list->count, PICTURE));
    return UPLOAD(device, painter->shapes, list->shapes, list->count, PICTURE);
}
