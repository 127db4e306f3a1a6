// A few targets against a share of their world's sources and its images, written once for reals and for lanes.
#pragma once

#include "gravity/listed_twins.h"
#include "gravity/num_law.h"

enum {
    LISTED_GROUP = NUM_LANES > 1 ? LISTED_SIMD_GROUP : LISTED_PORTABLE_GROUP,
    LISTED_NUMS = LISTED_GROUP / NUM_LANES,
    LISTED_RUN = 64, // sources that are summed in reals, before the sum moves to double
};

typedef struct listed_job {
    EACH(MEMBER, LISTED_PARAMETERS)
} listed_job;

typedef struct listed_targets {
    u32 rows[LISTED_GROUP];
    split_nums positions[LISTED_NUMS];
    num cores_squared[LISTED_NUMS];
    num3 sums[LISTED_NUMS]; // a depth is summed in x
    vec3 totals[LISTED_GROUP];
} listed_targets;

typedef struct listed_world {
    vec3 middle;
    double scale, core_scale, mass_scale;
    gravity_law law;
} listed_world;

PORTABLE real listed_core_squared(const listed_job *job, listed_world world, u32 row) {
    double core = world.core_scale * softening_in_force(job->softenings[row], world.law);
    return (real)(core * core);
}

PORTABLE void add_listed_source(const listed_job *job, listed_targets *own, listed_world world, u32 row, vec3 shift,
                                bool is_image, bool wants_depth) {
    split_position source =
        split_of(vec3_add_scaled(scaled_position(job->positions[row], world.middle, world.scale), shift, world.scale));
    num mass = num_all((real)(job->masses[row] * world.mass_scale));
    num core_squared = num_all(listed_core_squared(job, world, row));
    UNROLL
    for (u32 i = 0; i < LISTED_NUMS; i++) {
        num3 offset = offset_to(own->positions[i], source);
        num square = num3_square_plus(offset, num_all(0));
        num weight =
            mass * num_law(square, num_larger(own->cores_squared[i], core_squared), job->is_spline, wants_depth);
        if (!is_image && (NUM_LANES == 1 || mask_any(num_below(square, num_all(LEAST_QUICK_SQUARE)))))
            for (u32 lane = 0; lane < NUM_LANES; lane++)
                num_lane(weight, lane) = own->rows[i * NUM_LANES + lane] == row ? 0 : num_lane(weight, lane);
        if (wants_depth)
            own->sums[i].x += weight;
        else
            own->sums[i] = num3_add_scaled(own->sums[i], offset, weight);
    }
}

PORTABLE void add_listed_run(const listed_job *job, listed_targets *own, listed_world world, u32 first, u32 end,
                             u32 image) {
    vec3 shift = image ? job->images[image - 1] : vec3_of(0, 0, 0);
    UNROLL
    for (u32 i = 0; i < LISTED_NUMS; i++)
        own->sums[i] = num3_zero();
    for (u32 place = first; place < end; place++) {
        u32 row = job->has_rows ? job->rows[place] : place;
        if (job->wants_depth)
            add_listed_source(job, own, world, row, shift, image > 0, true);
        else
            add_listed_source(job, own, world, row, shift, image > 0, false);
    }
    UNROLL
    for (u32 i = 0; i < LISTED_GROUP; i++)
        own->totals[i] = vec3_add(own->totals[i], real3_widen(num3_lane(own->sums[i / NUM_LANES], i % NUM_LANES)));
}

PORTABLE void sum_listed_world(const listed_job *job, listed_targets *own, u32 index, u32 share) {
    world_span span = job->spans[index];
    double scale = ldexp(1.0, length_shift(job->frames[index]));
    listed_world world = {job->frames[index].middle, scale, job->is_spline ? SPLINE_REACH * scale : scale,
                          ldexp(1.0, span.mass_shift), job->laws[index]};
    UNROLL
    for (u32 i = 0; i < LISTED_GROUP; i++) {
        split_position position = split_of(scaled_position(job->positions[own->rows[i]], world.middle, scale));
        set_split_lane(&own->positions[i / NUM_LANES], i % NUM_LANES, position);
        num_lane(own->cores_squared[i / NUM_LANES], i % NUM_LANES) = listed_core_squared(job, world, own->rows[i]);
        own->totals[i] = vec3_of(0, 0, 0);
    }
    u32 each = DIVIDE_UP(span.sources, job->shares), end = span.first + MIN((share + 1) * each, span.sources);
    for (u32 image = 0; image <= job->image_count; image++)
        for (u32 first = span.first + share * each; first < end; first += LISTED_RUN)
            add_listed_run(job, own, world, first, MIN(first + LISTED_RUN, end), image);
}

PORTABLE void sum_listed(const listed_job *job, u32 item) {
    u32 groups = DIVIDE_UP(job->target_count, LISTED_GROUP), share = item / groups;
    u32 first = item % groups * LISTED_GROUP, count = MIN((u32)LISTED_GROUP, job->target_count - first);
    listed_targets own;
    UNROLL
    for (u32 i = 0; i < LISTED_GROUP; i++) {
        u32 place = job->first_target + first + MIN(i, count - 1);
        own.rows[i] = job->has_wanted ? job->wanted[place] : place;
    }
    // A group that spans several worlds is summed once for each.
    for (u32 done = 0; done < count;) {
        u32 place = job->first_target + first + done;
        u32 world = job->worlds[job->has_wanted ? job->wanted[place] : place];
        sum_listed_world(job, &own, world, share);
        UNROLL
        for (u32 i = 0; i < LISTED_GROUP; i++)
            if (i == done && i < count && job->worlds[own.rows[i]] == world)
                job->partial[share * job->target_count + first + done++] = own.totals[i];
    }
}
