#include "core/memory.h"
#include "scene/document/document.h"

#include <string.h>

struct document_block {
    struct document_block *next;
    double contents[]; // for its alignment
};

void document_free(document *owner) {
    while (owner->blocks) {
        struct document_block *block = owner->blocks;
        owner->blocks = block->next;
        free(block);
    }
    owner->value_count = 0;
}

void *document_allocate(document *owner, size_t count, size_t element_bytes) {
    struct document_block *block = memory_allocate(1, sizeof *block + count * element_bytes, "a scene");
    if (!block)
        return NULL;
    block->next = owner->blocks;
    owner->blocks = block;
    return block->contents;
}

tumble_status document_keep_text(document *owner, const char *text, size_t length, const char **copy) {
    char *kept;
    TRY(DOCUMENT_ALLOCATE(owner, kept, length + 1));
    *copy = memcpy(kept, text, length);
    return TUMBLE_OK;
}

tumble_status node_create(const node *model, node **made) {
    REQUIRE_AT(model, model->document->value_count < DOCUMENT_MAX_VALUES,
               "more than the limit of %d values; put long lists in a CSV file", DOCUMENT_MAX_VALUES);
    TRY(DOCUMENT_ALLOCATE(model->document, *made, 1));
    model->document->value_count++;
    **made = (node){.document = model->document,
                    .text = model->text,
                    .source = model->source,
                    .line = model->line,
                    .kind = model->kind,
                    .quoted = model->quoted};
    return TUMBLE_OK;
}

tumble_status node_copy(const node *original, node **copy) {
    TRY(node_create(original, copy));
    EACH_CHILD (child, original) {
        node *copied_child;
        TRY(node_copy(child, &copied_child));
        node_append(*copy, child->key, copied_child);
    }
    return TUMBLE_OK;
}

tumble_status node_add(node *parent, const char *key, node_kind kind, node **added) {
    node model = {
        .document = parent->document, .text = "", .source = parent->source, .line = parent->line, .kind = kind};
    TRY(node_create(&model, added));
    node_append(parent, key, *added);
    return TUMBLE_OK;
}

void node_append(node *parent, const char *key, node *child) {
    child->parent = parent;
    child->key = key;
    child->next = NULL;
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->count++;
}

void node_replace(node *old, node *replacement) {
    node *parent = old->parent, *child = parent->first;
    parent->first = parent->last = NULL;
    parent->count = 0;
    while (child) {
        node *next = child->next, *kept = child == old ? replacement : child;
        if (kept)
            node_append(parent, child->key, kept);
        child = next;
    }
}

node *node_find(const node *map, const char *key) {
    if (!map || map->kind != NODE_MAP)
        return NULL;
    EACH_CHILD (child, map)
        if (strcmp(child->key, key) == 0)
            return child;
    return NULL;
}

const char *node_name(const node *entry) {
    const node *name = node_find(entry, "name");
    return name && name->kind == NODE_SCALAR && *name->text ? name->text : NULL;
}

size_t node_position(const node *child) {
    size_t position = 0;
    for (const node *sibling = child->parent->first; sibling && sibling != child; sibling = sibling->next)
        position++;
    return position;
}

bool node_is_null(const node *value) {
    static const char *const spellings[] = {"", "~", "null", "Null", "NULL"};
    for (size_t i = 0; i < COUNT_OF(spellings) && value->kind == NODE_SCALAR && !value->quoted; i++)
        if (strcmp(value->text, spellings[i]) == 0)
            return true;
    return false;
}
