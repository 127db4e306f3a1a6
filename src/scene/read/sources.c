// A group's `file`, `list` or `generate`.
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

static tumble_status read_file(const tumble_scene *scene, node *entry, file_source *file) {
    TRY(scene_take_path(scene, entry, "file", &file->path));
    if (node_find(entry, "format"))
        TRY(scene_take_format(entry, REQUIRED, &file->format));
    if (node_find(entry, "types"))
        TRY(read_types(entry, file));
    enum { MOST_TILES = 1000 };
    node *tiles;
    uint64_t *count = file->tiles;
    TRY(take_list(entry, "tile", "[1, 1, 1]", 3, 3, &tiles));
    EACH_CHILD (axis, tiles)
        TRY(value_count(axis, 1, MOST_TILES, count++));
    return TUMBLE_OK;
}

// Defaults are not written in, since lists may be long.
static tumble_status read_particle(node *entry, list_source *list) {
    size_t index = list->count++;
    TRY(keys_expect(entry, "position velocity mass"));
    TRY(take_vector(entry, "position", REQUIRED, 3, &list->positions[3 * index]));
    if (node_find(entry, "velocity"))
        TRY(take_vector(entry, "velocity", REQUIRED, 3, &list->velocities[3 * index]));
    if (node_find(entry, "mass"))
        TRY(take_number(entry, "mass", REQUIRED, NOT_NEGATIVE, &list->masses[index]));
    return TUMBLE_OK;
}

static tumble_status read_list(node *entry, list_source *list) {
    node *particles;
    TRY(take_list(entry, "list", REQUIRED, 1, DOCUMENT_MAX_VALUES, &particles));
    TRY(DOCUMENT_ALLOCATE(entry->document, list->positions, 3 * (size_t)particles->count));
    TRY(DOCUMENT_ALLOCATE(entry->document, list->velocities, 3 * (size_t)particles->count));
    TRY(DOCUMENT_ALLOCATE(entry->document, list->masses, particles->count));
    EACH_CHILD (particle, particles)
        TRY(read_particle(particle, list));
    return TUMBLE_OK;
}

static tumble_status read_generator(node *entry, tumble_generator_def *def) {
    node *generate, *companions;
    int model;
    TRY(take_map(entry, "generate", REQUIRED,
                 "model count mass scale_radius cutoff scale_height toomre_q equilibrium_with", &generate));
    TRY(take_choice(generate, "model", REQUIRED, "plummer hernquist cold_sphere disc shell", &model));
    *def = tumble_default_generator((tumble_model)model);
    TRY(take_count(generate, "count", REQUIRED, 1, TUMBLE_MAX_PARTICLES, &def->count));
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
    bool from_file = node_find(entry, "file"), listed = node_find(entry, "list");
    bool generated = node_find(entry, "generate");
    REQUIRE_AT(entry, from_file + listed + generated == 1, "a group needs exactly one of file, list and generate");
    group->source = from_file ? SOURCE_FILE : listed ? SOURCE_LIST : SOURCE_GENERATE;
    if (from_file)
        return read_file(scene, entry, &group->file);
    return listed ? read_list(entry, &group->list) : read_generator(entry, &group->generated.def);
}
