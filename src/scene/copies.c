// The copies that `repeat` makes of bodies and joints.
#include "core/random.h"
#include "scene/scene.h"

#include <stdio.h>
#include <stdlib.h>

static int compare_with_range(size_t copy, copy_range copies) {
    return copy < copies.first ? -1 : copy >= copies.first + copies.count;
}

static int compare_with_body(const void *copy, const void *body) {
    return compare_with_range(*(const size_t *)copy, ((const scene_body *)body)->copies);
}

static int compare_with_joint(const void *copy, const void *joint) {
    return compare_with_range(*(const size_t *)copy, ((const scene_joint *)joint)->copies);
}

const scene_body *scene_body_of(const tumble_scene *scene, size_t copy) {
    return bsearch(&copy, scene->bodies, scene->body_count, sizeof *scene->bodies, compare_with_body);
}

const scene_joint *scene_joint_of(const tumble_scene *scene, size_t copy) {
    return bsearch(&copy, scene->joints, scene->joint_count, sizeof *scene->joints, compare_with_joint);
}

vec3 scene_copy_shift(const scene_body *body, size_t copy) {
    double shift[3];
    for (int axis = 0; axis < 3; copy /= body->repeats[axis++])
        shift[axis] = (double)(copy % body->repeats[axis]) * body->spacing[axis];
    return vec3_load(shift);
}

// Four normal deviates point evenly over the sphere of rotations.
static void scatter(const tumble_scene *scene, const scene_body *body, size_t copy, tumble_body_def *def) {
    const uint64_t bodies_stream = 0x626f64696573; // keeps these numbers apart from those of groups
    random_stream stream = random_start(scene->seed ^ bodies_stream, body->copies.first + copy);
    for (int axis = 0; axis < 3; axis++)
        def->position[axis] += body->jitter[axis] * (2 * random_uniform(&stream) - 1);
    if (!body->turns_at_random)
        return;
    for (int i = 0; i < 4; i++)
        def->orientation[i] = random_normal(&stream);
    quaternion_store(def->orientation, quaternion_normalised(quaternion_load(def->orientation)));
}

tumble_body_def scene_copy_of_body(const tumble_scene *scene, const scene_body *body, size_t copy) {
    tumble_body_def def = body->def;
    if (body->variant_count > 1)
        def.shapes += copy % body->variant_count;
    vec3_store(def.position, vec3_add(vec3_load(def.position), scene_copy_shift(body, copy)));
    if (body->turns_at_random || vec3_reach(vec3_load(body->jitter)) > 0)
        scatter(scene, body, copy, &def);
    return def;
}

const char *scene_name_copy(const char *name, copy_range copies, size_t copy, copy_name *room) {
    if (copies.count == 1)
        return name;
    (void)snprintf(room->text, sizeof room->text, "%s[%zu]", name, copy - copies.first);
    return room->text;
}
