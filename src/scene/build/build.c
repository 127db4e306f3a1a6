// From a scene to its world.
#include "scene/build/build.h"

#include "core/memory.h"

#include <inttypes.h>

tumble_world_def scene_world_def(const tumble_scene *scene, tumble_device_def device) {
    tumble_world_def def = tumble_default_world();
    def.device = device;
    def.precision = scene->precision;
    def.time_step = scene->time_step;
    memcpy(def.gravity.uniform, scene->forces.uniform, sizeof def.gravity.uniform);
    def.gravity.mutual = scene->mutual;
    def.gravity.G = scene->forces.G;
    def.gravity.softening = scene->forces.softening;
    def.gravity.kernel = scene->kernel;
    def.gravity.method = scene->method;
    return def;
}

typedef struct builder {
    tumble_world_def def;
    tumble_world *world;
} builder;

// Refuses at once what would otherwise fill the memory chunk by chunk.
static tumble_status require_room(void *context, uint64_t more) {
    const double gibibyte = 1 << 30;
    const builder *self = context;
    uint64_t count = tumble_count(self->world) + more, needed;
    REQUIRE(count <= TUMBLE_MAX_PARTICLES, "%" PRIu64 " particles are more than the limit of %u", count,
            TUMBLE_MAX_PARTICLES);
    tumble_device_info device = {.size = sizeof device};
    TRY(tumble_world_device(self->world, &device));
    TRY(tumble_estimate_memory(&self->def, count, &needed));
    uint64_t room = self->def.device.memory == TUMBLE_MEMORY_MAPPED ? memory_limit() : device.memory_bytes;
    if (needed > room)
        return FAIL(TUMBLE_NO_MEMORY, "too little memory: %" PRIu64 " particles need %.1f GiB, and %s has %.1f GiB",
                    count, (double)needed / gibibyte, device.name, (double)room / gibibyte);
    return TUMBLE_OK;
}

static tumble_status add_particles(void *context, const tumble_particles_def *particles) {
    TRY(require_room(context, particles->count));
    return tumble_add_particles(((builder *)context)->world, particles, NULL);
}

static tumble_status add_group(const tumble_scene *scene, const scene_group *group, builder *self) {
    particle_sink sink = {require_room, add_particles, self};
    TRY(scene_stream_group(scene, group, tumble_count(self->world), sink));
    vec3 spin = vec3_load(group->spin);
    return vec3_reach(spin) > 0 ? scene_group_add_spin(self->world, group->name, spin) : TUMBLE_OK;
}

static tumble_status fill_world(const tumble_scene *scene, builder *self) {
    const node *field = node_find(node_find(scene->root, "gravity"), "fields")->first;
    for (size_t i = 0; i < scene->field_count; i++, field = field->next)
        TRY_AT(field, tumble_add_field(self->world, &scene->forces.fields[i], NULL));
    for (size_t i = 0; i < scene->group_count; i++)
        TRY_AT(scene->groups[i].entry, add_group(scene, &scene->groups[i], self));
    tumble_damping_def damping = scene->damping;
    damping.linear = scene->forces.damping;
    TRY_AT(node_find(scene->root, "damping"), tumble_set_damping(self->world, TUMBLE_ALL_WORLDS, &damping));
    return TUMBLE_OK;
}

tumble_status tumble_scene_build(const tumble_scene *scene, const tumble_device_def *device, tumble_world **world) {
    REQUIRE(scene && world, "the scene, or the place for its world, is NULL");
    *world = NULL;
    builder self = {scene_world_def(scene, device ? *device : tumble_default_device()), NULL};
    TRY(tumble_world_create(&self.def, &self.world));
    tumble_status status = fill_world(scene, &self);
    if (status)
        tumble_world_destroy(self.world);
    else
        *world = self.world;
    return status;
}
