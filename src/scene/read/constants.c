// Whether the materials state what the contact model needs, and nothing that it has no use for.
#include "scene/read/read.h"

static bool uses_restitution(const tumble_contact_def *contact) {
    return contact->model == TUMBLE_CONTACT_HERTZ ||
           (contact->model == TUMBLE_CONTACT_HOOKE && isnan(contact->damping));
}

static const char *model_name(const tumble_scene *scene) {
    return node_find(node_find(scene->root, "contact"), "model")->text;
}

static bool pair_states_restitution(const tumble_scene *scene, const char *one, const char *other) {
    for (const scene_pair *pair = scene->pairs; pair < scene->pairs + scene->pair_count; pair++)
        for (int side = 0; side < 2; side++)
            if (strcmp(pair->def.materials[side], one) == 0 && strcmp(pair->def.materials[!side], other) == 0)
                return !isnan(pair->def.restitution);
    return false;
}

// Grains touch everything, and bodies only grains.
static bool lacks_restitution(const tumble_scene *scene, const tumble_material_def *material, bool is_grain) {
    if (!uses_restitution(&scene->contact) || !isnan(material->restitution))
        return false;
    EACH_GROUP (group, scene)
        if (group->is_grains && !pair_states_restitution(scene, material->name, group->grains.material->name))
            return true;
    for (size_t i = 0; i < scene->body_count && is_grain; i++)
        if (!pair_states_restitution(scene, material->name, scene->bodies[i].material->name))
            return true;
    return false;
}

static tumble_status require_constants(const tumble_scene *scene, const node *user, const tumble_material_def *material,
                                       bool is_grain) {
    const node *entry = node_find(node_find(scene->root, "materials"), material->name);
    bool is_hertz = scene->contact.model == TUMBLE_CONTACT_HERTZ;
    const char *missing = lacks_restitution(scene, material, is_grain) ? "restitution" : NULL;
    if (is_hertz && (isnan(material->young) || isnan(material->poisson)))
        missing = isnan(material->young) ? "young" : "poisson";
    REQUIRE_AT(user, !missing || entry, "the key 'material' is missing; the %s contact model needs one with '%s'",
               model_name(scene), missing);
    REQUIRE_AT(entry, !missing, "the key '%s' is missing; the %s contact model needs it for %s", missing,
               model_name(scene), node_path(user).text);
    return TUMBLE_OK;
}

// Not an error, so that one table of materials can serve several models.
static void warn_of_idle_keys(const tumble_scene *scene, const node *entry) {
    bool is_spring = scene->contact.model == TUMBLE_CONTACT_SPRING;
    EACH_CHILD (value, entry) {
        bool is_idle = is_spring && words_find("density materials", value->key) < 0 && strcmp(value->text, "0") != 0;
        if (words_find("young poisson", value->key) >= 0)
            is_idle = scene->contact.model != TUMBLE_CONTACT_HERTZ;
        if (strcmp(value->key, "restitution") == 0)
            is_idle = !uses_restitution(&scene->contact);
        if (scene->has_dynamics &&
            words_find("friction rolling_friction twisting_friction restitution", value->key) >= 0)
            is_idle = false; // bodies use them on each other
        if (is_idle)
            scene_notify(scene, TUMBLE_WARNING, value, "has no effect under the %s contact model%s", model_name(scene),
                         !is_spring && *value->key == 'r' ? " once contact.damping is given" : "");
    }
}

static void warn_of_grains_keys(const tumble_scene *scene, const node *entry) {
    EACH_CHILD (value, entry)
        if (words_find("young poisson cohesion", value->key) >= 0)
            scene_notify(scene, TUMBLE_WARNING, value, "has no effect without grains");
}

tumble_status scene_check_constants(const tumble_scene *scene) {
    void (*warn)(const tumble_scene *, const node *) =
        scene_has_grains(scene) ? warn_of_idle_keys : warn_of_grains_keys;
    EACH_GROUP (group, scene)
        if (group->is_grains)
            TRY(require_constants(scene, group->entry, group->grains.material, true));
    for (size_t i = 0; i < scene->body_count && scene_has_grains(scene); i++)
        TRY(require_constants(scene, scene->bodies[i].entry, scene->bodies[i].material, false));
    for (size_t i = 0; i < scene->material_count; i++)
        warn(scene, scene->materials[i].entry);
    for (size_t i = 0; i < scene->pair_count; i++)
        warn(scene, scene->pairs[i].entry);
    return TUMBLE_OK;
}
