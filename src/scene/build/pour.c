// Pouring. Each batch brings the total up to what is due by the next one, so rounding to whole grains never adds up.
#include "scene/build/grains.h"

// Volumes leave out `units.mass`, which scales the rate and the density alike.
static double volume_in(const tumble_scene *scene, const scene_group *group, uint64_t steps) {
    return group->region.mass_rate * ((double)steps * scene->time_step) / group->grains.material->density;
}

static tumble_status insert(const tumble_scene *scene, const scene_group *group, tumble_world *world, double volume,
                            pour_account *account) {
    tumble_fill_def def = group->grains.fill;
    tumble_filling filling = tumble_default_filling();
    def.volume = volume;
    // Each pour draws from a series of its own, so that a large grain waits its turn and is never passed over.
    def.first_id = ((uint64_t)(group - scene->groups + 1) << 40) + account->count;
    TRY(scene_place_grains(scene, world, world, def, &filling));
    bool is_first = world_group_named(world, group->name) < 0;
    uint64_t expected = tumble_count(world) + filling.count;
    tumble_status status = filling.count ? scene_add_placed(scene, group, &filling, def.first_id, world) : TUMBLE_OK;
    if (!status && tumble_count(world) < expected && !(account->warnings & WARNED_OF_DOMAIN)) {
        account->warnings |= WARNED_OF_DOMAIN;
        scene_notify(scene, TUMBLE_WARNING, group->entry, "it pours grains outside the domain, which removes them");
    }
    account->count += filling.count;
    account->volume += filling.volume;
    tumble_filling_free(&filling);
    if (status || !is_first || !scene->damping.group_count)
        return status;
    return scene_apply_damping(scene, world, (double)tumble_steps_taken(world));
}

tumble_status scene_pour(const tumble_scene *scene, const scene_group *group, tumble_world *world) {
    const region_source *pour = &group->region;
    scene_ledger ledger;
    TRY(scene_read_ledger(scene, world, &ledger));
    pour_account *account = &ledger.pours[group - scene->groups];
    uint64_t next = MIN(tumble_steps_taken(world) + pour->every, pour->until);
    double due = volume_in(scene, group, next - pour->from);
    if (due - account->volume < sphere_volume(group->grains.smallest) / 2)
        return TUMBLE_OK;
    // After a hold-up it catches up at twice the rate.
    double batch = volume_in(scene, group, pour->every) + sphere_volume(group->grains.largest);
    TRY(insert(scene, group, world, fmin(due - account->volume, 2 * batch), account));
    if (!(account->warnings & WARNED_OF_DELAY) && due - account->volume > fmax(2 * batch, 0.01 * due)) {
        account->warnings |= WARNED_OF_DELAY;
        scene_notify(scene, TUMBLE_WARNING, group->entry,
                     "by time %g only %.0f%% of the mass due has been poured, since its shape is crowded; widen it, "
                     "give the grains a velocity, or lower the mass_rate",
                     tumble_time(world), floor(100 * account->volume / due));
    }
    return scene_write_ledger(scene, world, &ledger);
}

uint64_t scene_count_pour(const tumble_scene *scene, const scene_group *group) {
    uint64_t end = MAX(MIN(group->region.until, scene->steps), group->region.from);
    return (uint64_t)fmin(round(volume_in(scene, group, end - group->region.from) / group->grains.mean_volume), 1e12);
}
