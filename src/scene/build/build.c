// From a scene to its world: particles, then grains, then bodies and robots, so that ids run in the scene's order.
#include "core/memory.h"
#include "scene/build/grains.h"
#include "scene/build/mechanisms.h"
#include "world/world.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct builder {
    const tumble_scene *scene;
    tumble_world_def def;
    team *team; // NULL, or each rank builds a share
    tumble_world *world;
    const scene_group *group; // being added
    tumble_id first_id;       // its
    bool holds_first;         // of its members
    scene_load load;          // of all the ranks
} builder;

static uint64_t share_of(const builder *self, uint64_t count) {
    uint64_t ranks = team_ranks(self->team);
    return count / ranks + (count % ranks != 0);
}

static uint32_t count_held_worlds(const builder *self) {
    world_range held = slice_worlds(self->world);
    return held.end - held.first;
}

// Ranks on one machine have its memory between them.
static tumble_status find_room(const builder *self, tumble_device_info *device, uint64_t *room) {
    TRY(tumble_world_device(self->world, device));
    bool is_mapped = self->def.device.memory == TUMBLE_MEMORY_MAPPED;
    *room = is_mapped ? memory_limit() : device->memory_bytes;
    const team *team = self->team ? self->team : self->world->slicers;
    *room /= team && (is_mapped || !device->is_gpu) ? (uint64_t)team->link.local_ranks : 1;
    return TUMBLE_OK;
}

// Refuses at once what would otherwise fill the memory piece by piece. `count` and `what` are for the message.
static tumble_status require_memory(const builder *self, scene_load load, uint64_t count, const char *what) {
    const double gibibyte = 1 << 30;
    uint64_t needed, room;
    tumble_device_info device = {.size = sizeof device};
    TRY(find_room(self, &device, &room));
    uint32_t worlds = count_held_worlds(self);
    load = (scene_load){share_of(self, load.particles * worlds), share_of(self, load.spheres * worlds)};
    tumble_world_def def = self->def;
    def.worlds = (int32_t)worlds;
    TRY(scene_estimate_memory(self->scene, &def, load, &needed));
    if (needed > room)
        return FAIL(TUMBLE_NO_MEMORY, "too little memory: %" PRIu64 " %s need %.1f GiB, and %s has %.1f GiB%s", count,
                    what, (double)needed / gibibyte, device.name, (double)room / gibibyte,
                    self->team ? " for each" : "");
    return TUMBLE_OK;
}

static tumble_status require_room(void *context, uint64_t more) {
    const builder *self = context;
    char what[64];
    (void)snprintf(what, sizeof what, self->team ? "%s on each of %u ranks" : "%s",
                   self->group->is_grains ? "grains" : "particles", team_ranks(self->team));
    uint32_t worlds = count_held_worlds(self);
    uint64_t count = share_of(self, MIN(self->world->next_id + more, UINT64_MAX / worlds) * worlds);
    REQUIRE(count <= TUMBLE_MAX_PARTICLES, "%" PRIu64 " %s are more than the limit of %u", count, what,
            TUMBLE_MAX_PARTICLES);
    return require_memory(self, scene_load_with(self->load, self->group, more), count, what);
}

static tumble_status make_room(void *context, uint64_t more) {
    const builder *self = context;
    TRY(require_room(context, more));
    return self->group->is_grains ? TUMBLE_OK : tumble_reserve_particles(self->world, share_of(self, more));
}

static tumble_status add_chunk(void *context, const group_chunk *chunk) {
    builder *self = context;
    TRY(require_room(context, chunk->points.count));
    self->load = scene_load_with(self->load, self->group, chunk->points.count);
    self->holds_first |= self->world->next_id == self->first_id;
    return self->group->is_grains ? scene_add_grains(self->world, self->group, chunk, NULL)
                                  : tumble_add_particles(self->world, &chunk->points, NULL);
}

static tumble_status pass_over(void *context, uint64_t count) {
    builder *self = context;
    self->load = scene_load_with(self->load, self->group, count);
    return scene_pass_over(self->world, self->group, count);
}

static tumble_status add_stream(builder *self) {
    particle_sink sink = {make_room, add_chunk, self, self->team, pass_over};
    self->holds_first = false;
    TRY(scene_stream_group(self->scene, self->group, self->first_id, sink));
    return part_pool_records(self->team, self->world, self->holds_first);
}

