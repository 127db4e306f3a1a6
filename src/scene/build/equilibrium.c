// Gathering the mass that a generated group is in equilibrium with.
#include "core/memory.h"
#include "scene/build/stream.h"
#include "scene/generate/generator.h"

// The particles of every companion that is not generated, as seen from the group's centre.
typedef struct onlooker {
    const tumble_scene *scene;
    const scene_group *group;
    particle_visitor *visit;
    void *context;
    vec3 positions[STREAM_CHUNK];
    double softenings[STREAM_CHUNK];
} onlooker;

typedef struct company {
    tumble_generator_def models[SCENE_MAX_GROUPS];
    const tumble_generator_def *model_list[SCENE_MAX_GROUPS];
    tumble_field_def fields[SCENE_MAX_FIELDS];
    const tumble_field_def *field_list[SCENE_MAX_FIELDS];
    size_t model_count, field_count;
    bool has_particles;
    onlooker particles;
} company;

static tumble_status look_at_chunk(void *context, const group_chunk *members) {
    onlooker *self = context;
    tumble_particles_def chunk = members->points;
    for (size_t i = 0; i < chunk.count; i++) {
        self->positions[i] = vec3_sub(vec3_load(&chunk.positions[3 * i]), vec3_load(self->group->position));
        self->softenings[i] = chunk.softenings[i] < 0 ? self->scene->forces.softening : chunk.softenings[i];
    }
    chunk.positions = (const double *)self->positions, chunk.softenings = self->softenings;
    return self->visit(self->context, &chunk);
}

static tumble_status visit_particles(void *owner, particle_visitor *visit, void *context) {
    onlooker *self = owner;
    const generated_source *source = &self->group->generated;
    self->visit = visit, self->context = context;
    for (const companion *other = source->companions; other < source->companions + source->companion_count; other++)
        if (other->group && other->group->source != SOURCE_GENERATE)
            TRY(scene_stream_group(self->scene, other->group, 0,
                                   (particle_sink){.take = look_at_chunk, .context = self}));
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

static void add_companion(const tumble_scene *scene, companion other, company *all) {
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
        all->has_particles = true;
    }
}

tumble_status scene_make_generator(const tumble_scene *scene, const scene_group *group, tumble_id first_id, team *team,
                                   tumble_generator **generator) {
    company *all;
    TRY(ALLOCATE(all, 1, "the models that a group is in equilibrium with"));
    all->particles.scene = scene, all->particles.group = group;
    for (size_t i = 0; i < group->generated.companion_count; i++)
        add_companion(scene, group->generated.companions[i], all);
    tumble_particles_def particles = tumble_default_particles();
    const tumble_particles_def *particle_list[] = {&particles};
    tumble_generator_def def = model_of(scene, group);
    def.first_id = first_id;
    def.companion_models = all->model_list;
    def.companion_model_count = all->model_count;
    def.companion_fields = all->field_list;
    def.companion_field_count = all->field_count;
    def.companion_particles = particle_list;
    def.companion_particles_count = all->has_particles;
    tumble_status status = generator_create(&def, &(particle_walk){visit_particles, &all->particles}, team, generator);
    free(all);
    return status;
}
