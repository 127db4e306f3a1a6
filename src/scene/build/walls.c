// The walls that a scene's fills and pours keep clear of.
#include "core/memory.h"
#include "formats/motion_path.h"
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
    def.motion = TUMBLE_MOTION_FIXED;
    def.path = NULL;
    def.path_rows = 0;
    for (int axis = 0; axis < 3; axis++)
        def.velocity[axis] = def.spin[axis] = def.surface_velocity[axis] = 0;
    return def;
}

tumble_status scene_add_still_walls(const tumble_scene *scene, tumble_world *world) {
    EACH_BODY (body, scene)
        for (size_t copy = 0; copy < body->copies.count; copy++) {
            tumble_body_def def = still_wall_of(scene, body, copy);
            if (!is_there(&def, 0))
                continue;
            def.active[1] = INFINITY;
            TRY(tumble_add_body(world, &def, NULL));
        }
    return TUMBLE_OK;
}

static tumble_status move_to_now(tumble_world *world, tumble_id id, tumble_body_def *def) {
    tumble_body_state state = {.size = sizeof state};
    TRY(tumble_get_body(world, id, &state));
    memcpy(def->position, state.position, sizeof def->position);
    memcpy(def->orientation, state.orientation, sizeof def->orientation);
    return TUMBLE_OK;
}

static tumble_shape_def in_world_axes(const tumble_body_def *wall, tumble_shape_def shape) {
    quaternion turn = quaternion_load(wall->orientation);
    vec3_store(shape.position, vec3_add(vec3_load(wall->position), quaternion_turn(turn, vec3_load(shape.position))));
    quaternion_store(shape.orientation, quaternion_product(turn, quaternion_load(shape.orientation)));
    return shape;
}

tumble_status scene_list_wall_shapes(const tumble_scene *scene, tumble_world *world, tumble_shape_def **shapes,
                                     size_t *count) {
    scene_ledger ledger;
    size_t room = 0;
    *shapes = NULL;
    *count = 0;
    if (world)
        TRY(scene_read_ledger(scene, world, &ledger));
    EACH_BODY (body, scene)
        for (size_t copy = 0; copy < body->copies.count; copy++) {
            tumble_body_def def = still_wall_of(scene, body, copy);
            if (!is_there(&def, world ? tumble_time(world) : 0))
                continue;
            if (world && body->def.motion == TUMBLE_MOTION_DRIVEN)
                TRY(move_to_now(world, ledger.first_body + body->copies.first + copy, &def));
            TRY(GROW(*shapes, room, *count + def.shape_count, "the walls' shapes"));
            for (size_t i = 0; i < def.shape_count; i++)
                (*shapes)[(*count)++] = in_world_axes(&def, def.shapes[i]);
        }
    return TUMBLE_OK;
}
