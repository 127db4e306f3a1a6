// A YAML document as a tree whose every value knows where it came from.
#pragma once

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// docs/scenes.md states these.
enum {
    DOCUMENT_MAX_BYTES = 64 << 20,
    DOCUMENT_MAX_VALUES = 4000000,
    DOCUMENT_MAX_DEPTH = 32,
    DOCUMENT_MAX_KEYS = 256, // in one mapping
    DOCUMENT_MAX_TEXT = 4096,
    DOCUMENT_MAX_ANCHORS = 1000,
    DOCUMENT_MAX_ALIASED = 100000, // values that aliases expand to, in all
    DOCUMENT_MAX_ALIASED_BYTES = 16 << 20,
};

typedef enum node_kind { NODE_SCALAR, NODE_LIST, NODE_MAP } node_kind;

// Owns nodes and their text. Starts zeroed.
typedef struct document {
    struct document_block *blocks;
    size_t value_count;
    struct node *spare_defaults; // while it is set, readers take defaults from here and do not write them in
} document;

typedef struct node {
    document *document;
    struct node *parent, *first, *last, *next;
    const char *key;    // NULL unless the parent is a mapping
    const char *text;   // of a scalar
    const char *source; // a file's name, or the setting that gave the value
    uint32_t line;      // from 1; 0 when the source has no lines
    uint32_t count;     // of children
    node_kind kind;
    bool quoted; // text, whatever it looks like
    bool used;   // a reader has taken it
} node;

#define EACH_CHILD(child, parent) for (node * (child) = (parent)->first; (child); (child) = (child)->next)

// The tree (tree.c)

void document_free(document *owner);

// Zeroed memory that lives as long as the document, or NULL with the error set.
void *document_allocate(document *owner, size_t count, size_t element_bytes);
tumble_status document_keep_text(document *owner, const char *text, size_t length, const char **copy);

#define DOCUMENT_ALLOCATE(owner, pointer, count) \
    (((pointer) = document_allocate((owner), (count), sizeof *(pointer))) != NULL ? TUMBLE_OK : TUMBLE_NO_MEMORY)

// A node that is in no tree yet, with the kind, text and origin of `model`.
tumble_status node_create(const node *model, node **made);
tumble_status node_copy(const node *original, node **copy);

// Adds an empty node that takes its origin from the parent. `key` must outlive the document.
tumble_status node_add(node *parent, const char *key, node_kind kind, node **added);
void node_append(node *parent, const char *key, node *child);
void node_replace(node *old, node *replacement); // NULL removes it

node *node_find(const node *map, const char *key); // NULL when absent, or when `map` is NULL or no mapping
const char *node_name(const node *entry);          // the text of its `name`, or NULL
size_t node_position(const node *child);
bool node_is_null(const node *value);

// Paths and messages (path.c)

typedef struct key_path {
    char text[512];
} key_path;

key_path node_path(const node *value);    // "particles.halo.generate"
key_path node_pattern(const node *value); // "particles[].generate", and "materials[].friction" too

// Follows "KEY.PATH" as far as it leads, and leaves `*path` at the rest. List entries go by name, else by position.
node *node_follow(node *root, const char **path);

// Puts "FILE: line N: KEY.PATH" before the current message.
void node_blame(const node *value);

#define REFUSE_AT(value, ...) (error_set(__VA_ARGS__), node_blame(value), TUMBLE_BAD_INPUT)

#define REQUIRE_AT(value, condition, ...)         \
    do {                                          \
        if (!(condition))                         \
            return REFUSE_AT(value, __VA_ARGS__); \
    } while (0)

#define TRY_AT(value, call)                   \
    do {                                      \
        tumble_status blamed_status = (call); \
        if (blamed_status) {                  \
            node_blame(value);                \
            return blamed_status;             \
        }                                     \
    } while (0)

// Where each value came from (origins.c), so that a tree that was printed and parsed again can name the same places.

// The caller frees the list, even when this fails.
tumble_status document_list_origins(const node *root, char **list, size_t *bytes);
tumble_status document_take_origins(node *root, const char *list, size_t bytes);

// Text (parse.c, print.c)

typedef struct document_source {
    const char *name; // for messages
    const char *text;
    size_t length;
    bool has_lines;
} document_source;

tumble_status document_parse(document *owner, document_source source, node **root);
tumble_status document_parse_file(document *owner, const char *path, node **root);

// YAML that parses back to the same tree. The caller frees it.
tumble_status document_print(const node *root, char **text);
