// A cell's centre, size and mass, from its children's.
#pragma once

#include "gravity/multipole/tree.h"

#define BOUND_PARAMETERS                                                                                         \
    IN(tree, trees), VALUE(u32, world), VALUE(u32, level), IN(vec3, positions), IN(u32, order), IN(u32, leaves), \
        IN(real, cores), OUT(real4, locals), OUT(family, families), OUT(cell, cells), OUT(cell_box, boxes),      \
        OUT(u32, marks)

typedef struct bound_job {
    EACH(MEMBER, BOUND_PARAMETERS)
} bound_job;

// What is gathered over children.
typedef struct bounds {
    real3 moment, least, most;
    double mass; // equal masses would round the same way at every addition
    real least_core, most_core, bodies, radius, second_moment;
    u32 marks;
} bounds;

PORTABLE bounds no_bounds(void) {
    bounds none = {real3_all(0), real3_all(REAL_LARGEST), real3_all(-REAL_LARGEST), 0, REAL_LARGEST, 0, 0, 0, 0, 0};
    return none;
}

PORTABLE void add_to_bounds(bounds *all, real3 offset, real mass, real3 least, real3 most, real4 traits) {
    all->moment = real3_add_scaled(all->moment, offset, mass);
    all->mass += mass;
    all->least = real3_min(all->least, real3_add(offset, least));
    all->most = real3_max(all->most, real3_add(offset, most));
    all->least_core = real_smaller(all->least_core, traits.y);
    all->most_core = real_larger(all->most_core, traits.z);
    all->bodies += traits.w;
}

// Moves the bounds to the centre of mass, and says where that was.
PORTABLE real3 centre_bounds(bounds *all) {
    real3 centre = all->mass > 0x1p-120 ? real3_scale(all->moment, 1 / (real)all->mass)
                                        : real3_scale(real3_add(all->least, all->most), (real)0.5);
    all->least = real3_sub(all->least, centre), all->most = real3_sub(all->most, centre);
    return centre;
}

PORTABLE cell store_bounds(const bound_job *job, u32 number, const bounds *all, split_position centre) {
    real mass = (real)all->mass;
    real3 corner = real3_max(real3_abs(all->least), real3_abs(all->most));
    real radius = real_smaller(all->radius, REAL_FUNCTION(sqrt)(real3_square_plus(corner, 0)));
    cell made = {real4_of(centre.high, radius), real4_of(centre.low, mass),
                 real4_of(real3_of(0, all->least_core, all->most_core), all->bodies)};
    cell_box box = {real4_of(all->least, mass > 0 ? all->second_moment / mass : 0), real4_of(all->most, 0)};
    job->cells[number] = made, job->boxes[number] = box, job->marks[number] = all->marks;
    return made;
}

// Completes a cell's family, which ends where the next one's starts.
PORTABLE family count_children(const bound_job *job, u32 number) {
    GLOBAL const tree *own = job->trees + job->world;
    u32 last_end = job->level ? own->ends[job->level - 1] : first_body_of(own) + own->span.count;
    u32 end = number + 1 < own->ends[job->level] ? job->families[number + 1].first_child : last_end;
    family found = {job->families[number].first_child, end - job->families[number].first_child};
    job->families[number].child_count = found.child_count;
    return found;
}

// Also moves its bodies' local positions to its centre.
PORTABLE cell bound_leaf(const bound_job *job, u32 number, u32 first, u32 end) {
    GLOBAL const tree *own = job->trees + job->world;
    bounds all = no_bounds();
    for (u32 i = first; i < end; i++) {
        real4 body = job->locals[i];
        real core = job->cores[own->has_cores ? i : 0];
        add_to_bounds(&all, real4_xyz(body), body.w, real3_all(0), real3_all(0), real4_of(real3_all(core), 1));
        all.marks |= job->leaves[i] & BODY_WANTED ? MARK_WANTED : 0;
    }
    real3 centre = centre_bounds(&all);
    real farthest = 0;
    for (u32 i = first; i < end; i++) {
        real4 body = job->locals[i];
        real3 offset = real3_sub(real4_xyz(body), centre);
        job->locals[i] = real4_of(offset, body.w);
        farthest = real_larger(farthest, real3_square_plus(offset, 0));
        all.second_moment += body.w * real3_square_plus(offset, 0);
    }
    all.radius = REAL_FUNCTION(sqrt)(farthest);
    vec3 anchor = scaled_position(job->positions[job->order[first]], own->middle, own->scale);
    return store_bounds(job, number, &all, split_of(vec3_add(anchor, real3_widen(centre))));
}

// In double, as the first child may be far from the mass. A cell without mass takes the mean of its children.
PORTABLE split_position centre_of_children(const bound_job *job, u32 first, u32 end) {
    vec3 anchor = joined(centre_of(job->cells[first])), moment = vec3_of(0, 0, 0);
    double mass = 0;
    UNROLL_BY_4
    for (u32 i = first; i < end; i++) {
        double weight = job->cells[i].low.w + 0x1p-500;
        moment = vec3_add_scaled(moment, vec3_sub(joined(centre_of(job->cells[i])), anchor), weight);
        mass += weight;
    }
    return split_of(vec3_add_scaled(anchor, moment, 1 / mass));
}

PORTABLE cell bound_branch(const bound_job *job, u32 number, u32 first, u32 end) {
    split_position centre = centre_of_children(job, first, end);
    bounds all = no_bounds();
    UNROLL_BY_4
    for (u32 i = first; i < end; i++) {
        cell child = job->cells[i];
        cell_box box = job->boxes[i];
        real3 offset = offset_of(centre, centre_of(child));
        real square = real3_square_plus(offset, 0);
        add_to_bounds(&all, offset, child.low.w, real4_xyz(box.least), real4_xyz(box.most), child.traits);
        all.radius = real_larger(all.radius, REAL_FUNCTION(sqrt)(square) + child.high.w);
        all.second_moment += child.low.w * (square + box.least.w);
        all.marks |= job->marks[i];
    }
    return store_bounds(job, number, &all, centre);
}
