// The files that are read with the scene: meshes, clumps and the paths of driven bodies.
#include "core/memory.h"
#include "formats/motion_path.h"
#include "scene/read/read.h"

#include <inttypes.h>

static tumble_status take_asset(tumble_scene *scene, node *map, const char *key, scene_asset **asset) {
    REQUIRE_AT(map, scene->asset_count < SCENE_MAX_ASSETS, "more than the limit of %d meshes, clumps and paths",
               SCENE_MAX_ASSETS);
    if (!scene->assets)
        TRY(DOCUMENT_ALLOCATE(&scene->document, scene->assets, SCENE_MAX_ASSETS));
    *asset = &scene->assets[scene->asset_count++];
    TRY(scene_take_path(scene, map, key, &(*asset)->path));
    (*asset)->key = node_find(map, key);
    return TUMBLE_OK;
}

static tumble_status keep_numbers(tumble_scene *scene, const double *numbers, size_t count, const double **kept) {
    double *copy;
    TRY(DOCUMENT_ALLOCATE(&scene->document, copy, count));
    *kept = memcpy(copy, numbers, count * sizeof *copy);
    return TUMBLE_OK;
}

tumble_status scene_take_mesh(tumble_scene *scene, node *shape, double scale, const tumble_mesh **mesh) {
    node *map;
    scene_asset *asset;
    double own_scale;
    int format = -1;
    TRY(take_map(shape, "mesh", REQUIRED, "file scale format", &map));
    TRY(take_asset(scene, map, "file", &asset));
    TRY(take_number(map, "scale", "1", POSITIVE, &own_scale));
    if (node_find(map, "format"))
        TRY(take_choice(map, "format", REQUIRED, "obj stl ply", &format));
    if (scene->skips_assets)
        return TUMBLE_OK;
    TRY_AT(asset->key,
           tumble_mesh_read(asset->path, (tumble_mesh_format)(format + 1), scale * own_scale, &asset->mesh));
    *mesh = asset->mesh;
    tumble_mesh_info info = tumble_default_mesh_info();
    TRY(tumble_mesh_get_info(*mesh, &info));
    if (info.skipped_triangles)
        scene_notify(scene, TUMBLE_WARNING, asset->key, "%s: skipped %" PRIu64 " degenerate triangle%s", asset->path,
                     info.skipped_triangles, info.skipped_triangles == 1 ? "" : "s");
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
