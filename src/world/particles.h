// The arrays of particles and grains, a row each. One table drives allocation, checking, saving and access by id.
#pragma once

#include "device/buffer.h"
#include "grains/report.h"
#include "grains/rows.h"
#include "tumble/particles.h"

typedef enum scalar_type { SCALAR_F64, SCALAR_U32, SCALAR_U64 } scalar_type;

typedef enum column_rule {
    RULE_ANY,
    RULE_FINITE,
    RULE_REAL, // finite in the world's precision
    RULE_NOT_NEGATIVE,
    RULE_SOFTENING, // not negative, or TUMBLE_WORLD_SOFTENING
    RULE_ID,        // above the last
    RULE_WORLD,
    RULE_GROUP,
    RULE_FORM,
    RULE_MATERIAL,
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

// These exist once there are grains, and orientations once there are clumps. A particle's are zero. The solver holds
// a grain's true motion, which its row shows when DERIVED_GRAIN_STATE is fresh.
#define GRAIN_COLUMNS(X)                             \
    X(spin, vec3, SCALAR_F64, RULE_REAL)             \
    X(radius, double, SCALAR_F64, RULE_NOT_NEGATIVE) \
    X(form, u32, SCALAR_U32, RULE_FORM)              \
    X(material, u32, SCALAR_U32, RULE_MATERIAL)      \
    X(orientation, quaternion, SCALAR_F64, RULE_FINITE)

// This exists with block steps: the longest that the particle's next may be, or 0 if that is not known.
#define BLOCK_COLUMNS(X) X(next_step, double, SCALAR_F64, RULE_NOT_NEGATIVE)

// These follow from the state, and are not saved. Each exists once it is needed.
#define DERIVED_COLUMNS(X)                             \
    X(mutual_acceleration, vec3, SCALAR_F64, RULE_ANY) \
    X(acceleration, vec3, SCALAR_F64, RULE_ANY)        \
    X(mutual_potential, double, SCALAR_F64, RULE_ANY)  \
    X(potential, double, SCALAR_F64, RULE_ANY)         \
    X(contacts, contact_totals, SCALAR_F64, RULE_ANY)

#define COLUMN_NUMBER(name, element, scalar, rule) PARTICLE_##name,
#define COLUMN_BUFFER(name, element, scalar, rule) element##_buffer name;

typedef enum particle_column {
    STATE_COLUMNS(COLUMN_NUMBER) GRAIN_COLUMNS(COLUMN_NUMBER) BLOCK_COLUMNS(COLUMN_NUMBER)
        DERIVED_COLUMNS(COLUMN_NUMBER) PARTICLE_COLUMNS
} particle_column;
enum { PARTICLE_STATE_COLUMNS = PARTICLE_mutual_acceleration, PARTICLE_WIDEST_STATE = sizeof(quaternion) };

typedef struct column_info {
    const char *name;
    size_t element_bytes;
    scalar_type scalar;
    column_rule rule;
} column_info;

extern const column_info PARTICLE_COLUMN_INFO[PARTICLE_COLUMNS];

// In id order. In a part of a larger world, ghosts follow the owned ones; see part/part.h.
typedef struct particles {
    u32 owned, ghosts;
    u32 point_masses; // how many are not grains, in all the parts
    u64 last_id;      // plus one, of the rows so far
    union {
        struct {
            STATE_COLUMNS(COLUMN_BUFFER)
            GRAIN_COLUMNS(COLUMN_BUFFER)
            BLOCK_COLUMNS(COLUMN_BUFFER)
            DERIVED_COLUMNS(COLUMN_BUFFER)
        };
        buffer *columns[PARTICLE_COLUMNS];
    };
} particles;

static inline u32 particles_row_count(const particles *particles) {
    return particles->owned + particles->ghosts;
}

// Scalars in one element.
size_t particle_column_width(particle_column column);

// Of one row, in the columns from `first` up to `end`.
u64 particle_bytes(size_t first, size_t end);

// Makes a column that does not exist yet.
tumble_status particles_need(tumble_world *world, particle_column column);

// Refuses values that break the column's rule, naming the body by its id in `bodies`.
tumble_status particles_check(const tumble_world *world, particle_column column, tumble_selection bodies,
                              const void *values, const char *noun);

tumble_status particles_reserve(tumble_world *world, size_t more);

// Checks and appends `count` rows, into room already reserved, given an array for each state column that exists. A
// refusal adds nothing.
tumble_status particles_append(tumble_world *world, size_t count, const void *const columns[PARTICLE_STATE_COLUMNS]);

// New rows, with the next ids. Where a column has no array each row takes its `common` value, or else the default.
typedef struct new_rows {
    size_t count;
    const void *columns[PARTICLE_STATE_COLUMNS], *common[PARTICLE_STATE_COLUMNS];
    const char *group;
    int32_t world_index;
} new_rows;

tumble_status particles_add(tumble_world *world, const new_rows *rows, tumble_id *first_id);

// A whole column in new memory, to be freed even when this fails.
tumble_status particles_download(const particles *particles, particle_column column, void *pointer_to_array);
