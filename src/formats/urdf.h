// Reading URDF. Elements that are not named in these files, such as <visual> and <gazebo>, are passed over.
#pragma once

#include "formats/robot.h"
#include "formats/xml.h"

#include <limits.h>

typedef struct urdf_reader {
    const char *path;
    const char *const *packages;
    tumble_robot *robot;
    size_t shape_capacity, mesh_capacity;
    name_list mesh_keys; // the scale and path of each of the robot's meshes
} urdf_reader;

// Puts "line N: link 'NAME': <ELEMENT>" before the current message. (urdf_values.c)
tumble_status urdf_blame(const xml_element *element);

#define URDF_REQUIRE(element, condition, ...)                                             \
    do {                                                                                  \
        if (!(condition))                                                                 \
            return (error_set(__VA_ARGS__), (void)urdf_blame(element), TUMBLE_BAD_INPUT); \
    } while (0)

// These refuse what is absent.
tumble_status urdf_child(const xml_element *parent, const char *name, const xml_element **child);
tumble_status urdf_text(const xml_element *element, const char *name, const char **text);
tumble_status urdf_numbers(urdf_reader *self, const xml_element *element, const char *name, size_t count,
                           double *numbers);

// Leaves the numbers as they are if the element (which may be NULL) or the attribute is absent.
tumble_status urdf_numbers_if_given(urdf_reader *self, const xml_element *element, const char *name, size_t count,
                                    double *numbers);

// From the <origin> within `parent`, if it has one.
tumble_status urdf_origin(urdf_reader *self, const xml_element *parent, pose *origin);

// Appends the shape of a <collision> to the robot's. (urdf_shapes.c)
tumble_status urdf_read_collision(urdf_reader *self, const xml_element *collision);

// The file that a mesh's `filename` means. (urdf_paths.c)
tumble_status urdf_find_mesh(const urdf_reader *self, const char *filename, char path[PATH_MAX]);
