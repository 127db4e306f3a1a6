// Mutual gravity by a fast multipole method. Worlds take turns with one set of scratch. An evaluation keeps nothing and
// never halts, so its results depend on the bodies and the tuning alone.
#pragma once

#include "gravity/listed.h"
#include "gravity/multipole/setting.h"

enum { MULTIPOLE_MOST_WORLDS = 256 }; // each has launches of its own

typedef struct multipole_gravity multipole_gravity;

// Makes it, if it is NULL, and tunings must then be set. Otherwise it keeps them, and its number of worlds.
tumble_status multipole_prepare(multipole_gravity **place, const gravity_roster *roster, const gravity_census *census);
void multipole_destroy(multipole_gravity *multipole); // NULL is allowed

// Others may use it between evaluations, until it is next prepared.
buffer *multipole_idle_scratch(const multipole_gravity *multipole);

// One world's. The roster's frames must have been queued.
tumble_status multipole_queue(const multipole_gravity *multipole, const gravity_roster *roster, u32 world,
                              const gravity_bodies *bodies, gravity_results results);

tumble_status multipole_set_tuning(multipole_gravity *multipole, u32 world, multipole_tuning tuning);
multipole_tuning multipole_tuning_of(const multipole_gravity *multipole, u32 world);
bool multipole_softenings_vary(const multipole_gravity *multipole, u32 world);
u32 multipole_order(const multipole_gravity *multipole);

// What the wanted bodies of the last evaluation cost, in pairs.
tumble_status multipole_count_work(const multipole_gravity *multipole, const gravity_roster *roster, u32 world,
                                   const gravity_bodies *bodies, u64 *work);

// Device memory for a largest world of this many bodies.
u64 multipole_bytes(tumble_precision precision, double tolerance, u64 count);
