// Adding and removing grains.
#include "core/memory.h"
#include "core/sized.h"
#include "world/world.h"

// What float holds with room for their squares and products.
static const double MIXED_RADIUS_RANGE = 1e12, MIXED_MASS_RANGE = 1e30;

static const clump_source LONE_SPHERE = {.least = 1, .largest = 1, .reach = 1, .lightness = 1};

tumble_status granular_open(tumble_world *world, bool with_clumps) {
    TRY(dynamics_fetch_constants(world));
    buffer **columns = world->particles.columns;
    tumble_status status = TUMBLE_OK;
    for (int column = PARTICLE_spin; column < PARTICLE_orientation && !status; column++)
        status = particles_need(world, column);
    for (int column = PARTICLE_spin; status && columns[column]; column++) // one stands for them all
        buffer_free(columns[column]), columns[column] = NULL;
    device_forget_replays(world->device);
    return status || !with_clumps ? status : particles_need(world, PARTICLE_orientation);
}

tumble_status granular_note_rows(tumble_world *world, const u32 *forms, u32 count) {
    granular *own = &world->granular;
    for (u32 first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && forms[end] == forms[first]; end++)
            continue;
        if (forms[first] == FORM_PARTICLE)
            continue;
        REQUIRE(forms[first] == FORM_SPHERE || world->particles.orientation.buffer, "clumps have no orientations");
        grain_batch batch = {world->particles.owned + first, end - first,
                             forms[first] == FORM_SPHERE ? 0 : own->templates[forms[first] - FORM_CLUMP].member_count};
        u64 spheres = own->waiting_spheres + (u64)batch.count * MAX(batch.members, 1);
        REQUIRE(own->solver.count + spheres <= TUMBLE_MAX_PARTICLES && own->solver.next_key + spheres < WALL_KEY,
                "a world holds at most %u spheres at once, and %u in its life", TUMBLE_MAX_PARTICLES, WALL_KEY - 1);
        TRY(GROW(own->batches, own->batch_capacity, own->batch_count + 1, "new grains"));
        own->batches[own->batch_count++] = batch;
        own->waiting_spheres = spheres;
        world->stale |= own->has_grains ? 0 : AFTER_COLLIDERS;
        own->has_grains = true;
    }
    return TUMBLE_OK;
}

// A batch of grains on its way in, and what the world's records will be once it is.
typedef struct arrivals {
    tumble_grains_def def;
    clump_source shape;
    u32 material;
    double *radii, *masses;
    quaternion *orientations;
    grain_extremes extremes;
    material_use use;
    bool has_outsiders;
} arrivals;

static double least_of(double so_far, double value) {
    return so_far > 0 ? fmin(so_far, value) : value;
}

static void note_mass(material_use *use, const clump_source *shape, double mass, double radius) {
    use->least_mass = least_of(use->least_mass, mass / shape->lightness);
    use->least_mass_by_radius =
        least_of(use->least_mass_by_radius, mass / shape->lightness / (radius * shape->largest));
}

tumble_status granular_note_masses(tumble_world *world) {
    const particles *table = &world->particles;
    double *masses = NULL, *radii = NULL;
    u32 *forms = NULL, *materials = NULL;
    tumble_status status;
    if (!(status = particles_download(table, PARTICLE_mass, &masses)) &&
        !(status = particles_download(table, PARTICLE_radius, &radii)) &&
        !(status = particles_download(table, PARTICLE_form, &forms)) &&
        !(status = particles_download(table, PARTICLE_material, &materials)))
        for (u32 i = 0; i < table->owned; i++)
            if (forms[i] != FORM_PARTICLE && !(materials[i] & MATERIAL_FIXED))
                note_mass(&world->materials.uses[materials[i]],
                          forms[i] == FORM_SPHERE ? &LONE_SPHERE : &world->granular.sources[forms[i] - FORM_CLUMP],
                          masses[i], radii[i]);
    free(masses), free(radii), free(forms), free(materials);
    return status;
}

