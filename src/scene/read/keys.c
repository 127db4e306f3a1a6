#include "scene/read/keys.h"

#include "core/memory.h"
#include "core/portable.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

// Keys of the scene language that this version refuses.
static const struct planned_key {
    const char *parent, *key;
} planned_keys[] = {
    {"particles[]", "radius"},
    {"particles[].list[]", "radius"},
    {"particles[].list[]", "spin"},
};

static const struct planned_key *find_planned(const node *map, const char *key) {
    for (size_t i = 0; i < COUNT_OF(planned_keys); i++)
        if (strcmp(planned_keys[i].key, key) == 0 && strcmp(planned_keys[i].parent, node_pattern(map).text) == 0)
            return &planned_keys[i];
    return NULL;
}

tumble_status keys_refuse_planned(const node *value) {
    REQUIRE_AT(value, !value->key || !find_planned(value->parent, value->key), "this key " NOT_IN_THIS_VERSION,
               tumble_version());
    EACH_CHILD (child, value)
        TRY(keys_refuse_planned(child));
    return TUMBLE_OK;
}

int words_find(const char *words, const char *word) {
    for (int position = 0; *words; position++) {
        size_t length = strcspn(words, " ");
        if (strlen(word) == length && strncmp(words, word, length) == 0)
            return position;
        words += length + (words[length] == ' ');
    }
    return -1;
}

word_text words_with_commas(const char *words) {
    word_text list = {""};
    for (size_t used = 0; *words && used + 3 < sizeof list.text; words++) {
        if (*words == ' ')
            list.text[used++] = ',';
        list.text[used++] = *words;
    }
    return list;
}

enum { COMPARED_LETTERS = 40 };

// Insertions, deletions, changes and swaps of neighbours, whatever the case.
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[COMPARED_LETTERS + 1][COMPARED_LETTERS + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0)
                continue;
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = MIN(cost[i - 1][j - 1] + differ, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

typedef struct nearest_word {
    const char *typed, *word;
    int length, distance;
} nearest_word;

static void consider(nearest_word *nearest, const char *word, size_t length) {
    int distance = edit_distance(nearest->typed, (int)strnlen(nearest->typed, COMPARED_LETTERS), word,
                                 (int)MIN(length, COMPARED_LETTERS));
    if (distance < nearest->distance)
        *nearest = (nearest_word){nearest->typed, word, (int)length, distance};
}

static tumble_status refuse_unknown(const node *value, const char *known) {
    nearest_word nearest = {value->key, "", 0, INT_MAX};
    for (const char *word = known; *word; word += *word == ' ') {
        consider(&nearest, word, strcspn(word, " "));
        word += strcspn(word, " ");
    }
    for (size_t i = 0; i < COUNT_OF(planned_keys); i++)
        if (find_planned(value->parent, planned_keys[i].key))
            consider(&nearest, planned_keys[i].key, strlen(planned_keys[i].key));
    if (strchr(value->key, ':') || strchr(value->key, '='))
        return REFUSE_AT(value, "unknown key; a colon and a space go between a key and its value");
    return REFUSE_AT(value, "unknown key; the nearest known one is '%.*s' (here: %s)", nearest.length, nearest.word,
                     words_with_commas(known).text);
}

tumble_status keys_expect(const node *map, const char *known) {
    REQUIRE_AT(map, map->kind == NODE_MAP, "expected a mapping, {KEY: VALUE, ...}, with keys among: %s",
               words_with_commas(known).text);
    EACH_CHILD (child, map)
        if (words_find(known, child->key) < 0)
            return refuse_unknown(child, known);
    return TUMBLE_OK;
}

tumble_status keys_require_used(const node *map, const char *what) {
    EACH_CHILD (child, map) {
        REQUIRE_AT(child, child->used || !child->key, "does not apply to %s", what);
        TRY(keys_require_used(child, what));
    }
    return TUMBLE_OK;
}

tumble_status keys_refuse_path(const node *reached, const char *rest) {
    char word[COMPARED_LETTERS * 4];
    (void)snprintf(word, sizeof word, "%.*s", (int)strcspn(rest, "."), rest);
    REQUIRE(!find_planned(reached, word), "'%s' " NOT_IN_THIS_VERSION, word, tumble_version());
    nearest_word nearest = {word, NULL, 0, INT_MAX};
    EACH_CHILD (child, reached) {
        const char *label = child->key ? child->key : node_name(child);
        if (label)
            consider(&nearest, label, strlen(label));
    }
    key_path path = node_path(reached);
    const char *owner = reached->parent ? path.text : "the scene";
    REQUIRE(nearest.word, "%s has no '%s'", owner, word);
    return FAIL(TUMBLE_BAD_INPUT, "%s has no '%s'; the nearest that it has is '%s'", owner, word, nearest.word);
}