static tumble_status add_fill(builder *self) {
    const scene_group *group = self->group;
    uint64_t expected;
    TRY(tumble_estimate_fill(&group->grains.fill, &expected));
    TRY(require_room(self, expected));
    TRY(scene_fill(self->scene, self->team, group, self->first_id, &self->def.device, self->world));
    self->load = scene_load_with(self->load, group, self->world->next_id - self->first_id);
    return TUMBLE_OK;
}

// So that one which cannot work is refused now, and not when it begins.
static tumble_status check_pour(const scene_group *group) {
    tumble_fill_def def = group->grains.fill;
    uint64_t count;
    def.count = 1;
    return tumble_estimate_fill(&def, &count);
}

static tumble_status add_group(builder *self, const scene_group *group) {
    self->group = group, self->first_id = self->world->next_id;
    if (group->source == SOURCE_POUR)
        return check_pour(group);
    TRY(group->source == SOURCE_FILL ? add_fill(self) : add_stream(self));
    vec3 spin = vec3_load(group->spin);
    return vec3_reach(spin) > 0 ? scene_group_add_spin(self->team, self->world, group, spin) : TUMBLE_OK;
}

static tumble_status set_domain(const tumble_scene *scene, team *team, tumble_world *world) {
    const node *domain = node_find(scene->root, "domain");
    if (!domain)
        return TUMBLE_OK;
    uint64_t before = tumble_count(world);
    TRY_AT(domain, tumble_set_domain(world, &scene->domain));
    headcount removed;
    TRY(team_count(team, before - tumble_count(world), &removed));
    bool is_one = removed.total == 1;
    const char *grains = is_one ? "grain" : "grains", *particles = is_one ? "particle" : "particles",
               *either = is_one ? "particle or grain" : "particles or grains";
    if (removed.total)
        scene_notify(scene, TUMBLE_WARNING, domain, "removed %" PRIu64 " %s that start%s outside it", removed.total,
                     !scene->particle_group_count ? grains
                     : scene_has_grains(scene)    ? either
                                                  : particles,
                     is_one ? "s" : "");
    return TUMBLE_OK;
}

// The domain comes last, so that no grain is wrapped or removed while groups are placed and spun.
static tumble_status add_surroundings(const tumble_scene *scene, team *team, tumble_world *world) {
    scene_ledger ledger = {.first_body = world->next_id};
    TRY(scene_add_mechanisms(scene, world, ledger.first_body));
    TRY(set_domain(scene, team, world));
    for (const scene_probe *probe = scene->output.probes; probe < scene->output.probes + scene->output.probe_count;
         probe++) {
        uint32_t plane;
        for (int32_t index = 0; index < (int32_t)scene->worlds && probe->type == PROBE_FLOW; index++)
            TRY_AT(probe->entry, tumble_add_flow_plane(world, index, probe->position, probe->normal, &plane));
    }
    return scene_write_ledger(scene, world, &ledger);
}

static tumble_status fill_world(const tumble_scene *scene, builder *self) {
    if (scene->has_dynamics)
        TRY_AT(scene->bodies->entry->parent,
               require_memory(self, self->load, scene->body_copies * count_held_worlds(self), "bodies"));
    TRY(tumble_set_blocks(self->world, &scene->blocks));
    TRY(scene_add_fields(scene, self->world));
    TRY(scene_add_materials(scene, self->world));
    EACH_GROUP (group, scene)
        TRY_AT(group->entry, add_group(self, group));
    TRY(scene_has_contacts(scene) ? add_surroundings(scene, self->team, self->world)
                                  : set_domain(scene, self->team, self->world));
    TRY_AT(node_find(scene->root, "damping"), scene_apply_damping(scene, self->world, 0));
    if (scene->worlds == 1)
        return TUMBLE_OK;
    TRY_AT(node_find(scene->root, "worlds"), tumble_copy_first_world(self->world));
    return tumble_mark_start(self->world);
}

tumble_status tumble_scene_build(const tumble_scene *scene, const tumble_device_def *device, tumble_world **world) {
    REQUIRE(scene && world, "the scene, or the place for its world, is NULL");
    return scene_build(scene, device, NULL, world);
}

tumble_status scene_build(const tumble_scene *scene, const tumble_device_def *device, team *team,
                          tumble_world **world) {
    builder self = {scene, .team = scene->worlds == 1 ? team : NULL,
                    .def = scene_world_def(scene, device ? *device : tumble_default_device())};
    self.def.worlds = (int32_t)scene->worlds;
    TRY(tumble_world_create(&self.def, world));
    self.world = *world;
    self.world->slicers = self.team ? NULL : team;
    tumble_status status = fill_world(scene, &self);
    if (status)
        tumble_world_destroy(*world), *world = NULL;
    return status;
}
