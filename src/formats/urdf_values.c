// The attributes of a URDF's elements.
#include "formats/text.h"
#include "formats/urdf.h"

#include <inttypes.h>

#define BLANKS " \t\r\n"
enum { LONGEST_VALUE = 1024 };

tumble_status urdf_blame(const xml_element *element) {
    const xml_element *owner = element;
    while (owner->parent && owner->parent->parent)
        owner = owner->parent;
    const char *name = xml_attribute(owner, "name");
    if (owner != element || !name)
        error_prefix("<%.100s>", element->name);
    if (name)
        error_prefix("%.100s '%.200s'", owner->name, name);
    error_prefix("line %" PRIu64, element->line);
    return TUMBLE_BAD_INPUT;
}

tumble_status urdf_child(const xml_element *parent, const char *name, const xml_element **child) {
    *child = xml_child(parent, name);
    URDF_REQUIRE(parent, *child, "it has no <%s>", name);
    return TUMBLE_OK;
}

tumble_status urdf_text(const xml_element *element, const char *name, const char **text) {
    *text = xml_attribute(element, name);
    URDF_REQUIRE(element, *text && **text, "the attribute '%s' is missing", name);
    URDF_REQUIRE(element, strlen(*text) < LONGEST_VALUE, "'%s' is longer than the limit of %d bytes", name,
                 LONGEST_VALUE - 1);
    return TUMBLE_OK;
}

// Blanks out all of each $(optenv NAME DEFAULT) but the default. The environment is not read, so runs repeat.
static tumble_status take_defaults(urdf_reader *self, const xml_element *element, char *text) {
    static const char opening[] = "$(optenv ";
    for (char *start; (start = strstr(text, opening)) && strchr(start, ')');) {
        char *closing = strchr(start, ')'), *name = start + strlen(opening);
        name += strspn(name, BLANKS);
        char *fallback = name + strcspn(name, BLANKS ")");
        TRY(robot_warn(self->robot, self->path, element->line, "%.*s was never expanded, so its default is taken",
                       (int)(closing + 1 - start), start));
        memset(start, ' ', (size_t)(fallback - start));
        *closing = ' ';
    }
    return TUMBLE_OK;
}

tumble_status urdf_numbers(urdf_reader *self, const xml_element *element, const char *name, size_t count,
                           double *numbers) {
    const char *given;
    char text[LONGEST_VALUE], *rest;
    TRY(urdf_text(element, name, &given));
    memcpy(text, given, strlen(given) + 1);
    TRY(take_defaults(self, element, text));
    URDF_REQUIRE(element, !strchr(text, '$'), "%s=\"%.100s\" holds an expression; expand the file with xacro first",
                 name, given);
    size_t found = 0;
    const char *word = strtok_r(text, BLANKS, &rest);
    for (; word && found < count && text_to_double(word, &numbers[found]) && isfinite(numbers[found]); found++)
        word = strtok_r(NULL, BLANKS, &rest);
    URDF_REQUIRE(element, found == count && !word, "%s=\"%.100s\" is not %s", name, given,
                 count == 1 ? "a finite number" : "three finite numbers with spaces between them");
    return TUMBLE_OK;
}

tumble_status urdf_numbers_if_given(urdf_reader *self, const xml_element *element, const char *name, size_t count,
                                    double *numbers) {
    return xml_attribute(element, name) ? urdf_numbers(self, element, name, count, numbers) : TUMBLE_OK;
}

// Roll, pitch and yaw turn about the fixed axes x, y and z, in that order.
tumble_status urdf_origin(urdf_reader *self, const xml_element *parent, pose *origin) {
    const xml_element *element = xml_child(parent, "origin");
    double position[3] = {0}, angles[3] = {0};
    URDF_REQUIRE(element, !xml_attribute(element, "quat_xyzw"), "quat_xyzw is not read; give rpy");
    TRY(urdf_numbers_if_given(self, element, "xyz", 3, position));
    TRY(urdf_numbers_if_given(self, element, "rpy", 3, angles));
    *origin = (pose){vec3_load(position), quaternion_identity()};
    for (int axis = 0; axis < 3; axis++) {
        double turn[3] = {0};
        turn[axis] = angles[axis];
        origin->orientation = quaternion_product(quaternion_from_rotation(vec3_load(turn)), origin->orientation);
    }
    return TUMBLE_OK;
}
