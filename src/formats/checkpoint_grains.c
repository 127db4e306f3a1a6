// What the grain solver holds beyond the rows, in a checkpoint.
#include "formats/checkpoint_slices.h"
#include "grains/saving.h"

static const table_layout SPHERES = {.dataset = "/grains/spheres",
                                     sizeof(saved_sphere),
                                     {DOUBLES(saved_sphere, velocity), DOUBLES(saved_sphere, spin),
                                      WORDS(saved_sphere, velocity_rest), WORDS(saved_sphere, is_fresh)}};
static const table_layout CLUMPS = {
    .dataset = "/grains/clumps",
    sizeof(clump_state),
    {DOUBLES(clump_state, velocity), DOUBLES(clump_state, spin), DOUBLES(clump_state, momentum)}};
static const table_layout CONTACTS = {
    .dataset = "/grains/contacts", sizeof(saved_contact), {WORDS(saved_contact, sphere), WORDS(saved_contact, other)}};
static const char *const SPRINGS = "/grains/springs";

static table_layout springs_of(size_t words) {
    return (table_layout){.dataset = SPRINGS, words * sizeof(double), {{0, words, FIELD_DOUBLES}}};
}

static const char *const WHAT = "a checkpoint";

typedef struct saving {
    saved_grains saved;
    u64 *keys;    // by which a team orders the table that is being written
    u64 *numbers; // of this rank's spheres and ghosts, among all the ranks' spheres
    u32 *forms;
} saving;

// Ghosts go, and contacts name spheres as a whole world would.
static tumble_status number_spheres(team *team, saving *self) {
    saved_grains *saved = &self->saved;
    size_t owned = 0;
    TRY(ALLOCATE(self->numbers, saved->sphere_count, WHAT));
    TRY(ALLOCATE(self->keys, MAX(saved->sphere_count, saved->contact_count), WHAT));
    for (size_t i = 0; i < saved->sphere_count; i++) {
        self->numbers[i] = saved->spheres[i].key;
        if (!saved->are_ghosts[i])
            self->keys[owned] = saved->spheres[i].key, saved->spheres[owned++] = saved->spheres[i];
    }
    collation plan;
    TRY(collation_plan(team, self->keys, owned, team->ranks, &plan));
    TRY(collation_find(&plan, FIND_PLACES, self->numbers, (u32)saved->sphere_count));
    saved->sphere_count = owned;
    for (saved_contact *own = saved->contacts; own < saved->contacts + saved->contact_count; own++)
        *own = (saved_contact){(u32)self->numbers[own->sphere],
                               own->other & WALL_KEY ? own->other : (u32)self->numbers[own->other]};
    return TUMBLE_OK;
}

static tumble_status number_slice(const checkpoint_file *file, saving *self) {
    saved_grains *saved = &self->saved;
    row_stretch spheres;
    TRY(checkpoint_find_stretch(file, saved->sphere_count, &spheres));
    TRY(ALLOCATE(self->keys, MAX(saved->sphere_count, saved->contact_count), WHAT));
    for (size_t i = 0; i < saved->sphere_count; i++)
        self->keys[i] = spheres.first + i;
    u32 first = (u32)spheres.first, features = slices_features_before(file->slice);
    for (saved_contact *own = saved->contacts; own < saved->contacts + saved->contact_count; own++)
        own->sphere += first, own->other += own->other & WALL_KEY ? features : first;
    return TUMBLE_OK;
}

static tumble_status write_clumps(checkpoint_file *file, const tumble_world *world, saving *self) {
    collation plan;
    if (file->team) {
        TRY(particles_download(&world->particles, PARTICLE_form, &self->forms));
        for (size_t row = 0, count = 0; count < self->saved.clump_count; row++)
            if (self->forms[row] >= FORM_CLUMP)
                self->keys[count++] = world->ids[row];
    }
    TRY(collation_plan(file->team, self->keys, self->saved.clump_count, file->by_id.takers, &plan));
    return checkpoint_write_members(file, &CLUMPS, &plan, self->saved.clumps);
}

static tumble_status write_contacts(checkpoint_file *file, saving *self) {
    const saved_grains *saved = &self->saved;
    u64 words = saved->contact_count ? saved->spring_words : SLIDING_WORDS;
    collation plan;
    for (size_t i = 0; i < saved->contact_count && file->team; i++)
        self->keys[i] = saved->contacts[i].sphere;
    TRY(file->team ? team_agree(file->team, TOPIC_MEMBERS, &words) : TUMBLE_OK);
    TRY(collation_plan(file->team, self->keys, saved->contact_count, file->by_id.takers, &plan));
    table_layout springs = springs_of(words);
    TRY(checkpoint_write_members(file, &CONTACTS, &plan, saved->contacts));
    return checkpoint_write_members(file, &springs, &plan, saved->springs);
}

