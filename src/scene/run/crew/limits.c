// What a crew cannot do.
#include "scene/read/values.h"
#include "scene/run/crew/crew.h"

tumble_status crew_check_scene(const tumble_scene *scene, u32 ranks) {
    if (scene->worlds == 1)
        return TUMBLE_OK;
    REQUIRE_AT(node_find(scene->root, "worlds"), scene->worlds >= ranks,
               "a batch is split by world, so %u worlds are too few for %u ranks", scene->worlds, ranks);
    u32 drawable = slice_of_rank(scene->worlds, 0, ranks).end;
    REQUIRE_AT(node_find(scene->root, "output"), (u32)scene->output.look.world_index < drawable,
               "rank 0 draws the pictures, so on %u ranks their `world` must be below %u", ranks, drawable);
    EACH_GROUP (group, scene)
        REQUIRE_AT(group->entry, group->source != SOURCE_POUR, "a batch with a pour runs on one device only");
    return TUMBLE_OK;
}
