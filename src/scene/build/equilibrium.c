// Gathering the mass that a generated group is in equilibrium with.
#include "core/memory.h"
#include "scene/build/build.h"

// The particles of every companion that is not generated, as seen from the group's centre.
typedef struct gathered {
    vec3 centre;
    double world_softening;
    size_t count;
    vec3 *positions;
    double *masses, *softenings;
    size_t position_room, mass_room, softening_room;
} gathered;

typedef struct company {
    tumble_generator_def models[SCENE_MAX_GROUPS];
    const tumble_generator_def *model_list[SCENE_MAX_GROUPS];
    tumble_field_def fields[SCENE_MAX_FIELDS];
    const tumble_field_def *field_list[SCENE_MAX_FIELDS];
    size_t model_count, field_count;
    gathered particles;
} company;

static tumble_status gather(void *context, const group_chunk *members) {
    const tumble_particles_def *chunk = &members->points;
    gathered *all = context;
    const char *what = "the particles that a group is in equilibrium with";
    TRY(GROW(all->positions, all->position_room, all->count + chunk->count, what));
    TRY(GROW(all->masses, all->mass_room, all->count + chunk->count, what));
    TRY(GROW(all->softenings, all->softening_room, all->count + chunk->count, what));
    for (size_t i = 0; i < chunk->count; i++, all->count++) {
        all->positions[all->count] = vec3_sub(vec3_load(&chunk->positions[3 * i]), all->centre);
        all->masses[all->count] = chunk->masses[i];
        all->softenings[all->count] = chunk->softenings[i] < 0 ? all->world_softening : chunk->softenings[i];
    }
    return TUMBLE_OK;
}

static tumble_generator_def model_of(const tumble_scene *scene, const scene_group *group) {
    tumble_generator_def def = group->generated.def;
    def.seed = scene->seed;
    def.G = scene->forces.G;
    def.kernel = scene->kernel;
    def.softening = (group->softening < 0 ? scene->forces.softening : group->softening) / group->length_unit;
    return def;
}

static tumble_status add_companion(const tumble_scene *scene, companion other, company *all) {
    if (other.field) {
        tumble_field_def *field = &all->fields[all->field_count];
        *field = *other.field;
        vec3_store(field->position, vec3_of(0, 0, 0));
        all->field_list[all->field_count++] = field;
    } else if (other.group->source == SOURCE_GENERATE) {
        all->models[all->model_count] = model_of(scene, other.group);
        all->model_list[all->model_count] = &all->models[all->model_count];
        all->model_count++;
    } else {
        return scene_stream_group(scene, other.group, 0, (particle_sink){NULL, gather, &all->particles});
    }
    return TUMBLE_OK;
}

static tumble_status create_in_company(const tumble_scene *scene, const scene_group *group, tumble_generator_def def,
                                       company *all, tumble_generator **generator) {
    all->particles.centre = vec3_load(group->position);
    all->particles.world_softening = scene->forces.softening;
    for (size_t i = 0; i < group->generated.companion_count; i++)
        TRY(add_companion(scene, group->generated.companions[i], all));
    tumble_particles_def particles = tumble_default_particles();
    const tumble_particles_def *particle_list[] = {&particles};
    particles.count = all->particles.count;
    particles.positions = (const double *)all->particles.positions;
    particles.masses = all->particles.masses;
    particles.softenings = all->particles.softenings;
    def.companion_models = all->model_list;
    def.companion_model_count = all->model_count;
    def.companion_fields = all->field_list;
    def.companion_field_count = all->field_count;
    def.companion_particles = particle_list;
    def.companion_particles_count = particles.count ? 1 : 0;
    return tumble_generator_create(&def, generator);
}

tumble_status scene_make_generator(const tumble_scene *scene, const scene_group *group, tumble_id first_id,
                                   tumble_generator **generator) {
    tumble_generator_def def = model_of(scene, group);
    def.first_id = first_id;
    company *all;
    TRY(ALLOCATE(all, 1, "the models that a group is in equilibrium with"));
    tumble_status status = create_in_company(scene, group, def, all, generator);
    free(all->particles.positions);
    free(all->particles.masses);
    free(all->particles.softenings);
    free(all);
    return status;
}
