// The time step and the memory that grains will need.
#include "world/world.h"

#include <stdlib.h>

// Leaves the table without its values.
static tumble_status find_time_scales(tumble_world *world, const double *time_step, pair_table *table) {
    REQUIRE(world && time_step, "the world or the place for its step is NULL");
    tumble_status status = materials_mix(&world->materials, table);
    free(table->values);
    table->values = NULL;
    return status ? status : coupling_limit_time_step(world, &table->stable_step);
}

tumble_status tumble_stable_time_step(tumble_world *world, double *time_step) {
    pair_table table;
    TRY(find_time_scales(world, time_step, &table));
    *time_step = table.stable_step;
    return TUMBLE_OK;
}

// Two grains of mass m collide in pi sqrt(m / 2k) on a linear spring, and in 4.03 sqrt(m / 2k) on one of Hertz's whose
// stiffness rises to k.
tumble_status tumble_suggest_time_step(tumble_world *world, double *time_step) {
    pair_table table;
    TRY(find_time_scales(world, time_step, &table));
    double collision = (table.kind.model == MODEL_HERTZ ? 4.03 : PI) * table.shortest_period / sqrt(2);
    *time_step = fmin(table.stable_step / 2, collision / 20);
    return TUMBLE_OK;
}

tumble_status tumble_estimate_grain_memory(const tumble_world_def *def, uint64_t spheres, bool has_rolling,
                                           uint64_t *bytes) {
    enum { LIST_WIDTH = 20, CONTACTS = 7, FIXED_BYTES = 120, FIXED_REALS = 36 }; // of the solver, for each sphere
    TRY(tumble_estimate_memory(def, spheres, bytes));
    u64 real_bytes = def->precision == TUMBLE_PRECISION_DOUBLE ? sizeof(double) : sizeof(float);
    u64 entry_bytes = sizeof(u32) + real_bytes * (has_rolling ? IMPACT_WORDS : SLIDING_WORDS);
    *bytes += spheres * (particle_bytes(PARTICLE_spin, PARTICLE_next_step) + sizeof(contact_totals) + FIXED_BYTES +
                         FIXED_REALS * real_bytes + (LIST_WIDTH + CONTACTS) * entry_bytes);
    return TUMBLE_OK;
}
