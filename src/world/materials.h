// Materials, their pairs and the contact model.
#pragma once

#include "core/name_list.h"
#include "grains/pairs.h"

typedef struct materials {
    name_list names;
    tumble_material_def defs[TUMBLE_MAX_MATERIALS]; // their names are those in `names`
    material_use uses[TUMBLE_MAX_MATERIALS];
    pair_override *overrides;
    size_t override_count, override_capacity;
    tumble_contact_def contact;
} materials;

// NULL is "default", which is made if it must be.
tumble_status materials_find(tumble_world *world, const char *name, u32 *number);

// Free the table's values, even when this fails.
tumble_status materials_mix(const materials *materials, pair_table *table);

void materials_release(materials *materials);
