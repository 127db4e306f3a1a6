// KEY.PATH=VALUE, as `--set` gives it. The readers check the result as they do the rest of the scene.
#include "core/memory.h"
#include "scene/read/read.h"

#include <stdio.h>

// Two ways to say one thing: setting either drops the other.
static void drop_rival(const node *value) {
    static const char *const rivals[][2] = {{"steps", "end"}, {"every", "interval"}};
    for (size_t i = 0; i < COUNT_OF(rivals) && value->key; i++) {
        for (int side = 0; side < 2; side++) {
            node *rival = node_find(value->parent, rivals[i][!side]);
            if (rival && strcmp(value->key, rivals[i][side]) == 0)
                node_replace(rival, NULL);
        }
    }
}

// Makes the mappings on the way.
static tumble_status add_below(node *map, const char *path, node *value) {
    for (int depth = 0; depth < DOCUMENT_MAX_DEPTH; depth++) {
        size_t length = strcspn(path, ".");
        const char *key;
        TRY(document_keep_text(map->document, path, length, &key));
        if (!path[length]) {
            node_append(map, key, value);
            return TUMBLE_OK;
        }
        TRY(node_add(map, key, NODE_MAP, &map));
        map->source = value->source;
        map->line = 0;
        path += length + 1;
    }
    return FAIL(TUMBLE_BAD_INPUT, "nested deeper than the limit of %d levels", DOCUMENT_MAX_DEPTH);
}

static tumble_status place(node *root, const char *path, node *value) {
    node *reached = node_follow(root, &path);
    if (*path && (reached->kind != NODE_MAP || node_is_null(value)))
        return keys_refuse_path(reached, path);
    if (node_is_null(value)) {
        node_replace(reached, NULL);
        return TUMBLE_OK;
    }
    if (*path)
        TRY(add_below(reached, path, value));
    else
        node_replace(reached, value);
    drop_rival(value);
    return TUMBLE_OK;
}

tumble_status scene_apply_setting(node *root, const char *setting) {
    char source[200];
    (void)snprintf(source, sizeof source, "--set %s", setting);
    const char *equals = strchr(setting, '='), *path;
    REQUIRE(equals && equals != setting && equals[1], "%s: expected KEY.PATH=VALUE", source);
    TRY(document_keep_text(root->document, setting, (size_t)(equals - setting), &path));
    node *value;
    TRY(document_parse(root->document, (document_source){source, equals + 1, strlen(equals + 1), false}, &value));
    REQUIRE(!node_is_null(value) || *value->text, "%s: expected KEY.PATH=VALUE", source);
    tumble_status status = place(root, path, value);
    if (status)
        error_prefix("%s", source);
    return status;
}
