// A group's `file`, `list` or `generate`.
#include "core/memory.h"
#include "scene/read/read.h"

#include <ctype.h>

static tumble_status read_type(node *entry, uint64_t *type) {
    if (!isalpha((unsigned char)*entry->text))
        return value_count(entry, 0, UINT32_MAX, type);
    int position;
    TRY(value_choice(entry, "gas dark disc bulge star", &position));
    *type = (uint64_t)position;
    return TUMBLE_OK;
}

static tumble_status read_types(node *entry, file_source *file) {
    enum { MOST_TYPES = 256 };
    node *list;
    TRY(take_list(entry, "types", REQUIRED, 1, MOST_TYPES, &list));
    TRY(DOCUMENT_ALLOCATE(entry->document, file->types, list->count));
    EACH_CHILD (type, list)
        TRY(read_type(type, &file->types[file->type_count++]));
    return TUMBLE_OK;
}

static tumble_status read_group_names(node *entry, file_source *file) {
    node *list;
    const char *name;
    TRY(take_list(entry, "groups", REQUIRED, 1, SCENE_MAX_GROUPS, &list));
    EACH_CHILD (group, list)
        TRY(value_text(group, &name));
    file->groups = list;
    return TUMBLE_OK;
}

static tumble_status read_file(const tumble_scene *scene, node *entry, file_source *file) {
    TRY(scene_take_path(scene, entry, "file", &file->path));
    if (node_find(entry, "format"))
        TRY(scene_take_format(entry, REQUIRED, &file->format));
    if (node_find(entry, "types"))
        TRY(read_types(entry, file));
    if (node_find(entry, "groups"))
        TRY(read_group_names(entry, file));
    enum { MOST_TILES = 1000 };
    node *tiles;
    uint64_t *count = file->tiles;
    TRY(take_list(entry, "tile", "[1, 1, 1]", 3, 3, &tiles));
    EACH_CHILD (axis, tiles)
        TRY(value_count(axis, 1, MOST_TILES, count++));
    return TUMBLE_OK;
}

static tumble_status read_grain(node *entry, list_source *list, size_t index) {
    if (node_find(entry, "radius"))
        TRY(take_number(entry, "radius", REQUIRED, POSITIVE, &list->radii[index]));
    if (node_find(entry, "spin"))
        TRY(take_vector(entry, "spin", REQUIRED, 3, &list->spins[3 * index]));
    list->orientations[4 * index] = 1;
    if (!node_find(entry, "orientation"))
        return TUMBLE_OK;
    REQUIRE_AT(node_find(entry, "orientation"), node_find(entry->parent->parent, "clump"), "applies only to clumps");
    return scene_take_orientation(entry, &list->orientations[4 * index]);
}

// Defaults are not written in, since lists may be long.
static tumble_status read_particle(node *entry, bool is_grain, list_source *list) {
    size_t index = list->count++;
    TRY(keys_expect(entry, is_grain ? "position velocity mass radius spin orientation" : "position velocity mass"));
    TRY(take_vector(entry, "position", REQUIRED, 3, &list->positions[3 * index]));
    if (node_find(entry, "velocity"))
        TRY(take_vector(entry, "velocity", REQUIRED, 3, &list->velocities[3 * index]));
    if (node_find(entry, "mass"))
        TRY(take_number(entry, "mass", REQUIRED, is_grain ? POSITIVE : NOT_NEGATIVE, &list->masses[index]));
    return is_grain ? read_grain(entry, list, index) : TUMBLE_OK;
}

static tumble_status read_list(node *entry, bool is_grains, list_source *list) {
    node *particles;
    TRY(take_list(entry, "list", REQUIRED, 1, DOCUMENT_MAX_VALUES, &particles));
    TRY(DOCUMENT_ALLOCATE(entry->document, list->positions, 3 * (size_t)particles->count));
    TRY(DOCUMENT_ALLOCATE(entry->document, list->velocities, 3 * (size_t)particles->count));
    TRY(DOCUMENT_ALLOCATE(entry->document, list->masses, particles->count));
    if (is_grains) {
        TRY(DOCUMENT_ALLOCATE(entry->document, list->radii, particles->count));
        TRY(DOCUMENT_ALLOCATE(entry->document, list->spins, 3 * (size_t)particles->count));
        TRY(DOCUMENT_ALLOCATE(entry->document, list->orientations, 4 * (size_t)particles->count));
    }
    EACH_CHILD (particle, particles)
        TRY(read_particle(particle, is_grains, list));
    return TUMBLE_OK;
}

static tumble_status read_generator(node *entry, tumble_generator_def *def) {
    node *generate, *companions;
    int model;
    TRY(take_map(entry, "generate", REQUIRED,
                 "model count mass scale_radius cutoff scale_height toomre_q equilibrium_with", &generate));
    TRY(take_choice(generate, "model", REQUIRED, "plummer hernquist cold_sphere disc shell", &model));
    *def = tumble_default_generator((tumble_model)model);
    TRY(take_count(generate, "count", REQUIRED, 1, SCENE_MAX_MEMBERS, &def->count));
    TRY(take_number_or_keep(generate, "mass", NOT_NEGATIVE, &def->mass));
    TRY(take_number_or_keep(generate, "scale_radius", POSITIVE, &def->scale_radius));
    if (def->model != TUMBLE_MODEL_COLD_SPHERE && node_find(generate, "cutoff"))
        TRY(take_number(generate, "cutoff", REQUIRED, POSITIVE, &def->cutoff));
    if (def->model == TUMBLE_MODEL_DISC) {
        def->scale_height = def->scale_radius / 10;
        TRY(take_number_or_keep(generate, "scale_height", POSITIVE, &def->scale_height));
        TRY(take_number_or_keep(generate, "toomre_q", NOT_NEGATIVE, &def->toomre_q));
    }
    if (def->model != TUMBLE_MODEL_COLD_SPHERE && def->model != TUMBLE_MODEL_SHELL)
        TRY(take_list(generate, "equilibrium_with", "[]", 0, SCENE_MAX_GROUPS, &companions));
    return keys_require_used(generate, "this model");
}

tumble_status scene_read_source(tumble_scene *scene, scene_group *group) {
    node *entry = group->entry;
    static const char *const keys[] = {[SOURCE_FILE] = "file",
                                       [SOURCE_LIST] = "list",
                                       [SOURCE_GENERATE] = "generate",
                                       [SOURCE_FILL] = "fill",
                                       [SOURCE_POUR] = "pour"};
    int found = 0;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (node_find(entry, keys[i])) {
            group->source = (group_source)i;
            found++;
        }
    REQUIRE_AT(entry, found == 1, "a group needs exactly one of %s",
               group->is_grains ? "file, list, fill and pour" : "file, list and generate");
    if (group->source == SOURCE_FILE)
        return read_file(scene, entry, &group->file);
    if (group->source == SOURCE_LIST)
        return read_list(entry, group->is_grains, &group->list);
    return group->source == SOURCE_GENERATE ? read_generator(entry, &group->generated.def) : TUMBLE_OK;
}
