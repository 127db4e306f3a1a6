// What parts cannot do.
#include "scene/read/values.h"
#include "scene/run/crew/crew.h"

#define ONE_DEVICE_ONLY(what) what " on one device only"

tumble_status crew_check_scene(const tumble_scene *scene) {
    const node *root = scene->root, *domain = node_find(root, "domain");
    REQUIRE_AT(node_find(root, "worlds"), scene->worlds == 1, ONE_DEVICE_ONLY("a batch runs"));
    REQUIRE_AT(node_find(root, "time"), scene->blocks.levels <= 1, ONE_DEVICE_ONLY("block steps run"));
    REQUIRE_AT(domain, scene->domain.strain_rate == 0 && scene->domain.orbit == 0,
               ONE_DEVICE_ONLY("a sheared or orbiting domain runs"));
    REQUIRE_AT(domain, !scene->domain.remove_outside || !scene->particle_group_count,
               ONE_DEVICE_ONLY("particles are removed"));
    REQUIRE_AT(node_find(root, "damping"), !scene->damping.internal, ONE_DEVICE_ONLY("internal damping runs"));
    REQUIRE_AT(node_find(root, "gravity"), !scene->mutual || !(scene->attracting_copies || scene->has_dynamics),
               ONE_DEVICE_ONLY("bodies attract"));
    EACH_GROUP (group, scene)
        REQUIRE_AT(group->entry, !group->is_grains || group->grains.clump == TUMBLE_NO_CLUMP,
                   ONE_DEVICE_ONLY("clumps run"));
    return TUMBLE_OK;
}
