// A URDF's collision shapes.
#include "core/memory.h"
#include "formats/mesh_reader.h"
#include "formats/urdf.h"
#include "geometry/shape.h"

#include <stdio.h>

enum { MOST_MESHES = 10000 };

static tumble_status find_or_read_mesh(urdf_reader *self, const char *filename, vec3 scale, const tumble_mesh **mesh) {
    tumble_robot *robot = self->robot;
    char path[PATH_MAX], key[PATH_MAX + 100];
    uint32_t number = robot->mesh_paths.count;
    TRY(urdf_find_mesh(self, filename, path));
    (void)snprintf(key, sizeof key, "%a %a %a %s", scale.x, scale.y, scale.z, path);
    if (!name_list_find(&self->mesh_keys, key, &number)) {
        REQUIRE(number < MOST_MESHES, "more than the limit of %d meshes, counting each scale of one", MOST_MESHES);
        TRY(memory_grow((void *)&robot->meshes, &self->mesh_capacity, (size_t)number + 1, sizeof(void *),
                        "a robot's meshes"));
        TRY(name_list_add(&self->mesh_keys, key));
        TRY(name_list_add(&robot->mesh_paths, path));
        TRY(mesh_read_scaled(path, TUMBLE_MESH_AUTO, scale, &robot->meshes[number]));
    }
    *mesh = robot->meshes[number];
    return TUMBLE_OK;
}

static tumble_status read_mesh(urdf_reader *self, const xml_element *element, tumble_shape_def *def) {
    const char *filename;
    double scale[3] = {1, 1, 1};
    TRY(urdf_text(element, "filename", &filename));
    TRY(urdf_numbers_if_given(self, element, "scale", 3, scale));
    URDF_REQUIRE(element, scale[0] != 0 && scale[1] != 0 && scale[2] != 0, "a scale of zero flattens it");
    tumble_status status = find_or_read_mesh(self, filename, vec3_load(scale), &def->mesh);
    if (status)
        (void)urdf_blame(element);
    return status;
}

static tumble_status read_geometry(urdf_reader *self, const xml_element *element, tumble_shape_def *def) {
    static const char *const kinds[] = {[TUMBLE_SHAPE_SPHERE] = "sphere",
                                        [TUMBLE_SHAPE_BOX] = "box",
                                        [TUMBLE_SHAPE_CAPSULE] = "capsule",
                                        [TUMBLE_SHAPE_CYLINDER] = "cylinder",
                                        [TUMBLE_SHAPE_MESH] = "mesh"};
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && (!kinds[kind] || strcmp(kinds[kind], element->name) != 0))
        kind++;
    URDF_REQUIRE(element, kind < COUNT_OF(kinds), "a collision shape is a box, sphere, cylinder, capsule or mesh");
    *def = tumble_default_shape((tumble_shape_kind)kind);
    if (kind == TUMBLE_SHAPE_MESH)
        return read_mesh(self, element, def);
    if (kind == TUMBLE_SHAPE_BOX)
        return urdf_numbers(self, element, "size", 3, def->sides);
    TRY(urdf_numbers(self, element, "radius", 1, &def->radius));
    return kind == TUMBLE_SHAPE_SPHERE ? TUMBLE_OK : urdf_numbers(self, element, "length", 1, &def->length);
}

// Files mark a frame with such a shape.
static bool has_no_size(const tumble_shape_def *def) {
    return !def->mesh && def->radius == 0 && vec3_reach(vec3_load(def->sides)) == 0;
}

tumble_status urdf_read_collision(urdf_reader *self, const xml_element *collision) {
    tumble_robot *robot = self->robot;
    const xml_element *geometry;
    tumble_shape_def def;
    pose origin;
    shape checked;
    TRY(urdf_child(collision, "geometry", &geometry));
    URDF_REQUIRE(geometry, geometry->first && geometry->first == geometry->last, "it must hold one shape");
    TRY(read_geometry(self, geometry->first, &def));
    if (has_no_size(&def))
        return robot_warn(robot, self->path, geometry->first->line, "a collision shape of no size is left out");
    TRY(urdf_origin(self, collision, &origin));
    vec3_store(def.position, origin.position);
    quaternion_store(def.orientation, origin.orientation);
    if (shape_from_def(&def, &checked))
        return urdf_blame(geometry->first);
    TRY(GROW(robot->shapes, self->shape_capacity, robot->shape_count + 1, "a robot's shapes"));
    robot->shapes[robot->shape_count++] = def;
    return TUMBLE_OK;
}
