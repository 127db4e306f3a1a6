// `equilibrium_with`. The generators solve for mass about one centre, with discs in one plane, so nothing else passes.
#include "scene/read/read.h"

static bool is_scaled(const scene_group *group) {
    return group->length_unit != 1 || group->mass_unit != 1 || group->velocity_unit != 1;
}

static bool is_disc(const scene_group *group) {
    return group->source == SOURCE_GENERATE && group->generated.def.model == TUMBLE_MODEL_DISC;
}

static bool shares_plane(const scene_group *group, vec3 normal) {
    const double rounding = 1e-6;
    return vec3_length(vec3_cross(scene_group_turn(group, vec3_of(0, 0, 1)), normal)) < rounding;
}

static bool shares_centre(const scene_group *group, const double position[3]) {
    return vec3_reach(vec3_sub(vec3_load(group->position), vec3_load(position))) == 0;
}

static tumble_status require_common_frame(const scene_group *group, const node *entry, companion other) {
    const char *name = entry->text;
    REQUIRE_AT(entry, !is_scaled(group), "a group in equilibrium with others cannot be scaled by `units`");
    if (other.group && other.group->source != SOURCE_GENERATE)
        return TUMBLE_OK;
    REQUIRE_AT(entry, !other.group || !is_scaled(other.group), "'%s' is generated, so it cannot be scaled by `units`",
               name);
    REQUIRE_AT(entry, shares_centre(group, other.group ? other.group->position : other.field->position),
               "'%s' must have the same position as this group", name);
    bool flat = other.group ? is_disc(other.group) : other.field->model == TUMBLE_FIELD_MIYAMOTO_NAGAI;
    vec3 normal = other.group ? scene_group_turn(other.group, vec3_of(0, 0, 1)) : vec3_of(0, 0, 1);
    REQUIRE_AT(entry, !flat || !is_disc(group) || shares_plane(group, normal), "'%s' must lie in this disc's plane",
               name);
    return TUMBLE_OK;
}

static tumble_status find_companion(const tumble_scene *scene, node *entry, companion *found) {
    const char *name;
    TRY(value_text(entry, &name));
    for (const node *earlier = entry->parent->first; earlier != entry; earlier = earlier->next)
        REQUIRE_AT(entry, strcmp(earlier->text, name) != 0, "'%s' is listed twice", name);
    const node *group = scene_find_named(node_find(scene->root, "particles"), name);
    const node *field = scene_find_named(node_find(node_find(scene->root, "gravity"), "fields"), name);
    REQUIRE_AT(entry, group || !scene_find_group(scene, name), "a model cannot be in equilibrium with grains");
    REQUIRE_AT(entry, group || field, "no group or field is named '%s'", name);
    *found = group ? (companion){.group = &scene->groups[node_position(group)]}
                   : (companion){.field = &scene->forces.fields[node_position(field)]};
    return TUMBLE_OK;
}

tumble_status scene_read_companions(tumble_scene *scene, scene_group *group) {
    generated_source *source = &group->generated;
    node *list = node_find(node_find(group->entry, "generate"), "equilibrium_with");
    if (!list)
        return TUMBLE_OK;
    TRY(DOCUMENT_ALLOCATE(&scene->document, source->companions, list->count));
    EACH_CHILD (entry, list) {
        companion other;
        TRY(find_companion(scene, entry, &other));
        if (other.group == group) // its own pull always counts
            continue;
        REQUIRE_AT(entry, other.field || scene->mutual, "'%s' exerts no pull without gravity.mutual", entry->text);
        TRY(require_common_frame(group, entry, other));
        source->companions[source->companion_count++] = other;
    }
    return TUMBLE_OK;
}
