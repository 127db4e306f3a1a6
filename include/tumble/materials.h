// What things are made of, and how grains push on what they touch. All of it may change between steps.
#ifndef TUMBLE_MATERIALS_H
#define TUMBLE_MATERIALS_H

#include "world.h"

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TUMBLE_UNSTATED NAN
enum { TUMBLE_MAX_MATERIALS = 256 };

// A constant that the contact model needs and a material in use leaves unstated is an error at the next step.
typedef struct tumble_material_def {
    size_t size;
    const char *name;
    double density; // gives grains their mass when they are added
    double young, poisson;
    double restitution; // from 0 to 1; grains take anything below 0.01 as 0.01
    double friction;
    // Torque is capped at the coefficient times the effective radius times the normal force.
    double rolling_friction, twisting_friction;
    double surface_energy;    // JKR, with the Hertz model: the pull-off force is 3 pi times this times effective radius
    double cohesion_strength; // a pull of this times pi times effective radius squared, while touching
    // With an exponent below 0, the restitution is multiplied by (speed of impact / this speed)^exponent, up to 1.
    double restitution_speed, restitution_exponent;
} tumble_material_def;

static inline tumble_material_def tumble_default_material(void) {
    tumble_material_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.density = def.young = def.poisson = def.restitution = TUMBLE_UNSTATED;
    return def;
}

// Adds the material, or replaces the one of that name.
tumble_status tumble_set_material(tumble_world *world, const tumble_material_def *def);

// Two materials mix their moduli as Hertz does, and the rest by geometric mean, bar what is stated here.
typedef struct tumble_pair_def {
    size_t size;
    const char *materials[2];
    double restitution, friction, rolling_friction, twisting_friction, surface_energy, cohesion_strength;
    double restitution_speed, restitution_exponent; // as a material's; they need the restitution to be stated
} tumble_pair_def;

static inline tumble_pair_def tumble_default_pair(void) {
    tumble_pair_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.restitution = def.friction = def.rolling_friction = def.twisting_friction = TUMBLE_UNSTATED;
    def.surface_energy = def.cohesion_strength = TUMBLE_UNSTATED;
    return def;
}

// Replaces what was stated for this pair before.
tumble_status tumble_set_pair(tumble_world *world, const tumble_pair_def *def);

typedef enum tumble_contact_model {
    TUMBLE_CONTACT_HERTZ = 0,  // Hertz-Mindlin, from the materials' young, poisson and restitution
    TUMBLE_CONTACT_HOOKE = 1,  // linear springs with tangential history, as LAMMPS's gran/hooke/history
    TUMBLE_CONTACT_SPRING = 2, // that of NVIDIA's particles sample: no history, no spin, nothing from the materials
} tumble_contact_model;

// Stating a constant that the model does not take is an error.
typedef struct tumble_contact_def {
    size_t size;
    tumble_contact_model model;
    bool allow_tension;          // hertz, hooke: the normal damper may pull
    double stiffness;            // hooke, spring: needed
    double tangential_stiffness; // hooke: unstated, 2/7 of the stiffness
    // hooke: times the pair's effective mass; unstated, it follows from the materials' restitution.
    // spring: times the relative velocity; unstated, 0.
    double damping;
    double tangential_damping; // hooke: likewise; unstated, half of the normal damper
    double shear, attraction;  // spring: times the tangential velocity, and times the offset; unstated, 0
} tumble_contact_def;

static inline tumble_contact_def tumble_default_contact(void) {
    tumble_contact_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.stiffness = def.tangential_stiffness = def.damping = def.tangential_damping = TUMBLE_UNSTATED;
    def.shear = def.attraction = TUMBLE_UNSTATED;
    return def;
}

tumble_status tumble_set_contact(tumble_world *world, const tumble_contact_def *def);

#ifdef __cplusplus
}
#endif
#endif
