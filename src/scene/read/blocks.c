// The keys of block steps, in `time`.
#include "scene/read/read.h"

tumble_status scene_read_blocks(tumble_scene *scene, node *time) {
    tumble_blocks_def *def = &scene->blocks;
    const node *stated = node_find(time, "blocks");
    uint64_t levels = 1;
    *def = tumble_default_blocks();
    if (!stated) {
        REQUIRE_AT(node_find(time, "accuracy"), !node_find(time, "accuracy"), "has no effect without time.blocks");
        return TUMBLE_OK;
    }
    TRY(take_count(time, "blocks", REQUIRED, 1, TUMBLE_MAX_BLOCK_LEVELS, &levels));
    TRY(take_number_or_keep(time, "accuracy", POSITIVE, &def->accuracy));
    REQUIRE_AT(node_find(time, "accuracy"), def->accuracy <= 1, "must be at most 1");
    REQUIRE_AT(stated, levels == 1 || !scene_has_contacts(scene),
               "block steps are for particles alone, and this scene has %s",
               scene_has_grains(scene) ? "grains"
               : scene->has_dynamics   ? "dynamic bodies"
                                       : "a wall that attracts");
    REQUIRE_AT(stated, levels == 1 || scene->gravity_every <= 1,
               "block steps choose when gravity is worked out, so gravity.mutual.every must be 1");
    def->levels = (int32_t)levels;
    return TUMBLE_OK;
}
