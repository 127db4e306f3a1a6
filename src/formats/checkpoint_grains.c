// What the grain solver holds beyond the rows, in a checkpoint.
#include "formats/checkpoint_table.h"
#include "grains/saving.h"

static const table_layout SPHERES = {"/grains/spheres",
                                     sizeof(saved_sphere),
                                     {DOUBLES(saved_sphere, velocity), DOUBLES(saved_sphere, spin),
                                      WORDS(saved_sphere, velocity_rest), WORDS(saved_sphere, is_fresh)}};
static const table_layout CLUMPS = {
    "/grains/clumps",
    sizeof(clump_state),
    {DOUBLES(clump_state, velocity), DOUBLES(clump_state, spin), DOUBLES(clump_state, momentum)}};
static const table_layout CONTACTS = {
    "/grains/contacts", sizeof(saved_contact), {WORDS(saved_contact, sphere), WORDS(saved_contact, other)}};
static const char *const SPRINGS = "/grains/springs";

static table_layout springs_of(size_t words) {
    return (table_layout){SPRINGS, words * sizeof(double), {{0, words, FIELD_DOUBLES}}};
}

static tumble_status write_saved(checkpoint_file *file, const saved_grains *saved) {
    table_layout springs = springs_of(saved->contact_count ? saved->spring_words : SLIDING_WORDS);
    TRY(hdf5_make_group(file->file, "/grains"));
    TRY(checkpoint_write_table(file, &SPHERES, saved->spheres, saved->sphere_count));
    TRY(checkpoint_write_table(file, &CLUMPS, saved->clumps, saved->clump_count));
    TRY(checkpoint_write_table(file, &CONTACTS, saved->contacts, saved->contact_count));
    return checkpoint_write_table(file, &springs, saved->springs, saved->contact_count);
}

tumble_status checkpoint_write_grains(checkpoint_file *file, tumble_world *world) {
    if (!world->granular.has_grains)
        return TUMBLE_OK;
    saved_grains saved = {0};
    tumble_status status = file->omits_members ? TUMBLE_OK : grains_save(&world->granular.solver, &saved);
    if (!status)
        status = write_saved(file, &saved);
    grains_release_saved(&saved);
    return status;
}

static tumble_status read_saved(checkpoint_file *file, tumble_world *world, saved_grains *saved) {
    u64 rows;
    size_t spring_count;
    TRY(checkpoint_read_table(file, &SPHERES, &saved->spheres, &saved->sphere_count));
    TRY(checkpoint_read_table(file, &CLUMPS, &saved->clumps, &saved->clump_count));
    TRY(checkpoint_read_table(file, &CONTACTS, &saved->contacts, &saved->contact_count));
    TRY(hdf5_shape(file->file, SPRINGS, &rows, &saved->spring_words));
    REQUIRE(rows == saved->contact_count &&
                (saved->spring_words == SLIDING_WORDS || saved->spring_words == ROLLING_WORDS ||
                 saved->spring_words == IMPACT_WORDS),
            "%s: %s does not suit the contacts", file->path, SPRINGS);
    table_layout springs = springs_of(saved->spring_words);
    TRY(checkpoint_read_table(file, &springs, &saved->springs, &spring_count));
    TRY(granular_take_rows(world));
    return checkpoint_blame(file, grains_restore(&world->granular.solver, world->particles.owned, saved));
}

tumble_status checkpoint_read_grains(checkpoint_file *file, tumble_world *world) {
    if (!world->granular.has_grains)
        return TUMBLE_OK;
    saved_grains saved = {0};
    tumble_status status = read_saved(file, world, &saved);
    grains_release_saved(&saved);
    return status;
}
