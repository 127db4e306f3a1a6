// The `materials`, `pairs` and `contact` sections.
#include "scene/read/read.h"

#define SURFACE_KEYS "friction restitution rolling_friction twisting_friction cohesion"

static tumble_status read_restitution(node *map, double *restitution, double *speed, double *exponent) {
    node *law = node_find(map, "restitution");
    if (!law || law->kind != NODE_MAP)
        return take_number_if_given(map, "restitution", FRACTION, restitution);
    TRY(take_map(map, "restitution", REQUIRED, "coefficient reference_speed exponent", &law));
    TRY(take_number(law, "coefficient", REQUIRED, FRACTION, restitution));
    TRY(take_number(law, "reference_speed", REQUIRED, POSITIVE, speed));
    TRY(take_number(law, "exponent", REQUIRED, ANY_NUMBER, exponent));
    REQUIRE_AT(node_find(law, "exponent"), *exponent <= 0,
               "must be 0 or below: the restitution is coefficient * (speed / reference_speed)^exponent");
    return TUMBLE_OK;
}

static tumble_status read_cohesion(const tumble_scene *scene, node *map, double *surface_energy, double *strength) {
    node *cohesion;
    int is_constant;
    if (!node_find(map, "cohesion"))
        return TUMBLE_OK;
    TRY(take_map(map, "cohesion", REQUIRED, "model surface_energy strength", &cohesion));
    TRY(take_choice(cohesion, "model", REQUIRED, "jkr constant", &is_constant));
    REQUIRE_AT(cohesion, is_constant || scene->contact.model == TUMBLE_CONTACT_HERTZ,
               "JKR cohesion needs the hertz contact model");
    *surface_energy = *strength = 0;
    TRY(is_constant ? take_number(cohesion, "strength", REQUIRED, NOT_NEGATIVE, strength)
                    : take_number(cohesion, "surface_energy", REQUIRED, NOT_NEGATIVE, surface_energy));
    return keys_require_used(cohesion, "this model");
}

static tumble_status read_material(const tumble_scene *scene, node *entry, tumble_material_def *def) {
    *def = tumble_default_material();
    def->name = entry->key;
    entry->used = true;
    REQUIRE_AT(entry->parent, *def->name && strlen(def->name) <= SCENE_MAX_NAME,
               "a material's name must have 1 to %d bytes", SCENE_MAX_NAME);
    TRY(keys_expect(entry, "density young poisson " SURFACE_KEYS));
    TRY(take_number_if_given(entry, "density", POSITIVE, &def->density));
    TRY(take_number_if_given(entry, "young", POSITIVE, &def->young));
    TRY(take_number_if_given(entry, "poisson", POISSON_RATIO, &def->poisson));
    TRY(read_restitution(entry, &def->restitution, &def->restitution_speed, &def->restitution_exponent));
    TRY(take_number(entry, "friction", "0", NOT_NEGATIVE, &def->friction));
    TRY(take_number(entry, "rolling_friction", "0", NOT_NEGATIVE, &def->rolling_friction));
    TRY(take_number(entry, "twisting_friction", "0", NOT_NEGATIVE, &def->twisting_friction));
    return read_cohesion(scene, entry, &def->surface_energy, &def->cohesion_strength);
}

static const tumble_material_def *material_named(const tumble_scene *scene, const char *name) {
    for (size_t i = 0; i < scene->material_count; i++)
        if (strcmp(scene->materials[i].def.name, name) == 0)
            return &scene->materials[i].def;
    return NULL;
}

static tumble_status find_material(const tumble_scene *scene, node *value, const tumble_material_def **material) {
    const char *name;
    TRY(value_text(value, &name));
    *material = material_named(scene, name);
    const node *section = node_find(scene->root, "materials");
    REQUIRE_AT(value, section, "'%s' is not defined: the scene has no `materials`", name);
    if (!*material) {
        (void)keys_refuse_path(section, name);
        node_blame(value);
    }
    return *material ? TUMBLE_OK : TUMBLE_BAD_INPUT;
}

tumble_status scene_take_material(const tumble_scene *scene, node *map, const tumble_material_def **material) {
    static const tumble_material_def unstated = {
        .size = sizeof unstated, .name = "default", .density = NAN, .young = NAN, .poisson = NAN, .restitution = NAN};
    if (!node_find(map, "material")) {
        *material = material_named(scene, unstated.name) ? material_named(scene, unstated.name) : &unstated;
        return TUMBLE_OK;
    }
    node *value;
    TRY(take_value(map, "material", REQUIRED, &value));
    return find_material(scene, value, material);
}

