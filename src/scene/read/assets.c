// The files that are read with the scene: meshes, height fields, clumps, robots and the paths of driven bodies.
#include "core/memory.h"
#include "core/random.h"
#include "formats/motion_path.h"
#include "scene/read/read.h"

#include <inttypes.h>
#include <stdio.h>

// `reading` says how the file is read. Within a long list, an earlier asset that was read alike serves again.
static tumble_status find_asset(tumble_scene *scene, node *key, const char *reading, scene_asset **asset) {
    const char *path;
    char label[DOCUMENT_MAX_TEXT + 128] = "";
    uint32_t number = (uint32_t)scene->asset_count;
    TRY(scene_value_path(scene, key, &path));
    if (reading && scene->document.spare_defaults)
        (void)snprintf(label, sizeof label, "%s %s", reading, path);
    if (!scene->assets)
        TRY(DOCUMENT_ALLOCATE(&scene->document, scene->assets, SCENE_MAX_ASSETS));
    if (!*label || !name_list_find(&scene->shared_assets, label, &number)) {
        REQUIRE_AT(key, number < SCENE_MAX_ASSETS, "more than the limit of %d meshes, clumps, paths and robots",
                   SCENE_MAX_ASSETS);
        TRY(name_list_add(&scene->shared_assets, label));
        scene->assets[scene->asset_count++] = (scene_asset){key, .path = path};
    }
    scene->sharing = random_mix(scene->sharing + number + 1);
    *asset = &scene->assets[number];
    return TUMBLE_OK;
}

static tumble_status take_asset(tumble_scene *scene, node *map, const char *key, scene_asset **asset) {
    node *value;
    TRY(take_value(map, key, REQUIRED, &value));
    return find_asset(scene, value, NULL, asset);
}

static tumble_status keep_numbers(tumble_scene *scene, const double *numbers, size_t count, const double **kept) {
    double *copy;
    TRY(DOCUMENT_ALLOCATE(&scene->document, copy, count));
    *kept = memcpy(copy, numbers, count * sizeof *copy);
    return TUMBLE_OK;
}

static tumble_status read_mesh(const tumble_scene *scene, scene_asset *asset, tumble_mesh_format format, double scale) {
    TRY_AT(asset->key, tumble_mesh_read(asset->path, format, scale, &asset->mesh));
    tumble_mesh_info info = tumble_default_mesh_info();
    TRY(tumble_mesh_get_info(asset->mesh, &info));
    if (info.skipped_triangles)
        scene_notify(scene, TUMBLE_WARNING, asset->key, "%s: skipped %" PRIu64 " degenerate triangle%s", asset->path,
                     info.skipped_triangles, info.skipped_triangles == 1 ? "" : "s");
    return TUMBLE_OK;
}

tumble_status scene_take_mesh(tumble_scene *scene, node *shape, const char *kind, double scale,
                              const tumble_mesh **mesh) {
    node *map, *file;
    scene_asset *asset;
    double own_scale;
    int format = -1;
    char reading[64];
    TRY(take_map(shape, kind, REQUIRED, "file scale format", &map));
    TRY(take_value(map, "file", REQUIRED, &file));
    TRY(take_number(map, "scale", "1", POSITIVE, &own_scale));
    if (node_find(map, "format"))
        TRY(take_choice(map, "format", REQUIRED, "obj stl ply dae", &format));
    (void)snprintf(reading, sizeof reading, "mesh %d %a", format, scale * own_scale);
    TRY(find_asset(scene, file, reading, &asset));
    if (!scene->skips_assets && !asset->mesh)
        TRY(read_mesh(scene, asset, (tumble_mesh_format)(format + 1), scale * own_scale));
    *mesh = asset->mesh;
    return TUMBLE_OK;
}

tumble_status scene_take_heightfield(tumble_scene *scene, node *shape, const tumble_mesh **mesh) {
    node *map, *sizes;
    scene_asset *asset;
    double size[3] = {1, 1, 1}, *next = size;
    TRY(take_map(shape, "heightfield", REQUIRED, "file size", &map));
    TRY(take_asset(scene, map, "file", &asset));
    TRY(take_list(map, "size", REQUIRED, 2, 3, &sizes));
    EACH_CHILD (value, sizes)
        TRY(value_number(value, POSITIVE, next++));
    if (!scene->skips_assets)
        TRY_AT(asset->key, tumble_mesh_read_heights(asset->path, size, &asset->mesh));
    *mesh = asset->mesh;
    return TUMBLE_OK;
}

tumble_status scene_take_robot(tumble_scene *scene, node *entry, const tumble_robot **robot) {
    enum { MOST_PACKAGES = 100 };
    const char *packages[MOST_PACKAGES + 1] = {0}, **next = packages;
    scene_asset *asset;
    node *list;
    TRY(take_asset(scene, entry, "file", &asset));
    TRY(take_list(entry, "packages", "[]", 0, MOST_PACKAGES, &list));
    EACH_CHILD (value, list)
        TRY(scene_value_path(scene, value, next++));
    if (!scene->skips_assets)
        TRY_AT(asset->key, tumble_robot_read(asset->path, packages, &asset->robot));
    *robot = asset->robot;
    for (size_t i = 0; tumble_robot_warning(*robot, i); i++)
        scene_notify(scene, TUMBLE_WARNING, asset->key, "%s", tumble_robot_warning(*robot, i));
    return TUMBLE_OK;
}

tumble_status scene_take_clump(tumble_scene *scene, node *group, grain_kind *grains) {
    scene_asset *asset;
    double spheres[4 * TUMBLE_MAX_CLUMP_SPHERES];
    size_t count;
    TRY(take_asset(scene, group, "clump", &asset));
    grains->clump_info = tumble_default_clump_info();
    if (scene->skips_assets)
        return TUMBLE_OK;
    TRY_AT(asset->key, tumble_read_clump(asset->path, spheres, &count));
    TRY_AT(asset->key, tumble_measure_clump(spheres, count, &grains->clump_info));
    grains->fill.clump_sphere_count = count;
    return keep_numbers(scene, spheres, 4 * count, &grains->fill.clump_spheres);
}

tumble_status scene_take_motion_path(tumble_scene *scene, node *body, tumble_body_def *def) {
    scene_asset *asset;
    double *rows;
    TRY(take_asset(scene, body, "path", &asset));
    if (scene->skips_assets)
        return TUMBLE_OK;
    TRY_AT(asset->key, motion_path_read(asset->path, &rows, &def->path_rows));
    tumble_status status = keep_numbers(scene, rows, PATH_COLUMNS * def->path_rows, &def->path);
    free(rows);
    return status;
}
