// Offsets between spheres, and what the domain's faces do to those that cross them.
#pragma once

#include "grains/spheres.h"
#include "space/periodic.h"

PORTABLE coordinate coordinate_of(double length, double per_quantum) {
#if defined(KERNEL_DOUBLE)
    (void)per_quantum;
    return length;
#else
    // The explicit fma stops one kernel's compiler from fusing otherwise than another's.
    double quanta = length * per_quantum;
    return (u32)(i64)fma(-0x1p32, floor(quanta * 0x1p-32), quanta);
#endif
}

PORTABLE place place_of(GLOBAL const grain_settings *settings, vec3 position, real radius) {
    vec3 from_origin = vec3_sub(position, settings->origin);
    place found = {coordinate_of(from_origin.x, settings->per_quantum.x),
                   coordinate_of(from_origin.y, settings->per_quantum.y),
                   coordinate_of(from_origin.z, settings->per_quantum.z), radius};
    return found;
}

// The image above, under shear.
typedef struct sliding_image {
    coordinate shift;
    real speed;
    bool is_on, is_along_y;
} sliding_image;

PORTABLE sliding_image no_sliding_image(void) {
    sliding_image none = {0, 0, false, false};
    return none;
}

PORTABLE sliding_image sliding_image_after(GLOBAL const grain_settings *settings, u32 steps) {
    if (!is_sheared(settings))
        return no_sliding_image();
    bool is_along_y = slides_along_y(settings);
    double offset = shear_offset_at(settings, time_after(settings, steps));
    sliding_image image = {coordinate_of(offset, is_along_y ? settings->per_quantum.y : settings->per_quantum.x),
                           (real)settings->shear_speed, true, is_along_y};
    return image;
}

// Which sliding image of `from` is nearest to `to`. Across the sliding faces, coordinates span the whole period.
PORTABLE i32 image_between(GLOBAL const grain_settings *settings, sliding_image image, place from, place to) {
    coordinate start = image.is_along_y ? from.x : from.y, end = image.is_along_y ? to.x : to.y;
#if defined(KERNEL_DOUBLE)
    return (i32)rint((end - start) * (image.is_along_y ? settings->inverse_period.x : settings->inverse_period.y));
#else
    (void)settings;
    return (end >= start) - ((i32)(end - start) >= 0);
#endif
}

// What that image of `from` adds to its velocity.
PORTABLE real3 slide_between(GLOBAL const grain_settings *settings, sliding_image image, place from, place to) {
    real speed = (real)image_between(settings, image, from, to) * image.speed;
    return image.is_along_y ? real3_of(0, speed, 0) : real3_of(speed, 0, 0);
}

PORTABLE real3 separation(GLOBAL const grain_settings *settings, sliding_image image, place from, place to) {
    coordinate x = to.x - from.x, y = to.y - from.y, z = to.z - from.z;
    if (image.is_on && image.is_along_y)
        y -= (coordinate)image_between(settings, image, from, to) * image.shift;
    else if (image.is_on)
        x -= (coordinate)image_between(settings, image, from, to) * image.shift;
#if defined(KERNEL_DOUBLE)
    return real3_of(x - settings->period.x * rint(x * settings->inverse_period.x),
                    y - settings->period.y * rint(y * settings->inverse_period.y),
                    z - settings->period.z * rint(z * settings->inverse_period.z));
#else
    return real3_of((real)(i32)x * REAL_OF(settings->quantum[0]), (real)(i32)y * REAL_OF(settings->quantum[1]),
                    (real)(i32)z * REAL_OF(settings->quantum[2]));
#endif
}

PORTABLE vec3 nearest_image(GLOBAL const grain_settings *settings, double shear_offset, vec3 offset) {
    if (slides_along_y(settings))
        offset.y -= rint(offset.x * settings->inverse_period.x) * shear_offset;
    else
        offset.x -= rint(offset.y * settings->inverse_period.y) * shear_offset;
    return vec3_of(offset.x - settings->period.x * rint(offset.x * settings->inverse_period.x),
                   offset.y - settings->period.y * rint(offset.y * settings->inverse_period.y),
                   offset.z - settings->period.z * rint(offset.z * settings->inverse_period.z));
}

PORTABLE bool is_within(GLOBAL const grain_settings *settings, vec3 position) {
    return is_between(position, settings->low, settings->high);
}

// Gives what is to be added to the velocity, along the slide.
PORTABLE double wrap(GLOBAL const grain_settings *settings, u32 steps, vec3 *position) {
    if (is_within(settings, *position))
        return 0;
    double slid = is_sheared(settings) ? shear_offset_at(settings, time_after(settings, steps)) : 0;
    return -wrap_into(position, settings->low, settings->high, settings->period, slides_along_y(settings), slid) *
           settings->shear_speed;
}

