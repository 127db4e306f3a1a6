// Pouring. Each batch brings the total up to what is due by the next one, so rounding to whole grains never adds up.
#include "core/memory.h"
#include "scene/build/grains.h"

// Volumes leave out `units.mass`, which scales the rate and the density alike.
static double volume_in(const tumble_scene *scene, const scene_group *group, uint64_t steps) {
    return group->region.mass_rate * ((double)steps * scene->time_step) / group->grains.material->density;
}

// The first world's accounts are in the ledger, and the others' in this attachment, by world and then group.
static const char OTHER_ACCOUNTS[] = "pours";

// One batch, in every world.
typedef struct pouring {
    const tumble_scene *scene;
    const scene_group *group;
    tumble_world *world;
    double due, batch; // volumes: in all so far, and of one insertion
    scene_ledger ledger;
    pour_account *others;
    tumble_filling *fillings; // by world
} pouring;

static size_t other_accounts(const tumble_scene *scene) {
    return (scene->worlds - 1) * scene->group_count;
}

static pour_account *account_of(pouring *self, uint32_t index) {
    size_t group = (size_t)(self->group - self->scene->groups);
    return index ? &self->others[(index - 1) * self->scene->group_count + group] : &self->ledger.pours[group];
}

// Each pour draws from a series of its own, so that a large grain waits its turn and is never passed over.
static uint64_t next_in_series(pouring *self, uint32_t index) {
    return ((uint64_t)(self->group - self->scene->groups + 1) << 40) + account_of(self, index)->count;
}

static bool is_behind(pouring *self, uint32_t index) {
    return self->due - account_of(self, index)->volume >= sphere_volume(self->group->grains.smallest) / 2;
}

// After a hold-up it catches up at twice the rate.
static tumble_status place_all(pouring *self, grain_census *census) {
    team *team = part_team(self->world);
    for (uint32_t index = 0; index < self->scene->worlds; index++) {
        if (!is_behind(self, index))
            continue;
        TRY(part_show_members(self->world));
        TRY(scene_take_census(self->scene, self->world, census));
        tumble_fill_def def = self->group->grains.fill;
        def.volume = fmin(self->due - account_of(self, index)->volume, 2 * self->batch);
        def.first_id = next_in_series(self, index);
        TRY(scene_place_grains(self->scene, (placers){team, self->world, false}, census, self->world, index, def,
                               &self->fillings[index]));
        TRY(scene_spread_filling(team, self->group, &self->fillings[index]));
    }
    return TUMBLE_OK;
}

// Each warning is given once for the whole batch.
static bool is_first_warning(pouring *self, uint64_t warning) {
    bool is_first = !(account_of(self, 0)->warnings & warning);
    account_of(self, 0)->warnings |= warning;
    return is_first;
}

static tumble_status insert(pouring *self, uint32_t index) {
    const tumble_filling *filling = &self->fillings[index];
    pour_account *account = account_of(self, index);
    team *team = part_team(self->world);
    headcount placed;
    TRY(team_count(team, filling->count, &placed));
    uint64_t expected = tumble_count(self->world) + placed.total;
    if (placed.total) {
        TRY(part_before_adding(self->world));
        TRY(scene_add_placed(self->scene, team, self->group, filling, next_in_series(self, index), self->world, index));
        TRY(part_after_changing(self->world));
    }
    if (tumble_count(self->world) < expected && is_first_warning(self, WARNED_OF_DOMAIN))
        scene_notify(self->scene, TUMBLE_WARNING, self->group->entry,
                     "it pours grains outside the domain, which removes them");
    account->count += placed.total;
    account->volume += filling->volume;
    if (self->due - account->volume > fmax(2 * self->batch, 0.01 * self->due) &&
        is_first_warning(self, WARNED_OF_DELAY))
        scene_notify(self->scene, TUMBLE_WARNING, self->group->entry,
                     "by time %g only %.0f%% of the mass due has been poured, since its shape is crowded; widen it, "
                     "give the grains a velocity, or lower the mass_rate",
                     tumble_time(self->world), floor(100 * account->volume / self->due));
    return TUMBLE_OK;
}

// All are placed before any is added, since a look at the grains after an addition costs a step.
static tumble_status pour_all(pouring *self, grain_census *census) {
    const tumble_scene *scene = self->scene;
    size_t bytes = 0, expected = other_accounts(scene) * sizeof *self->others;
    const void *kept = tumble_attachment(self->world, OTHER_ACCOUNTS, &bytes);
    REQUIRE(!kept || bytes == expected, "the world was not built from this scene");
    if (kept)
        memcpy(self->others, kept, bytes);
    TRY(scene_read_ledger(scene, self->world, &self->ledger));
    bool is_first = world_group_named(self->world, self->group->name) < 0;
    TRY(place_all(self, census));
    for (uint32_t index = 0; index < scene->worlds; index++)
        TRY(insert(self, index));
    if (is_first && scene->damping.group_count)
        TRY(scene_apply_damping(scene, self->world, (double)tumble_steps_taken(self->world)));
    TRY(expected ? tumble_attach(self->world, OTHER_ACCOUNTS, self->others, expected) : TUMBLE_OK);
    return scene_write_ledger(scene, self->world, &self->ledger);
}

tumble_status scene_pour(const tumble_scene *scene, const scene_group *group, tumble_world *world) {
    const region_source *pour = &group->region;
    uint64_t next = MIN(tumble_steps_taken(world) + pour->every, pour->until);
    pouring self = {scene, group, world, volume_in(scene, group, next - pour->from),
                    .batch = volume_in(scene, group, pour->every) + sphere_volume(group->grains.largest)};
    grain_census census = {0};
    TRY(ALLOCATE(self.fillings, scene->worlds, "a pour"));
    for (uint32_t index = 0; index < scene->worlds; index++)
        self.fillings[index] = tumble_default_filling();
    tumble_status status = ALLOCATE(self.others, other_accounts(scene), "a pour");
    if (!status)
        status = pour_all(&self, &census);
    for (uint32_t index = 0; index < scene->worlds; index++)
        tumble_filling_free(&self.fillings[index]);
    scene_free_census(&census);
    free(self.fillings), free(self.others);
    return status;
}

uint64_t scene_count_pour(const tumble_scene *scene, const scene_group *group) {
    uint64_t end = MAX(MIN(group->region.until, scene->steps), group->region.from);
    return (uint64_t)fmin(round(volume_in(scene, group, end - group->region.from) / group->grains.mean_volume), 1e12);
}
