// The columns of the world's table that the solver reads grains from and shows them in. A row is a grain or a particle.
#pragma once

#include "core/quaternion.h"
#include "device/kernel.h"

BUFFER_ELEMENT(quaternion)

// A row's form. Clumps are FORM_CLUMP plus their template's number.
enum { FORM_PARTICLE, FORM_SPHERE, FORM_CLUMP };
#define MATERIAL_FIXED 0x100U // added to a row's material

// For kernels over rows, in a world that may have no such column.
#define FORMS IN(u32, forms), VALUE(u32, has_forms)
#define IS_GRAIN(row) (has_forms && forms[row] != FORM_PARTICLE)

#define ROW_PARAMETERS OUT(vec3, row_positions), OUT(vec3, row_velocities), OUT(vec3, row_spins)
#define TRAIT_PARAMETERS \
    IN(double, row_masses), IN(double, row_radii), IN(u32, row_materials), IN(u32, row_worlds), IN(u32, row_groups)

typedef struct rows {
    EACH(MEMBER, ROW_PARAMETERS)
} rows;
