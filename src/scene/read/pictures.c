// `output.pictures`. A key that is left out stays out of the scene as run if its default is to be chosen.
#include "scene/read/keys.h"
#include "scene/read/read.h"

static tumble_status take_point(node *map, const char *key, double point[3]) {
    if (!node_find(map, key))
        return TUMBLE_OK;
    TRY(take_vector(map, key, REQUIRED, 3, point));
    REQUIRE_AT(node_find(map, key), vec3_reach(vec3_load(point)) <= 1e150, "must be within 1e150");
    return TUMBLE_OK;
}

static tumble_status take_direction(node *map, const char *key, double direction[3]) {
    TRY(take_point(map, key, direction));
    REQUIRE_AT(node_find(map, key), !node_find(map, key) || vec3_length(vec3_load(direction)) > 0, "must not be zero");
    return TUMBLE_OK;
}

static tumble_status take_between(node *map, const char *key, double least, double most, double *number) {
    TRY(take_number_if_given(map, key, ANY_NUMBER, number));
    REQUIRE_AT(node_find(map, key), !(*number < least || *number > most), "must be from %g to %g, not %g", least, most,
               *number);
    return TUMBLE_OK;
}

static tumble_status take_followed(const tumble_scene *scene, node *camera, const char **body) {
    const char *name;
    TRY(take_text(camera, "follow", &name));
    tracked_bodies found = scene_find_bodies(scene, name);
    REQUIRE_AT(node_find(camera, "follow"), found.copies.count || scene->skips_assets, "no body is named '%s'", name);
    // A link may have been merged into a body of another name.
    *body = found.link ? scene_body_of(scene, found.copies.first)->def.name : name;
    return TUMBLE_OK;
}

static tumble_status read_camera(tumble_scene *scene, node *pictures, tumble_camera *into) {
    node *camera;
    bool is_orthographic;
    TRY(take_map(pictures, "camera", REQUIRED,
                 "position target up azimuth elevation zoom field_of_view orthographic orbit follow", &camera));
    TRY(take_at_most_one(camera, "target", "follow"));
    TRY(take_at_most_one(camera, "position", "azimuth"));
    TRY(take_at_most_one(camera, "position", "elevation"));
    TRY(take_point(camera, "position", into->position));
    TRY(take_point(camera, "target", into->target));
    TRY(take_direction(camera, "up", into->up));
    TRY(take_number_if_given(camera, "azimuth", ANY_NUMBER, &into->azimuth));
    TRY(take_between(camera, "elevation", -1.5708, 1.5708, &into->elevation));
    TRY(take_between(camera, "zoom", 0.02, 1e4, &into->zoom));
    TRY(take_between(camera, "field_of_view", 1e-9, 3.1, &into->field_of_view));
    TRY(take_between(camera, "orbit", -1e150, 1e150, &into->orbit));
    TRY(take_flag(camera, "orthographic", "false", &is_orthographic));
    into->orthographic = is_orthographic;
    if (node_find(camera, "follow"))
        TRY(take_followed(scene, camera, &scene->output.followed));
    vec3 target = scene->output.followed ? vec3_of(0, 0, 0) : vec3_load(into->target);
    REQUIRE_AT(node_find(camera, "position"), !(vec3_reach(vec3_sub(vec3_load(into->position), target)) <= 1e-145),
               "the camera is at its own target");
    return TUMBLE_OK;
}

// Scenes and stored runs may hold any colour and any size, so one that cannot be drawn gives way, with a warning.
static tumble_status read_colouring(const tumble_scene *scene, node *pictures, tumble_colouring *colouring) {
    static const char choices[] = "group speed radius force stress";
    node *colour;
    const char *name;
    TRY(take_value(pictures, "colour", "group", &colour));
    TRY(take_text(pictures, "colour", &name));
    int position = words_find(choices, name);
    bool lacks_grains = position == TUMBLE_COLOUR_STRESS && !node_find(scene->root, "grains");
    *colouring = position < 0 || lacks_grains ? TUMBLE_COLOUR_GROUP : (tumble_colouring)position;
    if (lacks_grains)
        scene_notify(scene, TUMBLE_WARNING, colour, "only grains have a stress, so the colours are by group");
    else if (position < 0)
        scene_notify(scene, TUMBLE_WARNING, colour, "'%s' is none of %s, so the colours are by group", name, choices);
    return TUMBLE_OK;
}

