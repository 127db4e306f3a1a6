// The world's side of its grains: what it keeps for them, and how it drives their solver.
#pragma once

#include "grains/solver.h"
#include "tumble/contacts.h"
#include "tumble/grains.h"

// What follows from a template beyond the kernels' needs.
typedef struct clump_source {
    double radius;                // of a sphere of its volume
    double least, largest, reach; // its spheres' radii and its own bound, over that radius
    double lightness;             // how many times lighter than its mass it can seem to its contacts
} clump_source;

// What the contacts of one row add up to.
typedef struct grain_stress {
    double moments[6]; // force times arm
    u32 coordination;
    float largest_force;
} grain_stress;

typedef struct granular {
    // State.
    bool has_grains; // ever
    tumble_domain_def domain;
    double shear_start, shear_start_time; // the sliding image's offset when the domain was last set
    double elapsed;                       // the length of the last step
    grain_extremes extremes;
    clump_source *sources;
    clump_template *templates;
    clump_member *members;
    double *given_spheres; // four values for each member
    size_t template_count, member_count, source_capacity, template_capacity, member_capacity, given_capacity;
    u32 flow_plane_count;
    grain_solver solver;

    // Rows that the solver has yet to take.
    grain_batch *batches;
    size_t batch_count, batch_capacity;
    u64 waiting_spheres;
    u32 *edits; // by row, or NULL
    size_t edit_capacity;

    u64 first_unmoved_id; // from this one on, no grain has moved since its row was written
    bool damps_internally;
    tumble_contact *contacts;
    size_t contact_count;
    grain_stress *stresses; // by row
} granular;

static inline bool domain_is_bounded(const tumble_domain_def *domain) {
    return domain->periodic[0] || domain->periodic[1] || domain->periodic[2] || domain->remove_outside;
}

// domain.c
tumble_status domain_check_contents(const tumble_world *world, const tumble_domain_def *domain);
tumble_status domain_check_width(const tumble_domain_def *domain, double diameter);

// grains.c
tumble_status granular_open(tumble_world *world, bool with_clumps);                 // makes the columns
tumble_status granular_note_rows(tumble_world *world, const u32 *forms, u32 count); // about to be appended
tumble_status granular_note_masses(tumble_world *world);                            // that were set in the table
tumble_status granular_check_extremes(const tumble_world *world, const grain_extremes *extremes);
void granular_release(granular *granular);

// grain_refresh.c
grain_table granular_table(const tumble_world *world);
tumble_status granular_take_rows(tumble_world *world);
tumble_status granular_refresh(tumble_world *world);
tumble_status granular_refresh_pairs(tumble_world *world);
tumble_status granular_refresh_settings(tumble_world *world);
tumble_status granular_clear_gone(tumble_world *world);
tumble_status granular_remove(tumble_world *world, u32 *marks); // by row; those that are gone are marked too
// So that tumble_count is right after grains were put outside a domain that removes them.
tumble_status granular_count_departures(tumble_world *world);

// grain_step.c
bool granular_is_coupled(const tumble_world *world); // whether each step needs the grains in the table
bool granular_pulls_vary(const tumble_world *world); // from step to step
unsigned granular_step_needs(const tumble_world *world);
void granular_set_clock(tumble_world *world);
tumble_status granular_prepare(tumble_world *world, bool is_listless); // to step, or to observe
tumble_status granular_queue_step(tumble_world *world);
tumble_status granular_queue_positions(tumble_world *world);
tumble_status granular_look(tumble_world *world); // at what the steps so far have flagged
tumble_status granular_observe(tumble_world *world);
tumble_status granular_observe_with_records(tumble_world *world, u32 record_room);

// contacts.c
tumble_status granular_record_contacts(tumble_world *world, u32 *count); // in the solver's `records`, in no order
tumble_status granular_list_contacts(tumble_world *world);
