// The `domain` section.
#include "scene/read/read.h"

static tumble_status read_periodic(node *map, tumble_domain_def *domain) {
    node *axes;
    TRY(take_list(map, "periodic", "[]", 0, 3, &axes));
    EACH_CHILD (entry, axes) {
        int axis;
        TRY(value_choice(entry, "x y z", &axis));
        REQUIRE_AT(entry, !domain->periodic[axis], "%s is listed twice", entry->text);
        domain->periodic[axis] = true;
    }
    return TUMBLE_OK;
}

tumble_status scene_read_domain(tumble_scene *scene) {
    tumble_domain_def *domain = &scene->domain;
    *domain = tumble_default_domain();
    node *map = node_find(scene->root, "domain");
    if (!map)
        return TUMBLE_OK;
    TRY(scene_require_grains(scene, map));
    TRY(take_map(scene->root, "domain", REQUIRED, "min max periodic outside strain_rate", &map));
    TRY(take_vector(map, "min", REQUIRED, 3, domain->min));
    TRY(take_vector(map, "max", REQUIRED, 3, domain->max));
    for (int axis = 0; axis < 3; axis++)
        REQUIRE_AT(node_find(map, "max"), domain->max[axis] > domain->min[axis], "must be above min, but is not in %c",
                   'x' + axis);
    TRY(read_periodic(map, domain));
    int outside;
    TRY(take_choice(map, "outside", "keep", "keep remove", &outside));
    domain->remove_outside = outside;
    REQUIRE_AT(node_find(map, "outside"), !outside || node_find(map, "periodic")->count < 3,
               "nothing is outside a domain that is periodic in x, y and z");
    TRY(take_number(map, "strain_rate", "0", ANY_NUMBER, &domain->strain_rate));
    REQUIRE_AT(node_find(map, "strain_rate"), domain->strain_rate == 0 || (domain->periodic[0] && domain->periodic[1]),
               "shear needs a domain that is periodic in x and y");
    return TUMBLE_OK;
}
