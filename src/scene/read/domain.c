// The `domain` section.
#include "scene/read/read.h"
#include "space/shear.h"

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

static tumble_status read_box(node *map, tumble_domain_def *domain) {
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
    REQUIRE_AT(node_find(map, "strain_rate"), domain->strain_rate == 0 || domain_can_slide(domain),
               "shear needs a domain that is periodic in x and y");
    return TUMBLE_OK;
}

static tumble_status read_orbit(node *map, tumble_domain_def *domain) {
    TRY(take_number_if_given(map, "orbit", NOT_NEGATIVE, &domain->orbit));
    REQUIRE_AT(node_find(map, "orbit"), domain->orbit == 0 || domain->strain_rate == 0,
               "has its own shear, so the domain takes no strain_rate");
    REQUIRE_AT(node_find(map, "orbit"), domain->orbit == 0 || !domain->periodic[0] || domain->periodic[1],
               "makes the images in x slide along y, so y must be periodic too");
    return TUMBLE_OK;
}

// Grains alone, with no orbit, feel no images unless they ask.
static tumble_status read_ghosts(const node *root, node *map, tumble_domain_def *domain) {
    const node *gravity = node_find(root, "gravity"), *stated = node_find(map, "ghosts");
    bool has_images =
        gravity && node_find(gravity, "mutual") && (domain->periodic[0] || domain->periodic[1] || domain->periodic[2]);
    uint64_t ghosts = 0;
    if (stated || has_images)
        TRY(take_count(map, "ghosts", node_find(root, "particles") || domain->orbit > 0 ? "1" : "0", 0,
                       TUMBLE_MAX_GHOSTS, &ghosts));
    REQUIRE_AT(stated, has_images || !ghosts, "has no effect without mutual gravity and a periodic axis");
    domain->ghosts = (int32_t)ghosts;
    return TUMBLE_OK;
}

tumble_status scene_read_domain(tumble_scene *scene) {
    tumble_domain_def *domain = &scene->domain;
    *domain = tumble_default_domain();
    node *root = scene->root, *map = node_find(root, "domain");
    if (!map)
        return TUMBLE_OK;
    REQUIRE_AT(map, node_find(root, "particles") || node_find(root, "grains"),
               "has no effect without grains or particles");
    TRY(take_map(root, "domain", REQUIRED, "min max periodic outside strain_rate orbit ghosts", &map));
    if (!node_find(map, "orbit") || map->count > 1)
        TRY(read_box(map, domain));
    TRY(read_orbit(map, domain));
    return read_ghosts(root, map, domain);
}
