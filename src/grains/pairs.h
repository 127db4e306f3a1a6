// From materials and a contact model to the constants of each pair of materials.
#pragma once

#include "core/error.h"
#include "geometry/restitution.h"
#include "grains/law.h"
#include "tumble/materials.h"

#define DEEP_OVERLAP 0.01 // of a radius: where Hertz's stiffness is taken for stable steps

#define AS_DOUBLE(name) double name;
typedef struct pair_values {
    PAIR_CONSTANTS(AS_DOUBLE)
} pair_values;

// Who is made of a material. Masses and radii are of the grains that move, over all that were ever added.
typedef struct material_use {
    double least_mass;           // 0 if there are none
    double least_mass_by_radius; // over that of the grain's largest sphere
    bool has_grains, is_used;    // bodies use a material too
    u32 dynamic_bodies;          // as there are now
} material_use;

typedef struct pair_override {
    u32 materials[2]; // their numbers, the lower first
    double restitution, friction, rolling_friction, twisting_friction, surface_energy, cohesion_strength;
    speed_law by_speed; // with a stated restitution
} pair_override;

typedef struct pair_inputs {
    const tumble_contact_def *contact;
    const tumble_material_def *materials; // with their names
    const material_use *uses;
    const pair_override *overrides;
    u32 material_count, override_count;
} pair_inputs;

typedef struct pair_table {
    pair_values *values; // material_count squared; zero for pairs that cannot meet
    u32 material_count;
    bool is_by_world; // whether there are that many for each world
    law_kind kind;
    bool has_one_pair;        // whether grains only ever meet grains of their own material
    double largest_stiffness; // as in pair_values
    double largest_jkr_length;
    double shortest_period; // of the fastest contact, over 2 pi
    double stable_step;
} pair_table;

// Refuses a missing constant by name. Free `values`, even then.
tumble_status pairs_mix(const pair_inputs *inputs, pair_table *table);

// The damping ratio at which a linear spring rebounds with this restitution.
double damping_ratio_for(double restitution, bool may_pull);
