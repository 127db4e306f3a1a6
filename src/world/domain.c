// The domain, and the planes that count what flows through it.
#include "core/sized.h"
#include "space/shear.h"
#include "world/world.h"

static const char AXES[] = "xyz";

tumble_status domain_check_width(const tumble_domain_def *domain, double diameter) {
    for (int axis = 0; axis < 3; axis++)
        REQUIRE(!domain->periodic[axis] || domain->max[axis] - domain->min[axis] >= 2 * diameter,
                "the periodic domain is %g wide in %c, which is under two diameters of the largest grain, %g",
                domain->max[axis] - domain->min[axis], AXES[axis], 2 * diameter);
    return TUMBLE_OK;
}

tumble_status domain_check_contents(const tumble_world *world, const tumble_domain_def *domain) {
    REQUIRE(domain->orbit == 0 || !world->dynamics.dynamic_count, "dynamic bodies cannot be in an orbiting domain");
    REQUIRE(domain->strain_rate == 0 || !coupling_is_on(world),
            "dynamic bodies cannot be among grains in a domain with a strain rate; shear them with a lid instead");
    return TUMBLE_OK;
}

static tumble_status check_motion(const tumble_domain_def *domain) {
    REQUIRE(isfinite(domain->strain_rate), "the strain rate must be finite, not %g", domain->strain_rate);
    REQUIRE(domain->strain_rate == 0 || domain_can_slide(domain),
            "a strain rate needs a domain that is periodic in x and y");
    REQUIRE(isfinite(domain->orbit) && domain->orbit >= 0,
            "the orbit's frequency must be finite and not negative, not %g", domain->orbit);
    REQUIRE(domain->orbit == 0 || domain->strain_rate == 0, "an orbit has its own shear, and takes no strain rate");
    REQUIRE(domain->orbit == 0 || !domain->periodic[0] || domain->periodic[1],
            "an orbiting domain that is periodic in x must be periodic in y too");
    return TUMBLE_OK;
}

tumble_status tumble_set_domain(tumble_world *world, const tumble_domain_def *def) {
    tumble_domain_def whole = tumble_default_domain();
    REQUIRE(world, "the world is NULL");
    TRY(sized_read(&whole, def, "tumble_domain_def"));
    for (int axis = 0; axis < 3; axis++) {
        REQUIRE(whole.min[axis] < whole.max[axis],
                "the domain's min must be below its max, and in %c they are %g and %g", AXES[axis], whole.min[axis],
                whole.max[axis]);
        REQUIRE(!whole.periodic[axis] || isfinite(whole.max[axis] - whole.min[axis]),
                "the domain is periodic in %c, and so needs a finite min and max", AXES[axis]);
    }
    TRY(check_motion(&whole));
    REQUIRE(whole.ghosts >= 0 && whole.ghosts <= TUMBLE_MAX_GHOSTS, "ghosts must be from 0 to %d, not %d",
            TUMBLE_MAX_GHOSTS, whole.ghosts);
    TRY(domain_check_contents(world, &whole));
    granular *own = &world->granular;
    TRY(domain_check_width(&whole, own->extremes.largest_diameter));
    bool slides_on = domain_can_slide(&whole) && domain_slide_axis(&whole) == domain_slide_axis(&own->domain);
    u32 image_count = box_image_count(world);
    own->shear_start = slides_on ? tumble_shear_offset(world) : 0;
    own->shear_start_time = tumble_time(world);
    own->domain = whole;
    world->mutual.is_tuned = false;
    world->stale |= AFTER_CONDITIONS | (image_count != box_image_count(world) ? DERIVED_LAYOUT : 0);
    TRY(box_admit(world, 0));
    return granular_count_departures(world);
}

double tumble_shear_offset(const tumble_world *world) {
    if (!world)
        return NAN;
    const granular *own = &world->granular;
    if (!domain_can_slide(&own->domain))
        return 0;
    int axis = domain_slide_axis(&own->domain);
    double width = own->domain.max[axis] - own->domain.min[axis], speed = domain_slide_speed(&own->domain);
    double slid = own->shear_start + speed * (tumble_time(world) - own->shear_start_time);
    return slid - width * floor(slid / width);
}

tumble_status tumble_add_flow_plane(tumble_world *world, int32_t world_index, const double point[3],
                                    const double normal[3], uint32_t *plane) {
    TRY(world_check_one(world, world_index, "a flow plane is in one world"));
    REQUIRE(point && normal && plane, "a flow plane needs a point, a normal and a place for its number");
    flow_plane made = {vec3_load(point), vec3_load(normal), .world = (u32)world_index};
    REQUIRE(vec3_is_finite(made.point) && vec3_is_finite(made.normal) && vec3_reach(made.normal) > 0,
            "a flow plane's point and normal must be finite, and the normal not zero");
    granular *own = &world->granular;
    REQUIRE(own->flow_plane_count < TUMBLE_MAX_FLOW_PLANES, "a world holds at most %d flow planes",
            TUMBLE_MAX_FLOW_PLANES);
    TRY(RESERVE(world->device, own->solver.flow_planes, TUMBLE_MAX_FLOW_PLANES, "flow planes"));
    TRY(buffer_write(own->solver.flow_planes.buffer, own->flow_plane_count, 1, &made));
    *plane = own->flow_plane_count++;
    world->stale |= DERIVED_SETTINGS;
    return TUMBLE_OK;
}

tumble_status tumble_get_flow(tumble_world *world, uint32_t plane, int64_t *count, double *mass) {
    REQUIRE(world && count && mass, "the world or a place for the flow is NULL");
    const granular *own = &world->granular;
    REQUIRE(plane < own->flow_plane_count, "there is no flow plane %u: the world has %u", plane, own->flow_plane_count);
    flow_plane found;
    TRY(buffer_read(own->solver.flow_planes.buffer, plane, 1, &found));
    *count = (i64)found.count;
    double sum = 0;
    for (int digit = 0; digit < MASS_DIGITS; digit++)
        sum += ldexp((double)(i64)found.mass[digit], -32 * digit);
    *mass = sum != 0 ? sum / own->extremes.per_mass : 0;
    return TUMBLE_OK;
}
