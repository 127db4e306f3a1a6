// Finding a scene's robots in its world.
#include "scene/build/grains.h"

const char *tumble_scene_robot_name(const tumble_scene *scene, size_t index) {
    return scene && index < scene->robot_count ? scene->robots[index].def.name : NULL;
}

tumble_status tumble_scene_find_robot(const tumble_scene *scene, const tumble_world *world, const char *name,
                                      tumble_placed_robot *placed) {
    uint32_t number;
    scene_ledger ledger;
    REQUIRE(scene && world && name && placed, "the scene, the world, the name or the place for the robot is NULL");
    REQUIRE(name_list_find(&scene->robot_names, name, &number), "the scene has no robot called \"%.200s\"", name);
    TRY(scene_read_ledger(scene, world, &ledger));
    const scene_robot *robot = &scene->robots[number];
    // Robots' joints come first, and none is repeated.
    *placed = (tumble_placed_robot){robot->def.robot, ledger.first_body + scene->bodies[robot->first_body].copies.first,
                                    robot->first_joint};
    return TUMBLE_OK;
}