static bool is_outside(const tumble_domain_def *domain, const double *position) {
    for (int axis = 0; axis < 3; axis++)
        if (!domain->periodic[axis] && (position[axis] < domain->min[axis] || position[axis] >= domain->max[axis]))
            return true;
    return false;
}

static tumble_status size_up(const tumble_world *world, arrivals *new, size_t i) {
    const tumble_grains_def *def = &new->def;
    unsigned long long id = world->next_id + i;
    double radius = def->radii ? def->radii[i] : new->shape.radius;
    double mass = def->masses ? def->masses[i]
                              : 4 * PI / 3 * radius * radius * radius * world->materials.defs[new->material].density;
    REQUIRE(isfinite(radius) && radius > 0, "the radius of grain %llu must be above zero and finite, not %g", id,
            radius);
    REQUIRE(isfinite(mass) && mass > 0, "the mass of grain %llu must be above zero and finite, not %g", id, mass);
    REQUIRE(world->device->precision == TUMBLE_PRECISION_DOUBLE ||
                (fmax(radius, 1 / radius) <= MIXED_RADIUS_RANGE && fmax(mass, 1 / mass) <= MIXED_MASS_RANGE),
            "grain %llu has radius %g and mass %g, and mixed precision takes radii within %g of 1 and masses within "
            "%g: change "
            "the units, or use double precision",
            id, radius, mass, MIXED_RADIUS_RANGE, MIXED_MASS_RANGE);
    new->radii[i] = radius, new->masses[i] = mass;
    new->extremes.least_radius = least_of(new->extremes.least_radius, radius * new->shape.least);
    new->extremes.largest_radius = fmax(new->extremes.largest_radius, radius * new->shape.largest);
    new->extremes.largest_diameter = fmax(new->extremes.largest_diameter, 2 * radius * new->shape.reach);
    if (world->granular.extremes.per_mass == 0)
        new->extremes.per_mass = least_of(new->extremes.per_mass, ldexp(1, -24 - ilogb(mass)));
    if (!def->fixed)
        note_mass(&new->use, &new->shape, mass, radius);
    new->use.has_grains = new->use.is_used = true;
    new->has_outsiders |= is_outside(&world->granular.domain, def->positions + 3 * i);
    if (!new->orientations)
        return TUMBLE_OK;
    quaternion turn = def->orientations ? quaternion_load(def->orientations + 4 * i) : quaternion_identity();
    REQUIRE(isfinite(quaternion_length(turn)) && quaternion_length(turn) > 0,
            "the orientation of grain %llu is zero or not finite", id);
    new->orientations[i] = quaternion_normalised(turn);
    return TUMBLE_OK;
}

tumble_status granular_check_extremes(const tumble_world *world, const grain_extremes *extremes) {
    double widest = pow(LEVEL_RATIO, MOST_LEVELS);
    REQUIRE(extremes->largest_radius <= widest * extremes->least_radius,
            "radii from %g to %g are more than %.0f times apart", extremes->least_radius, extremes->largest_radius,
            widest);
    return domain_check_width(&world->granular.domain, extremes->largest_diameter);
}

