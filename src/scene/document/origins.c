// A list has an entry for each node, with parents before their children. A source's name follows an entry if it is not
// the one before.
#include "core/memory.h"
#include "scene/document/document.h"

#include <string.h>

typedef struct origin {
    uint32_t line, children, name_bytes;
} origin;

static node *next_in_tree(const node *value) {
    if (value->first)
        return value->first;
    while (value->parent && !value->next)
        value = value->parent;
    return value->next;
}

tumble_status document_list_origins(const node *root, char **list, size_t *bytes) {
    const char *source = NULL;
    size_t capacity = *bytes = 0;
    for (const node *value = root; value; source = value->source, value = next_in_tree(value)) {
        origin own = {value->line, value->count, value->source == source ? 0 : (uint32_t)strlen(value->source) + 1};
        TRY(GROW(*list, capacity, *bytes + sizeof own + own.name_bytes, "the places in a scene"));
        memcpy(*list + *bytes, &own, sizeof own);
        if (own.name_bytes)
            memcpy(*list + *bytes + sizeof own, value->source, own.name_bytes);
        *bytes += sizeof own + own.name_bytes;
    }
    return TUMBLE_OK;
}

tumble_status document_take_origins(node *root, const char *list, size_t bytes) {
    const char *source = root->source, *end = list + bytes;
    for (node *value = root; value && list < end; value = next_in_tree(value)) {
        origin own;
        memcpy(&own, list, sizeof own);
        if (own.name_bytes)
            TRY(document_keep_text(root->document, list + sizeof own, own.name_bytes - 1, &source));
        list += sizeof own + own.name_bytes;
        value->line = own.line, value->source = source;
        REQUIRE_AT(value, own.children == value->count, "it was read differently the second time");
    }
    return TUMBLE_OK;
}