static tumble_status read_size(const tumble_scene *scene, node *pictures, tumble_picture_def *look) {
    node *size;
    uint64_t width, height;
    TRY(take_list(pictures, "size", "[1280, 720]", 2, 2, &size));
    TRY(value_count(size->first, 1, INT32_MAX, &width));
    TRY(value_count(size->first->next, 1, INT32_MAX, &height));
    uint64_t longer = MAX(width, height), drawn = MIN(longer, TUMBLE_MAX_PICTURE_SIDE);
    look->width = (int32_t)MAX(width * drawn / longer, 1), look->height = (int32_t)MAX(height * drawn / longer, 1);
    if (drawn < longer)
        scene_notify(scene, TUMBLE_WARNING, size, "a side may be at most %d, so the pictures are %d by %d",
                     TUMBLE_MAX_PICTURE_SIDE, look->width, look->height);
    return TUMBLE_OK;
}

static tumble_status read_colours(const tumble_scene *scene, node *pictures, tumble_picture_def *look) {
    int walls;
    TRY(read_colouring(scene, pictures, &look->colouring));
    const node *range = node_find(pictures, "range"), *background = node_find(pictures, "background");
    if (range) {
        TRY(take_vector(pictures, "range", REQUIRED, 2, look->range));
        REQUIRE_AT(range, look->colouring != TUMBLE_COLOUR_GROUP, "has no effect on colours by group");
        REQUIRE_AT(range, look->range[0] < look->range[1], "must rise, not run from %g to %g", look->range[0],
                   look->range[1]);
    }
    TRY(take_point(pictures, "background", look->background));
    for (int i = 0; i < 3; i++)
        REQUIRE_AT(background, !(look->background[i] < 0 || look->background[i] > 1),
                   "red, green and blue must each be from 0 to 1");
    TRY(take_choice(pictures, "walls", "auto", "auto cutaway translucent opaque hidden", &walls));
    look->walls = (tumble_wall_look)walls;
    return TUMBLE_OK;
}

static tumble_status read_extent(node *pictures, tumble_picture_def *look) {
    node *bounds, *cut, *normal;
    if (node_find(pictures, "bounds")) {
        TRY(take_map(pictures, "bounds", REQUIRED, "min max", &bounds));
        TRY(take_point(bounds, "min", look->bounds_min));
        TRY(take_point(bounds, "max", look->bounds_max));
        for (int axis = 0; axis < 3; axis++)
            REQUIRE_AT(bounds, look->bounds_min[axis] <= look->bounds_max[axis], "needs a min, and a max no lower");
    }
    if (!node_find(pictures, "cut"))
        return TUMBLE_OK;
    TRY(take_map(pictures, "cut", REQUIRED, "normal position", &cut));
    TRY(take_value(cut, "normal", REQUIRED, &normal));
    TRY(take_direction(cut, "normal", look->cut_normal));
    return take_point(cut, "position", look->cut_point);
}

tumble_status scene_read_pictures(tumble_scene *scene, node *output, cadence fallback) {
    tumble_picture_def *look = &scene->output.look;
    node *pictures;
    uint64_t samples, world_index;
    bool shows_legend, shows_time;
    TRY(take_map(output, "pictures", REQUIRED,
                 "every interval size samples world colour range background walls camera bounds cut legend time",
                 &pictures));
    TRY(scene_take_cadence(scene, pictures, fallback, &scene->output.pictures));
    TRY(read_size(scene, pictures, look));
    TRY(take_count(pictures, "samples", "4", 1, TUMBLE_MAX_PICTURE_SAMPLES, &samples));
    TRY(take_count(pictures, "world", "0", 0, scene->worlds - 1, &world_index));
    look->samples = (int32_t)samples, look->world_index = (int32_t)world_index;
    TRY(read_colours(scene, pictures, look));
    if (node_find(pictures, "camera"))
        TRY(read_camera(scene, pictures, &look->camera));
    TRY(read_extent(pictures, look));
    TRY(take_flag(pictures, "legend", "true", &shows_legend));
    TRY(take_flag(pictures, "time", "true", &shows_time));
    look->shows_legend = shows_legend, look->shows_time = shows_time;
    return TUMBLE_OK;
}