static tumble_status admit(tumble_world *world, arrivals *new, tumble_id *first_id) {
    const tumble_grains_def *def = &new->def;
    bool is_clump = def->clump != TUMBLE_NO_CLUMP;
    TRY(world_refresh(world, DERIVED_REMOVALS));
    TRY(granular_open(world, is_clump));
    TRY(particles_reserve(world, def->count));
    TRY(ALLOCATE(new->radii, def->count, "new grains"));
    TRY(ALLOCATE(new->masses, def->count, "new grains"));
    if (is_clump)
        TRY(ALLOCATE(new->orientations, def->count, "new grains"));
    for (size_t i = 0; i < def->count; i++)
        TRY(size_up(world, new, i));
    TRY(granular_check_extremes(world, &new->extremes));

    const u32 form = is_clump ? FORM_CLUMP + (u32)def->clump : FORM_SPHERE,
              material = new->material | (def->fixed ? MATERIAL_FIXED : 0);
    new_rows rows = {def->count,
                     {[PARTICLE_position] = def->positions,
                      [PARTICLE_velocity] = def->velocities,
                      [PARTICLE_mass] = new->masses,
                      [PARTICLE_source_id] = def->source_ids,
                      [PARTICLE_type] = def->types,
                      [PARTICLE_spin] = def->spins,
                      [PARTICLE_radius] = new->radii,
                      [PARTICLE_orientation] = new->orientations},
                     {[PARTICLE_form] = &form, [PARTICLE_material] = &material},
                     def->group ? def->group : "grains",
                     def->world_index};
    TRY(particles_add(world, &rows, first_id));
    world->granular.extremes = new->extremes;
    world->materials.uses[new->material] = new->use;
    if (box_slides(world))
        TRY(box_admit(world, world->particles.owned - (u32)def->count));
    return new->has_outsiders ? granular_count_departures(world) : TUMBLE_OK;
}

tumble_status tumble_add_grains(tumble_world *world, const tumble_grains_def *def, tumble_id *first_id) {
    arrivals new = {.def = tumble_default_grains(), .shape = LONE_SPHERE};
    TRY(sized_read(&new.def, def, "tumble_grains_def"));
    def = &new.def;
    TRY(world_check_one(world, def->world_index, "grains are added to one world at a time"));
    REQUIRE(def->positions || !def->count, "the grains' positions are NULL");
    if (def->clump == TUMBLE_NO_CLUMP) {
        REQUIRE(def->radii || !def->count, "the grains' radii are NULL");
    } else {
        REQUIRE((size_t)def->clump < world->granular.template_count, "there is no clump template %d", def->clump);
        new.shape = world->granular.sources[def->clump];
    }
    TRY(materials_find(world, def->material, &new.material));
    const tumble_material_def *material = &world->materials.defs[new.material];
    REQUIRE(def->masses || !isnan(material->density),
            "material \"%s\" has no density, which grains given no masses need", material->name);
    new.extremes = world->granular.extremes;
    new.use = world->materials.uses[new.material];
    tumble_status status = admit(world, &new, first_id);
    free(new.radii);
    free(new.masses);
    free(new.orientations);
    return status;
}

static tumble_status mark_and_remove(tumble_world *world, tumble_selection grains, u32 **rows, u32 **marks) {
    TRY(world_find_rows(world, grains, rows));
    if (grains.count == 0)
        return TUMBLE_OK;
    REQUIRE(world->granular.has_grains, "only grains can be removed, and the world has none");
    TRY(world_refresh(world, DERIVED_GRAINS | DERIVED_IDS));
    TRY(particles_download(&world->particles, PARTICLE_form, marks));
    const u32 chosen = 1U << 31;
    for (size_t i = 0; i < grains.count; i++) {
        size_t row = *rows ? (*rows)[i] : grains.first + i;
        REQUIRE((*marks)[row] != FORM_PARTICLE, "%llu is a particle, and only grains can be removed",
                (unsigned long long)world->ids[row]);
        (*marks)[row] |= chosen;
    }
    for (u32 row = 0; row < world->particles.owned; row++)
        (*marks)[row] /= chosen;
    world->mutual.is_tuned = false;
    u32 before = world->particles.owned;
    tumble_status status = granular_remove(world, *marks);
    return world->particles.owned < before ? world_put_off(status) : status;
}

tumble_status tumble_remove_grains(tumble_world *world, tumble_selection grains) {
    u32 *rows = NULL, *marks = NULL;
    tumble_status status = mark_and_remove(world, grains, &rows, &marks);
    free(rows);
    free(marks);
    return status;
}

void granular_release(granular *granular) {
    grains_release(&granular->solver);
    void *arrays[] = {granular->sources, granular->templates, granular->members,  granular->given_spheres,
                      granular->batches, granular->edits,     granular->contacts, granular->stresses};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}
