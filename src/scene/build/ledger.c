#include "scene/build/grains.h"

static const char LEDGER[] = "ledger";

static size_t bytes_in_use(const tumble_scene *scene) {
    return offsetof(scene_ledger, pours) + scene->group_count * sizeof(pour_account);
}

tumble_status scene_read_ledger(const tumble_scene *scene, const tumble_world *world, scene_ledger *ledger) {
    size_t bytes = 0;
    const void *kept = tumble_attachment(world, LEDGER, &bytes);
    REQUIRE(kept && bytes == bytes_in_use(scene), "the world was not built from this scene");
    memcpy(ledger, kept, bytes);
    return TUMBLE_OK;
}

tumble_status scene_write_ledger(const tumble_scene *scene, tumble_world *world, const scene_ledger *ledger) {
    return tumble_attach(world, LEDGER, ledger, bytes_in_use(scene));
}

bool scene_find_copy(const tumble_scene *scene, const scene_ledger *ledger, tumble_id id, size_t *copy) {
    uint64_t each = ledger->first_body + scene->body_copies;
    if (id >= each * scene->worlds || id % each < ledger->first_body)
        return false;
    *copy = id % each - ledger->first_body;
    return true;
}
