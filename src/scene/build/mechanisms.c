#include "scene/build/mechanisms.h"

#include "core/memory.h"
#include "formats/motion_path.h"

// Its times go to a quarter of a step before the nearest whole one, where rounding cannot move them across a step.
tumble_body_def scene_body_to_add(const tumble_scene *scene, const scene_body *body, size_t copy) {
    tumble_body_def def = scene_copy_of_body(scene, body, copy);
    for (int end = 0; end < 2; end++)
        def.active[end] = (round(def.active[end] / scene->time_step) - 0.25) * scene->time_step;
    return def;
}

static tumble_status add_body(const tumble_scene *scene, const scene_body *body, size_t copy, tumble_world *world) {
    tumble_body_def def = scene_body_to_add(scene, body, copy);
    REQUIRE(def.active[0] < def.active[1], "it is active for less than a step");
    if (!def.path || copy == 0)
        return tumble_add_body(world, &def, NULL);
    double *path;
    TRY(ALLOCATE(path, PATH_COLUMNS * def.path_rows, "a path"));
    memcpy(path, def.path, PATH_COLUMNS * def.path_rows * sizeof *path);
    for (double *row = path; row < path + PATH_COLUMNS * def.path_rows; row += PATH_COLUMNS)
        vec3_store(row + 1, vec3_add(vec3_load(row + 1), scene_copy_shift(body, copy)));
    def.path = path;
    tumble_status status = tumble_add_body(world, &def, NULL);
    free(path);
    return status;
}

static tumble_status add_joint(const scene_joint *joint, size_t copy, tumble_world *world, tumble_id first_body) {
    tumble_joint_def def = joint->def;
    copy_name room;
    def.name = scene_name_copy(def.name, joint->copies, joint->copies.first + copy, &room);
    for (int side = 0; side < 2; side++)
        if (def.bodies[side] != TUMBLE_GROUND)
            def.bodies[side] += first_body + (joint->advances[side] ? copy : 0);
    for (int axis = 0; axis < 3; axis++) {
        def.anchor[axis] += (double)copy * joint->spacing[axis];
        def.second_anchor[axis] += (double)copy * joint->spacing[axis];
    }
    return tumble_add_joint(world, &def, NULL);
}

tumble_status scene_add_mechanisms(const tumble_scene *scene, tumble_world *world, tumble_id first_body) {
    if (scene->has_dynamics)
        TRY_AT(node_find(scene->root, "solver"), tumble_set_solver(world, &scene->solver));
    EACH_BODY (body, scene)
        for (size_t copy = 0; copy < body->copies.count && !body->robot; copy++)
            TRY_AT(body->entry, add_body(scene, body, copy, world));
    for (size_t i = 0; i < scene->robot_count; i++)
        TRY_AT(scene->robots[i].entry, tumble_add_robot(world, &scene->robots[i].def, NULL));
    for (const scene_joint *joint = scene->joints; joint < scene->joints + scene->joint_count; joint++)
        for (size_t copy = 0; copy < joint->copies.count && !joint->robot; copy++)
            TRY_AT(joint->entry, add_joint(joint, copy, world, first_body));
    for (const scene_motor *motor = scene->motors; motor < scene->motors + scene->motor_count; motor++)
        if (motor->limits)
            TRY_AT(motor->entry, scene_set_motor(world, motor, motor->motor, 0));
    return TUMBLE_OK;
}