PORTABLE real4 boost_sphere(GLOBAL const grain_settings *settings, real4 velocity, double boost) {
    if (slides_along_y(settings))
        velocity.y += (real)boost;
    else
        velocity.x += (real)boost;
    return velocity;
}

PORTABLE i32 crossing_of(GLOBAL const flow_plane *plane, vec3 from, vec3 to) {
    return (vec3_dot(vec3_sub(to, plane->point), plane->normal) >= 0) -
           (vec3_dot(vec3_sub(from, plane->point), plane->normal) >= 0);
}

// A move that wraps is also tried as seen from the far side, for planes on the domain's faces.
PORTABLE void count_crossings(const spheres *all, u32 world, double mass, vec3 from, vec3 to, vec3 wrapped) {
    for (u32 i = 0; i < all->settings->flow_plane_count; i++) {
        GLOBAL flow_plane *plane = &all->flow_planes[i];
        i64 sign = crossing_of(plane, from, to);
        if (!sign)
            sign = crossing_of(plane, vec3_add(from, vec3_sub(wrapped, to)), wrapped);
        if (!sign || plane->world != world)
            continue;
        atomic_add_u64(&plane->count, (u64)sign);
        double rest = mass * all->settings->per_mass;
        for (u32 digit = 0; digit < MASS_DIGITS; digit++) {
            atomic_add_u64(&plane->mass[digit], (u64)sign * to_fixed_point(rest));
            rest = (rest - rint(rest)) * 0x1p32;
        }
    }
}

// Makes the next step wait for new lists.
PORTABLE void mark_stale(const spheres *all, real displacement) {
    u32 bits = MAX(bits_of_float((float)displacement), 1U);
    if (bits > all->status->moved[1 - all->side])
        atomic_max_u32(&all->status->moved[1 - all->side], bits);
}

typedef struct arrival {
    vec3 position;
    double boost; // to its velocity, along the slide
    bool is_gone;
} arrival;

// Takes a grain's centre one step on. `sphere` is one of its own.
PORTABLE arrival drift(const spheres *all, halt_line halt, u32 sphere, u32 sphere_count, vec3 from, vec3 velocity,
                       double inverse_mass) {
    GLOBAL const grain_settings *settings = all->settings;
    vec3 to = vec3_add_scaled(from, velocity, settings->time_step.wide);
    arrival found = {to, 0, false};
    if (!is_within(settings, to)) {
        if (!vec3_is_finite(to)) {
            found.position = halt_at_non_finite(halt) ? from : to;
            return found;
        }
        found.boost = wrap(settings, all->pass + 1, &found.position);
        found.is_gone = !is_within(settings, found.position);
        if (found.is_gone) {
            atomic_add_u32(&all->status->gone_grains, 1);
            atomic_add_u32(&all->status->gone_spheres, sphere_count);
        }
        if (found.is_gone ? settings->stops_on_removal : settings->stops_on_wrap)
            mark_stale(all, 0);
    }
    if (settings->flow_plane_count && inverse_mass > 0)
        count_crossings(all, all->identities[sphere].world, 1 / inverse_mass, from, to, found.position);
    return found;
}

// Shears use up leeway too, as images slide past each other.
PORTABLE real leeway_after(GLOBAL const grain_settings *settings, sliding_image image, u32 steps) {
    double slid = image.is_on ? fabs(settings->shear_speed * (time_after(settings, steps) - settings->listed_time)) : 0;
    return REAL_OF(settings->leeway) - (real)(slid / 2);
}

// Writes a sphere's next side, and sees whether its list still holds.
PORTABLE void publish(const spheres *all, u32 sphere, vec3 position, real radius, real4 velocity, tagged_spin spin,
                      bool may_shear) {
    GLOBAL const grain_settings *settings = all->settings;
    place next = place_of(settings, position, spin.tag & TAG_GONE ? -INFINITY : radius);
    all->places[all->next + sphere] = next;
    all->velocities[all->next + sphere] = velocity;
    all->spins[all->next + sphere] = spin;

    anchor anchor = all->anchors[sphere];
    place listed = {anchor.x, anchor.y, anchor.z, 0};
    sliding_image image = may_shear ? sliding_image_after(settings, all->pass + 1) : no_sliding_image();
    real leeway = leeway_after(settings, image, all->pass + 1);
    // Coordinates repeat, so a long stride could look like none.
    real3 stride = real3_scale(real4_xyz(velocity), REAL_OF(settings->time_step));
    real square =
        real_larger(real3_square_plus(separation(settings, image, listed, next), 0), real3_square_plus(stride, 0));
    if (square > leeway * real_abs(leeway))
        mark_stale(all, REAL_FUNCTION(sqrt)(square) + REAL_OF(settings->leeway) - leeway);
}
