// Reading and checking a generator's definition and those of its companions.
#pragma once

#include "tumble/generate.h"

tumble_status definition_read(tumble_generator_def *def, const tumble_generator_def *callers);

tumble_status definition_read_model(tumble_generator_def *def, const tumble_generator_def *callers);
tumble_status definition_read_particles(tumble_particles_def *def, const tumble_particles_def *callers);
tumble_status definition_check_particles(const tumble_particles_def *def, size_t first); // the first's number
tumble_status definition_read_field(tumble_field_def *def, const tumble_field_def *callers);

static inline bool model_is_at_rest(tumble_model model) {
    return model == TUMBLE_MODEL_COLD_SPHERE || model == TUMBLE_MODEL_SHELL;
}
