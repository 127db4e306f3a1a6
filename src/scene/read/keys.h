// Refusing keys: unknown ones, ones that do not apply, and ones whose solvers are not in this version.
// A list of words is one string, with spaces between them.
#pragma once

#include "scene/document/document.h"

// Takes tumble_version().
#define NOT_IN_THIS_VERSION "is not in this version of Tumble (%s)"

// Requires a mapping with no keys but these.
tumble_status keys_expect(const node *map, const char *known);

// Refuses any key in or below `map` that no reader took: it "does not apply to `what`".
tumble_status keys_require_used(const node *map, const char *what);

// Refuses the first key or value in the tree that this version cannot simulate.
tumble_status keys_refuse_planned(const node *value);

// Refuses the first part of a path, `rest`, that leads nowhere from `reached`. Sets a message with no place.
tumble_status keys_refuse_path(const node *reached, const char *rest);

// The position of `word` in `words`, or -1.
int words_find(const char *words, const char *word);

typedef struct word_text {
    char text[512];
} word_text;

word_text words_with_commas(const char *words);
