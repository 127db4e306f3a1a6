// The bodies that a scene's fills and pours keep clear of.
#include "core/memory.h"
#include "formats/motion_path.h"
#include "geometry/shape.h"
#include "scene/build/grains.h"
#include "scene/build/mechanisms.h"

static bool is_there(const tumble_body_def *def, double time) {
    return def->active[0] <= time && time < def->active[1];
}

// A path moves and turns steadily between its rows.
static tumble_body_def still_wall_of(const tumble_scene *scene, const scene_body *body, size_t copy) {
    tumble_body_def def = scene_body_to_add(scene, body, copy);
    if (def.path) {
        const double *row = def.path, *last = row + PATH_COLUMNS * (def.path_rows - 1);
        while (row < last && row[PATH_COLUMNS] <= 0)
            row += PATH_COLUMNS;
        const double *next = row < last && row[0] < 0 ? row + PATH_COLUMNS : row;
        double part = next > row ? -row[0] / (next[0] - row[0]) : 0;
        vec3 from = vec3_add(vec3_load(row + 1), scene_copy_shift(body, copy));
        vec3_store(def.position, vec3_add_scaled(from, vec3_sub(vec3_load(next + 1), vec3_load(row + 1)), part));
        quaternion start = quaternion_load(row + 4);
        vec3 turn = quaternion_to_rotation(quaternion_product(quaternion_load(next + 4), quaternion_inverse(start)));
        quaternion_store(def.orientation, quaternion_product(quaternion_from_rotation(vec3_scale(turn, part)), start));
    }
    if (def.motion == TUMBLE_MOTION_DYNAMIC && scene->mutual && def.shape_count)
        def.attracts = 1, def.centre_of_mass[0] = def.inertia[0] = NAN;
    def.motion = TUMBLE_MOTION_FIXED;
    def.path = NULL;
    def.path_rows = 0;
    for (int axis = 0; axis < 3; axis++) {
        def.velocity[axis] = def.spin[axis] = def.surface_velocity[axis] = def.force[axis] = def.torque[axis] = 0;
        def.prescribed[axis] = def.prescribed[3 + axis] = NAN;
    }
    return def;
}

typedef tumble_status body_visitor(void *context, tumble_body_def *def);

typedef struct body_walk {
    const tumble_scene *scene;
    unsigned kinds;
    body_visitor *visit;
    void *context;
    tumble_world *world; // the scene's, or at the start one of its robots alone
    uint32_t world_index;
    bool is_at_start;
} body_walk;

static tumble_status move_to_now(tumble_world *world, tumble_id id, tumble_body_def *def) {
    tumble_body_state state = {.size = sizeof state};
    TRY(tumble_get_body(world, id, &state));
    memcpy(def->position, state.position, sizeof def->position);
    memcpy(def->orientation, state.orientation, sizeof def->orientation);
    return TUMBLE_OK;
}

static tumble_status walk_bodies(const body_walk *walk, tumble_id first_body) {
    tumble_id next_part = 0;
    EACH_BODY (body, walk->scene)
        for (size_t copy = 0; copy < body->copies.count; copy++) {
            tumble_body_def def = still_wall_of(walk->scene, body, copy);
            tumble_id id = walk->is_at_start ? next_part : first_body + body->copies.first + copy;
            next_part += body->robot != NULL;
            if (!(walk->kinds & (body->def.motion == TUMBLE_MOTION_DYNAMIC ? DYNAMIC_BODIES : WALLS)) ||
                !is_there(&def, walk->is_at_start ? 0 : tumble_time(walk->world)))
                continue;
            if (body->robot || (!walk->is_at_start && body->def.motion != TUMBLE_MOTION_FIXED))
                TRY(move_to_now(walk->world, id, &def));
            TRY(walk->visit(walk->context, &def));
        }
    return TUMBLE_OK;
}

static tumble_status assemble_robots(const tumble_scene *scene, tumble_world **world) {
    TRY(scene_make_scratch_world(scene, world));
    for (size_t i = 0; i < scene->robot_count; i++)
        TRY_AT(scene->robots[i].entry, tumble_add_robot(*world, &scene->robots[i].def, NULL));
    return TUMBLE_OK;
}

// Visits each body that is there, as a fixed one where it stands.
static tumble_status visit_still_bodies(body_walk walk) {
    if (walk.world) {
        scene_ledger ledger;
        TRY(scene_read_ledger(walk.scene, walk.world, &ledger));
        return walk_bodies(&walk, scene_first_body(walk.scene, &ledger, walk.world_index));
    }
    walk.is_at_start = true;
    tumble_status status = walk.scene->robot_count ? assemble_robots(walk.scene, &walk.world) : TUMBLE_OK;
    if (!status)
        status = walk_bodies(&walk, 0);
    tumble_world_destroy(walk.world);
    return status;
}

typedef struct settling_ground {
    tumble_world *world;
    vec3 centre;
    double reach;
} settling_ground;

static tumble_status add_for_good(void *context, tumble_body_def *def) {
    const settling_ground *ground = context;
    double size = 0;
    for (size_t i = 0; i < def->shape_count && def->attracts; i++) {
        shape own;
        TRY(shape_from_def(def->shapes + i, &own));
        vec3 corner = {fmax(-own.low.x, own.high.x), fmax(-own.low.y, own.high.y), fmax(-own.low.z, own.high.z)};
        size =
            fmax(size, vec3_length(own.position) + (own.solid.kind == SOLID_SPHERE ? corner.x : vec3_length(corner)));
    }
    if (vec3_length(vec3_sub(vec3_load(def->position), ground->centre)) > size + ground->reach)
        def->attracts = 0;
    def->active[1] = INFINITY;
    return tumble_add_body(ground->world, def, NULL);
}

tumble_status scene_add_still_walls(const tumble_scene *scene, tumble_world *world, vec3 centre, double reach) {
    settling_ground ground = {world, centre, reach};
    return visit_still_bodies((body_walk){scene, WALLS | DYNAMIC_BODIES, add_for_good, .context = &ground});
}

typedef struct shape_list {
    tumble_shape_def *shapes;
    size_t count, room;
} shape_list;

static tumble_status list_in_world_axes(void *context, tumble_body_def *def) {
    shape_list *list = context;
    quaternion turn = quaternion_load(def->orientation);
    TRY(GROW(list->shapes, list->room, list->count + def->shape_count, "the bodies' shapes"));
    for (size_t i = 0; i < def->shape_count; i++) {
        tumble_shape_def shape = def->shapes[i];
        vec3_store(shape.position,
                   vec3_add(vec3_load(def->position), quaternion_turn(turn, vec3_load(shape.position))));
        quaternion_store(shape.orientation, quaternion_product(turn, quaternion_load(shape.orientation)));
        list->shapes[list->count++] = shape;
    }
    return TUMBLE_OK;
}

tumble_status scene_list_body_shapes(const tumble_scene *scene, tumble_world *world, uint32_t world_index,
                                     unsigned kinds, tumble_shape_def **shapes, size_t *count) {
    shape_list list = {0};
    tumble_status status =
        visit_still_bodies((body_walk){scene, kinds, list_in_world_axes, &list, world, .world_index = world_index});
    *shapes = list.shapes, *count = list.count;
    return status;
}
