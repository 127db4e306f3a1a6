// The particles' arrays. One table drives allocation, checking, saving and access by id.
#pragma once

#include "device/buffer.h"
#include "tumble/particles.h"

typedef enum scalar_type { SCALAR_F64, SCALAR_U32, SCALAR_U64 } scalar_type;

typedef enum column_rule {
    RULE_ANY,
    RULE_FINITE,
    RULE_NOT_NEGATIVE,
    RULE_SOFTENING, // not negative, or TUMBLE_WORLD_SOFTENING
    RULE_ID,        // one more than the last
    RULE_WORLD,
    RULE_GROUP,
} column_rule;

// name, element, scalar type, rule. The names are those in a checkpoint.
#define STATE_COLUMNS(X)                             \
    X(position, vec3, SCALAR_F64, RULE_FINITE)       \
    X(velocity, vec3, SCALAR_F64, RULE_FINITE)       \
    X(mass, double, SCALAR_F64, RULE_NOT_NEGATIVE)   \
    X(softening, double, SCALAR_F64, RULE_SOFTENING) \
    X(id, u64, SCALAR_U64, RULE_ID)                  \
    X(source_id, u64, SCALAR_U64, RULE_ANY)          \
    X(world, u32, SCALAR_U32, RULE_WORLD)            \
    X(group, u32, SCALAR_U32, RULE_GROUP)            \
    X(type, u32, SCALAR_U32, RULE_ANY)

// These follow from the state, and are not saved.
#define DERIVED_COLUMNS(X)                             \
    X(mutual_acceleration, vec3, SCALAR_F64, RULE_ANY) \
    X(acceleration, vec3, SCALAR_F64, RULE_ANY)        \
    X(mutual_potential, double, SCALAR_F64, RULE_ANY)  \
    X(potential, double, SCALAR_F64, RULE_ANY)

#define COLUMN_NUMBER(name, element, scalar, rule) PARTICLE_##name,
#define COLUMN_BUFFER(name, element, scalar, rule) element##_buffer name;

typedef enum particle_column {
    STATE_COLUMNS(COLUMN_NUMBER) DERIVED_COLUMNS(COLUMN_NUMBER) PARTICLE_COLUMNS
} particle_column;
enum { PARTICLE_STATE_COLUMNS = PARTICLE_mutual_acceleration };

typedef struct column_info {
    const char *name;
    size_t element_bytes;
    scalar_type scalar;
    column_rule rule;
} column_info;

extern const column_info PARTICLE_COLUMN_INFO[PARTICLE_COLUMNS];

// In id order. Ghosts, copies of another device's particles, follow the owned ones.
typedef struct particles {
    u32 owned, ghosts;
    union {
        struct {
            STATE_COLUMNS(COLUMN_BUFFER)
            DERIVED_COLUMNS(COLUMN_BUFFER)
        };
        buffer *columns[PARTICLE_COLUMNS];
    };
} particles;

// Scalars in one element.
size_t particle_column_width(particle_column column);

// Of one particle, in all the columns.
u64 particle_bytes(void);

// Refuses values that break the column's rule, naming the body by its id in `bodies`.
tumble_status particles_check(const tumble_world *world, particle_column column, tumble_selection bodies,
                              const void *values);

tumble_status particles_reserve(tumble_world *world, size_t more);

// Checks and appends `count` particles, into room already reserved, given an array for each state column. A refusal
// adds nothing.
tumble_status particles_append(tumble_world *world, size_t count, const void *const columns[PARTICLE_STATE_COLUMNS]);

// A whole column in new memory, to be freed even when this fails.
tumble_status particles_download(const particles *particles, particle_column column, void *pointer_to_array);
