// Taking typed values from a document. Taking also tidies it: defaults are written in, numbers get one spelling and
// keys move into the order of reading. So the tree that is left is the scene as run, and two can be compared.
#pragma once

#include "scene/read/keys.h"

typedef enum number_range { ANY_NUMBER, NOT_NEGATIVE, POSITIVE, FRACTION, POISSON_RATIO } number_range;

// A `fallback` is the default as YAML, or this.
#define REQUIRED NULL

tumble_status value_number(node *value, number_range range, double *number);
tumble_status value_count(node *value, uint64_t least, uint64_t most, uint64_t *count);
tumble_status value_vector(node *value, size_t width, double *numbers);
tumble_status value_choice(node *value, const char *choices, int *position);
tumble_status value_text(node *value, const char **text);

tumble_status take_value(node *map, const char *key, const char *fallback, node **value);
tumble_status take_map(node *map, const char *key, const char *fallback, const char *known_keys, node **inner);
tumble_status take_list(node *map, const char *key, const char *fallback, size_t least, size_t most, node **list);
tumble_status take_number(node *map, const char *key, const char *fallback, number_range range, double *number);
tumble_status take_count(node *map, const char *key, const char *fallback, uint64_t least, uint64_t most,
                         uint64_t *count);
tumble_status take_vector(node *map, const char *key, const char *fallback, size_t width, double *numbers);
tumble_status take_choice(node *map, const char *key, const char *fallback, const char *choices, int *position);
tumble_status take_flag(node *map, const char *key, const char *fallback, bool *flag);
tumble_status take_text(node *map, const char *key, const char **text);

// Takes a number if it is there, and otherwise leaves `*number` and the mapping alone.
tumble_status take_number_if_given(node *map, const char *key, number_range range, double *number);

// Takes a number whose default is what `*number` holds.
tumble_status take_number_or_keep(node *map, const char *key, number_range range, double *number);

// Refuses a mapping that has both keys.
tumble_status take_at_most_one(const node *map, const char *key, const char *other_key);
