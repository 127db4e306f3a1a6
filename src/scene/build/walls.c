// A scene's bodies as walls: one for each copy that `repeat` makes.
#include "core/memory.h"
#include "formats/motion_path.h"
#include "scene/build/grains.h"

#define EACH_BODY(body, scene) \
    for (const scene_body *(body) = (scene)->bodies; (body) < (scene)->bodies + (scene)->body_count; (body)++)

// Copies are counted along x first.
static vec3 shift_of(const scene_body *body, size_t copy) {
    double shift[3];
    for (int axis = 0; axis < 3; copy /= body->repeats[axis++])
        shift[axis] = (double)(copy % body->repeats[axis]) * body->spacing[axis];
    return vec3_load(shift);
}

// Its times go to a quarter of a step before the nearest whole one, where rounding cannot move them across a step.
static tumble_body_def wall_of(const tumble_scene *scene, const scene_body *body, size_t copy) {
    tumble_body_def def = body->def;
    vec3_store(def.position, vec3_add(vec3_load(def.position), shift_of(body, copy)));
    for (int end = 0; end < 2; end++)
        def.active[end] = (round(def.active[end] / scene->time_step) - 0.25) * scene->time_step;
    return def;
}

static bool is_there(const tumble_body_def *def, double time) {
    return def->active[0] <= time && time < def->active[1];
}

// A path moves and turns steadily between its rows.
static tumble_body_def still_wall_of(const tumble_scene *scene, const scene_body *body, size_t copy) {
    tumble_body_def def = wall_of(scene, body, copy);
    if (def.path) {
        const double *row = def.path, *last = row + PATH_COLUMNS * (def.path_rows - 1);
        while (row < last && row[PATH_COLUMNS] <= 0)
            row += PATH_COLUMNS;
        const double *next = row < last && row[0] < 0 ? row + PATH_COLUMNS : row;
        double part = next > row ? -row[0] / (next[0] - row[0]) : 0;
        vec3 from = vec3_add(vec3_load(row + 1), shift_of(body, copy));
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

static tumble_status add_wall(const tumble_scene *scene, const scene_body *body, size_t copy, tumble_world *world) {
    tumble_body_def def = wall_of(scene, body, copy);
    REQUIRE(def.active[0] < def.active[1], "it is active for less than a step");
    if (!def.path || copy == 0)
        return tumble_add_body(world, &def, NULL);
    double *path;
    TRY(ALLOCATE(path, PATH_COLUMNS * def.path_rows, "a path"));
    memcpy(path, def.path, PATH_COLUMNS * def.path_rows * sizeof *path);
    for (double *row = path; row < path + PATH_COLUMNS * def.path_rows; row += PATH_COLUMNS)
        vec3_store(row + 1, vec3_add(vec3_load(row + 1), shift_of(body, copy)));
    def.path = path;
    tumble_status status = tumble_add_body(world, &def, NULL);
    free(path);
    return status;
}

tumble_status scene_add_walls(const tumble_scene *scene, tumble_world *world) {
    EACH_BODY (body, scene)
        for (size_t copy = 0; copy < body->wall_count; copy++)
            TRY_AT(body->entry, add_wall(scene, body, copy, world));
    return TUMBLE_OK;
}

tumble_status scene_add_still_walls(const tumble_scene *scene, tumble_world *world) {
    EACH_BODY (body, scene)
        for (size_t copy = 0; copy < body->wall_count; copy++) {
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
        for (size_t copy = 0; copy < body->wall_count; copy++) {
            tumble_body_def def = still_wall_of(scene, body, copy);
            if (!is_there(&def, world ? tumble_time(world) : 0))
                continue;
            if (world && body->def.motion == TUMBLE_MOTION_DRIVEN)
                TRY(move_to_now(world, ledger.first_wall + body->first_wall + copy, &def));
            TRY(GROW(*shapes, room, *count + def.shape_count, "the walls' shapes"));
            for (size_t i = 0; i < def.shape_count; i++)
                (*shapes)[(*count)++] = in_world_axes(&def, def.shapes[i]);
        }
    return TUMBLE_OK;
}
