// From a node to its KEY.PATH and back.
#include "scene/document/document.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_path(const node *value, bool as_pattern, key_path *path) {
    if (!value->parent)
        return;
    write_path(value->parent, as_pattern, path);
    size_t used = strlen(path->text), room = sizeof path->text - used;
    const char *dot = used ? "." : "", *label = value->key ? value->key : node_name(value);
    // Materials are named by their keys.
    bool is_material =
        value->parent->key && !value->parent->parent->parent && strcmp(value->parent->key, "materials") == 0;
    if (as_pattern && (!value->key || is_material))
        (void)snprintf(path->text + used, room, "[]");
    else if (label)
        (void)snprintf(path->text + used, room, "%s%s", dot, label);
    else
        (void)snprintf(path->text + used, room, "%s%zu", dot, node_position(value));
}

key_path node_path(const node *value) {
    key_path path = {""};
    write_path(value, false, &path);
    return path;
}

key_path node_pattern(const node *value) {
    key_path path = {""};
    write_path(value, true, &path);
    return path;
}

void node_blame(const node *value) {
    if (value->parent)
        error_prefix("%s", node_path(value).text);
    if (value->line)
        error_prefix("%s: line %u", value->source, value->line);
    else
        error_prefix("%s", value->source);
}

// The longest match wins, since names may hold dots.
static node *child_by_label(const node *parent, const char *path, size_t *length) {
    node *best = NULL;
    EACH_CHILD (child, parent) {
        const char *label = child->key ? child->key : node_name(child);
        size_t letters = label ? strlen(label) : 0;
        if (letters > *length && strncmp(label, path, letters) == 0 && (!path[letters] || path[letters] == '.')) {
            best = child;
            *length = letters;
        }
    }
    return best;
}

static node *child_by_position(const node *parent, const char *path, size_t *length) {
    if (parent->kind != NODE_LIST || !isdigit((unsigned char)*path))
        return NULL;
    char *end;
    unsigned long position = strtoul(path, &end, 10);
    *length = (size_t)(end - path);
    node *child = !*end || *end == '.' ? parent->first : NULL;
    for (; child && position; position--)
        child = child->next;
    return child;
}

node *node_follow(node *root, const char **path) {
    node *reached = root;
    while (**path) {
        size_t length = 0;
        node *child = child_by_label(reached, *path, &length);
        if (!child)
            child = child_by_position(reached, *path, &length);
        if (!child)
            break;
        reached = child;
        *path += length + ((*path)[length] == '.');
    }
    return reached;
}