static tumble_status read_pair(const tumble_scene *scene, node *entry, tumble_pair_def *def) {
    node *names;
    const tumble_material_def *first, *second;
    TRY(keys_expect(entry, "materials " SURFACE_KEYS));
    TRY(take_list(entry, "materials", REQUIRED, 2, 2, &names));
    TRY(find_material(scene, names->first, &first));
    TRY(find_material(scene, names->last, &second));
    *def = tumble_default_pair();
    def->materials[0] = MIN(first, second)->name;
    def->materials[1] = MAX(first, second)->name;
    for (const scene_pair *earlier = scene->pairs; &earlier->def != def; earlier++)
        REQUIRE_AT(names,
                   earlier->def.materials[0] != def->materials[0] || earlier->def.materials[1] != def->materials[1],
                   "this pair is listed twice");
    TRY(read_restitution(entry, &def->restitution, &def->restitution_speed, &def->restitution_exponent));
    TRY(take_number_if_given(entry, "friction", NOT_NEGATIVE, &def->friction));
    TRY(take_number_if_given(entry, "rolling_friction", NOT_NEGATIVE, &def->rolling_friction));
    TRY(take_number_if_given(entry, "twisting_friction", NOT_NEGATIVE, &def->twisting_friction));
    return read_cohesion(scene, entry, &def->surface_energy, &def->cohesion_strength);
}

static tumble_status read_contact(node *root, tumble_contact_def *def) {
    node *map;
    int model;
    TRY(take_map(root, "contact", "{}",
                 "model stiffness tangential_stiffness damping tangential_damping allow_tension shear attraction",
                 &map));
    TRY(take_choice(map, "model", "hertz", "hertz hooke spring", &model));
    def->model = (tumble_contact_model)model;
    if (def->model != TUMBLE_CONTACT_HERTZ) {
        TRY(take_number(map, "stiffness", REQUIRED, POSITIVE, &def->stiffness));
        TRY(take_number_if_given(map, "damping", NOT_NEGATIVE, &def->damping));
    }
    if (def->model == TUMBLE_CONTACT_HOOKE) {
        TRY(take_number_if_given(map, "tangential_stiffness", NOT_NEGATIVE, &def->tangential_stiffness));
        TRY(take_number_if_given(map, "tangential_damping", NOT_NEGATIVE, &def->tangential_damping));
    }
    if (def->model == TUMBLE_CONTACT_SPRING) {
        TRY(take_number(map, "shear", "0", NOT_NEGATIVE, &def->shear));
        TRY(take_number(map, "attraction", "0", ANY_NUMBER, &def->attraction));
    } else {
        TRY(take_flag(map, "allow_tension", "false", &def->allow_tension));
    }
    return keys_require_used(map, "this model");
}

static tumble_status read_each_material(tumble_scene *scene) {
    node *map;
    TRY(take_value(scene->root, "materials", REQUIRED, &map));
    REQUIRE_AT(map, map->kind == NODE_MAP, "expected a mapping, {NAME: {KEY: VALUE, ...}, ...}");
    TRY(DOCUMENT_ALLOCATE(&scene->document, scene->materials, map->count));
    EACH_CHILD (entry, map) {
        scene_material *material = &scene->materials[scene->material_count++];
        material->entry = entry;
        TRY(read_material(scene, entry, &material->def));
    }
    return TUMBLE_OK;
}

static tumble_status read_each_pair(tumble_scene *scene) {
    enum { MOST_PAIRS = 10000 };
    node *list;
    TRY(take_list(scene->root, "pairs", REQUIRED, 0, MOST_PAIRS, &list));
    TRY(DOCUMENT_ALLOCATE(&scene->document, scene->pairs, list->count));
    EACH_CHILD (entry, list) {
        scene_pair *pair = &scene->pairs[scene->pair_count++];
        pair->entry = entry;
        TRY(read_pair(scene, entry, &pair->def));
    }
    return TUMBLE_OK;
}

tumble_status scene_read_materials(tumble_scene *scene) {
    const node *materials = node_find(scene->root, "materials"), *pairs = node_find(scene->root, "pairs");
    TRY(scene_require_grains(scene, node_find(scene->root, "contact")));
    TRY(scene_require_solids(scene, materials ? materials : pairs));
    scene->contact = tumble_default_contact();
    if (node_find(scene->root, "grains"))
        TRY(read_contact(scene->root, &scene->contact));
    if (materials)
        TRY(read_each_material(scene));
    return pairs ? read_each_pair(scene) : TUMBLE_OK;
}
