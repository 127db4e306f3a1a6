// The shapes and masses of a robot's bodies.
#include "core/memory.h"
#include "formats/robot.h"
#include "geometry/moments.h"
#include "geometry/shape.h"

#include <inttypes.h>

static const double assumed_density = 1000;
// Of a neighbour's mass. Less would leave the joints on either side soft.
static const double stand_in_share = 0.05;

static tumble_status gather_links(tumble_robot *robot) {
    tumble_shape_def *by_body;
    TRY(ALLOCATE(by_body, robot->shape_count, "a robot's shapes"));
    const robot_link *end = robot->links + robot->link_names.count;
    for (const robot_link *link = robot->links; link < end; link++)
        robot->bodies[link->body].shape_count += link->shape_count;
    for (size_t i = 0, taken = 0; i < robot->body_count; i++) {
        robot->bodies[i].first_shape = taken;
        taken += robot->bodies[i].shape_count;
        robot->bodies[i].shape_count = 0;
    }
    for (const robot_link *link = robot->links; link < end; link++) {
        robot_body *body = &robot->bodies[link->body];
        robot->stated_mass += link->mass.mass;
        body->mass = mass_sum(body->mass, mass_moved(link->mass, link->in_body));
        for (size_t i = 0; i < link->shape_count; i++) {
            tumble_shape_def def = robot->shapes[link->first_shape + i];
            pose placed =
                robot_pose_within(link->in_body, (pose){vec3_load(def.position), quaternion_load(def.orientation)});
            vec3_store(def.position, placed.position);
            quaternion_store(def.orientation, placed.orientation);
            by_body[body->first_shape + body->shape_count++] = def;
        }
    }
    free(robot->shapes);
    robot->shapes = by_body;
    return TUMBLE_OK;
}

// A flat mesh has no volume. That is no fault until a moving body is made of it.
static mass_properties fill_shapes(const tumble_robot *robot, const robot_body *body) {
    mass_properties sum = {0}, own;
    for (size_t i = 0; i < body->shape_count; i++) {
        shape checked;
        if (!shape_from_def(&robot->shapes[body->first_shape + i], &checked) && !shape_mass(&checked, &own))
            sum = mass_sum(sum, own);
    }
    return sum;
}

// No moment of a real body exceeds the other two together, though a thin one's may by rounding.
static bool is_possible(mass_properties mass, double moments[3]) {
    const double rounding = 0.01;
    principal_moments(mass.inertia, moments);
    return moments[2] - moments[1] - moments[0] <= rounding * fabs(moments[2]) && moments[0] >= -1e-9 * moments[2];
}

// Published robots often give a small fixed link an impossible inertia, which does no harm within a possible body.
static tumble_status check_links(tumble_robot *robot, const char *path) {
    for (uint32_t i = 0; i < robot->link_names.count; i++) {
        const robot_link *link = &robot->links[i];
        double moments[3], of_body[3];
        if (is_possible(link->mass, moments))
            continue;
        error_set("link '%s': its inertia is impossible: the principal moments are %g, %g and %g, but none can be "
                  "negative or exceed the other two together",
                  robot->link_names.names[i], moments[0], moments[1], moments[2]);
        bool moves = link->body || !robot->is_fixed_by_default;
        REQUIRE(!moves || is_possible(robot->bodies[link->body].mass, of_body), "line %" PRIu64 ": %s", link->line,
                tumble_last_error());
        TRY(robot_warn(robot, path, link->line, "%s; the body that it is part of can still be simulated",
                       tumble_last_error()));
    }
    return TUMBLE_OK;
}

// Adding to each moment makes up for rounding.
static tumble_status settle_inertia(const tumble_robot *robot, robot_body *body) {
    double moments[3];
    (void)is_possible(body->mass, moments);
    REQUIRE(moments[0] > 1e-12 * moments[2],
            "line %" PRIu64 ": link '%s': its inertia, with that of any links fixed to it, is zero about some axis",
            robot->links[body->link].line, robot->link_names.names[body->link]);
    for (int i = 0; i < 3; i++)
        body->mass.inertia[i][i] += fmax(moments[2] - moments[1] - moments[0], 0);
    return TUMBLE_OK;
}

static robot_body *parent_body(const tumble_robot *robot, const robot_body *body) {
    return &robot->bodies[robot->links[robot->joints[robot->links[body->link].joint].parent].body];
}

// A ball at the link's origin.
static mass_properties stand_in_for(mass_properties neighbour, double share) {
    mass_properties ball = {.mass = share * neighbour.mass};
    for (int i = 0; i < 3; i++)
        ball.inertia[i][i] = share * (neighbour.inertia[0][0] + neighbour.inertia[1][1] + neighbour.inertia[2][2]) / 3;
    return ball;
}

// Each body with no mass takes a share of the heaviest that it carries, or else of the nearest that carries it.
static tumble_status add_stand_ins(tumble_robot *robot, const char *path, mass_properties *models) {
    for (uint32_t i = robot->body_count; i--;) {
        if (robot->bodies[i].mass.mass > 0)
            models[i] = robot->bodies[i].mass;
        mass_properties *parents = i ? &models[parent_body(robot, &robot->bodies[i]) - robot->bodies] : NULL;
        if (parents && models[i].mass > parents->mass)
            *parents = models[i];
    }
    REQUIRE(models[0].mass > 0, "line %" PRIu64 ": no link has a mass or a collision shape",
            robot->links[robot->bodies[0].link].line);
    for (uint32_t i = 0; i < robot->body_count; i++) {
        robot_body *body = &robot->bodies[i];
        if (body->mass.mass > 0)
            continue;
        if (models[i].mass == 0)
            models[i] = models[parent_body(robot, body) - robot->bodies];
        body->mass = stand_in_for(models[i], stand_in_share);
        if (i)
            TRY(robot_warn(robot, path, robot->links[body->link].line,
                           "link '%s' moves but has no mass or shape, so it takes %.3g, a twentieth of a neighbour's",
                           robot->link_names.names[body->link], body->mass.mass));
    }
    return TUMBLE_OK;
}

tumble_status robot_fill_bodies(tumble_robot *robot, const char *path) {
    TRY(gather_links(robot));
    robot->is_fixed_by_default =
        robot->bodies[0].mass.mass == 0 || strcmp(robot->link_names.names[robot->bodies[0].link], "world") == 0;
    TRY(check_links(robot, path));
    for (robot_body *body = robot->bodies; body < robot->bodies + robot->body_count; body++) {
        mass_properties filled = fill_shapes(robot, body);
        bool moves = body > robot->bodies || !robot->is_fixed_by_default;
        body->volume = filled.mass;
        if (body->mass.mass > 0 && moves)
            TRY(settle_inertia(robot, body));
        if (body->mass.mass > 0 || filled.mass == 0)
            continue;
        body->mass = mass_scaled(filled, assumed_density);
        if (moves)
            TRY(robot_warn(robot, path, robot->links[body->link].line,
                           "link '%s' moves but has no mass, so it takes %.3g, from its shapes at a density of %g",
                           robot->link_names.names[body->link], body->mass.mass, assumed_density));
    }
    mass_properties *models;
    TRY(ALLOCATE(models, robot->body_count, "a robot's bodies"));
    tumble_status status = add_stand_ins(robot, path, models);
    free(models);
    return status;
}