static tumble_status write_saved(checkpoint_file *file, tumble_world *world, saving *self) {
    collation plan;
    if (!file->omits_members)
        TRY(grains_save(&world->granular.solver, world->particles.owned, &self->saved));
    TRY(file->slice ? number_slice(file, self) : file->team ? number_spheres(file->team, self) : TUMBLE_OK);
    TRY(checkpoint_make_group(file, "/grains"));
    TRY(collation_plan(file->team, self->keys, self->saved.sphere_count, file->by_id.takers, &plan));
    TRY(checkpoint_write_members(file, &SPHERES, &plan, self->saved.spheres));
    TRY(write_clumps(file, world, self));
    return write_contacts(file, self);
}

tumble_status checkpoint_write_grains(checkpoint_file *file, tumble_world *world) {
    if (!world->granular.has_grains)
        return TUMBLE_OK;
    saving self = {0};
    tumble_status status = write_saved(file, world, &self);
    grains_release_saved(&self.saved);
    free(self.keys), free(self.numbers), free(self.forms);
    return status;
}

static tumble_status find_contacts(checkpoint_file *file, row_stretch spheres, row_stretch *contacts) {
    size_t width;
    *contacts = (row_stretch){0};
    TRY(hdf5_shape(file->file, CONTACTS.dataset, &contacts->total, &width));
    u64 end = contacts->total;
    if (team_rank(file->team) > 0)
        TRY(checkpoint_count_below(file, CONTACTS.dataset, contacts->total, 2, spheres.first, &contacts->first));
    if (team_rank(file->team) < team_ranks(file->team) - 1)
        TRY(checkpoint_count_below(file, CONTACTS.dataset, contacts->total, 2, spheres.first + spheres.count, &end));
    REQUIRE(contacts->first <= end, "%s: its contacts are out of order", file->path);
    contacts->count = end - contacts->first;
    return TUMBLE_OK;
}

static tumble_status read_contacts(checkpoint_file *file, row_stretch spheres, saved_grains *saved) {
    row_stretch contacts;
    u64 rows;
    TRY(find_contacts(file, spheres, &contacts));
    TRY(checkpoint_read_members(file, &CONTACTS, contacts, &saved->contacts));
    saved->contact_count = contacts.count;
    u32 features = file->slice ? slices_features_before(file->slice) : 0;
    for (saved_contact *own = saved->contacts; own < saved->contacts + contacts.count; own++)
        own->sphere -= (u32)spheres.first, own->other -= own->other & WALL_KEY ? features : 0;
    TRY(hdf5_shape(file->file, SPRINGS, &rows, &saved->spring_words));
    REQUIRE(rows == contacts.total && (saved->spring_words == SLIDING_WORDS || saved->spring_words == ROLLING_WORDS ||
                                       saved->spring_words == IMPACT_WORDS),
            "%s: %s does not suit the contacts", file->path, SPRINGS);
    table_layout springs = springs_of(saved->spring_words);
    return checkpoint_read_members(file, &springs, contacts, &saved->springs);
}

// A sphere's number in the file becomes its key.
static tumble_status read_saved(checkpoint_file *file, tumble_world *world, saved_grains *saved) {
    granular *grains = &world->granular;
    row_stretch spheres, clumps;
    saved->sphere_count = grains->waiting_spheres;
    for (size_t i = 0; i < grains->batch_count; i++)
        saved->clump_count += grains->batches[i].members ? grains->batches[i].count : 0;
    TRY(checkpoint_find_stretch(file, saved->sphere_count, &spheres));
    TRY(checkpoint_find_stretch(file, saved->clump_count, &clumps));
    REQUIRE(spheres.total < WALL_KEY, "%s: it has more than %u spheres", file->path, WALL_KEY - 1);
    TRY(checkpoint_read_members(file, &SPHERES, spheres, &saved->spheres));
    TRY(checkpoint_read_members(file, &CLUMPS, clumps, &saved->clumps));
    TRY(read_contacts(file, spheres, saved));
    grains->solver.next_key = (u32)spheres.first;
    TRY(granular_take_rows(world));
    grains->solver.next_key = (u32)spheres.total;
    return checkpoint_blame(file, grains_restore(&grains->solver, world->particles.owned, saved));
}

tumble_status checkpoint_read_grains(checkpoint_file *file, tumble_world *world) {
    if (!world->granular.has_grains)
        return TUMBLE_OK;
    saved_grains saved = {0};
    tumble_status status = read_saved(file, world, &saved);
    grains_release_saved(&saved);
    return status;
}
