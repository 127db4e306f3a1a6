// libyaml's events to a tree. Each limit is checked as the text is read, so that a hostile file is refused early.
#include "core/memory.h"
#include "scene/document/document.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <yaml.h>

typedef struct anchor {
    const char *name;
    const node *value; // NULL until it is whole
} anchor;

typedef struct parser {
    yaml_parser_t yaml;
    yaml_event_t event;
    document_source source;
    node here; // the origin of the current event
    anchor anchors[DOCUMENT_MAX_ANCHORS];
    size_t anchor_count, aliased_values, aliased_bytes;
} parser;

static void move_to_line(parser *self, size_t lines_before) {
    self->here.line = self->source.has_lines ? (uint32_t)lines_before + 1 : 0;
}

static size_t start_of_line(document_source source, size_t lines_before) {
    size_t start = 0;
    for (; start < source.length && lines_before; start++)
        lines_before -= source.text[start] == '\n';
    return start;
}

// libyaml's messages do not name these common causes, and it may notice them a line late. `line` counts from 0.
static const char *hint_for(document_source source, size_t line) {
    static const char *const hints[][2] = {
        {"\xc2\xa0", "; there is a non-breaking space on this line or the one before"},
        {"\\ud", "; write the character itself, not a surrogate pair"},
        {"\t", "; indent with spaces, not tabs"},
        {"```", "; remove the Markdown fence"},
    };
    size_t start = start_of_line(source, line ? line - 1 : 0), length = start_of_line(source, line + 1) - start;
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (memmem(source.text + start, length, hints[i][0], strlen(hints[i][0])))
            return hints[i][1];
    return "";
}

static tumble_status refuse_syntax(parser *self) {
    const yaml_parser_t *yaml = &self->yaml;
    if (yaml->error == YAML_MEMORY_ERROR)
        return FAIL(TUMBLE_NO_MEMORY, "out of memory while reading %s", self->source.name);
    if (yaml->error == YAML_READER_ERROR) {
        size_t lines = 0;
        for (size_t i = 0; i < yaml->problem_offset && i < self->source.length; i++)
            lines += self->source.text[i] == '\n';
        move_to_line(self, lines);
        return REFUSE_AT(&self->here, "not UTF-8 text (%s); save the scene as UTF-8", yaml->problem);
    }
    move_to_line(self, yaml->problem_mark.line);
    const char *hint = yaml->error == YAML_SCANNER_ERROR ? hint_for(self->source, yaml->problem_mark.line) : "";
    if (yaml->context && self->source.has_lines && yaml->context_mark.line != yaml->problem_mark.line)
        return REFUSE_AT(&self->here, "not valid YAML: %s, %s from line %zu%s", yaml->problem, yaml->context,
                         yaml->context_mark.line + 1, hint);
    return REFUSE_AT(&self->here, "not valid YAML at column %zu: %s%s", yaml->problem_mark.column + 1, yaml->problem,
                     hint);
}

static tumble_status next_event(parser *self) {
    yaml_event_delete(&self->event);
    if (!yaml_parser_parse(&self->yaml, &self->event))
        return refuse_syntax(self);
    move_to_line(self, self->event.start_mark.line);
    return TUMBLE_OK;
}

static tumble_status keep_scalar(parser *self, const char **text) {
    const char *value = (const char *)self->event.data.scalar.value;
    size_t length = self->event.data.scalar.length;
    REQUIRE_AT(&self->here, length <= DOCUMENT_MAX_TEXT, "a value is longer than the limit of %d bytes",
               DOCUMENT_MAX_TEXT);
    REQUIRE_AT(&self->here, strlen(value) == length, "a value holds a null character");
    return document_keep_text(self->here.document, value, length, text);
}

// Gives the value's height.
static int count_aliased(parser *self, const node *value) {
    int height = 0;
    self->aliased_values++;
    self->aliased_bytes += strlen(value->text) + (value->key ? strlen(value->key) : 0);
    EACH_CHILD (child, value) {
        int below = count_aliased(self, child);
        height = below + 1 > height ? below + 1 : height;
    }
    return height;
}

static tumble_status require_depth(parser *self, int depth) {
    REQUIRE_AT(&self->here, depth <= DOCUMENT_MAX_DEPTH, "nested deeper than the limit of %d levels",
               DOCUMENT_MAX_DEPTH);
    return TUMBLE_OK;
}

static tumble_status expand_alias(parser *self, int depth, node **value) {
    const char *name = (const char *)self->event.data.alias.anchor;
    size_t position = self->anchor_count;
    while (position && strcmp(self->anchors[position - 1].name, name) != 0)
        position--;
    REQUIRE_AT(&self->here, position, "the alias *%.64s has no anchor before it", name);
    const node *original = self->anchors[position - 1].value;
    REQUIRE_AT(&self->here, original, "the alias *%.64s is inside its own anchor", name);
    int height = count_aliased(self, original);
    REQUIRE_AT(&self->here, self->aliased_bytes <= DOCUMENT_MAX_ALIASED_BYTES,
               "aliases expand to more than the limit of %d MiB", DOCUMENT_MAX_ALIASED_BYTES >> 20);
    REQUIRE_AT(&self->here, self->aliased_values <= DOCUMENT_MAX_ALIASED,
               "aliases expand to more than the limit of %d values", DOCUMENT_MAX_ALIASED);
    TRY(require_depth(self, depth + height));
    return node_copy(original, value);
}

// Notes the anchor of the value that starts here, if it has one.
static tumble_status read_properties(parser *self, anchor **noted) {
    const yaml_event_t *event = &self->event;
    const yaml_char_t *name = event->data.mapping_start.anchor, *tag = event->data.mapping_start.tag;
    if (event->type == YAML_SCALAR_EVENT)
        name = event->data.scalar.anchor, tag = event->data.scalar.tag;
    else if (event->type == YAML_SEQUENCE_START_EVENT)
        name = event->data.sequence_start.anchor, tag = event->data.sequence_start.tag;
    REQUIRE_AT(&self->here, !tag, "the tag %.128s means nothing in a scene; write plain numbers, text and lists", tag);
    *noted = NULL;
    if (!name)
        return TUMBLE_OK;
    REQUIRE_AT(&self->here, self->anchor_count < DOCUMENT_MAX_ANCHORS, "more than the limit of %d anchors",
               DOCUMENT_MAX_ANCHORS);
    *noted = &self->anchors[self->anchor_count++];
    return document_keep_text(self->here.document, (const char *)name, strlen((const char *)name), &(*noted)->name);
}

static tumble_status read_value(parser *self, int depth, node **value);

static tumble_status read_entries(parser *self, int depth, node *list) {
    for (;;) {
        TRY(next_event(self));
        if (self->event.type == YAML_SEQUENCE_END_EVENT)
            return TUMBLE_OK;
        node *entry;
        TRY(read_value(self, depth + 1, &entry));
        node_append(list, NULL, entry);
    }
}

// YAML's merge key: takes the keys that `map` lacks from a mapping, or from a list of them.
static tumble_status merge(node *map, const node *others) {
    REQUIRE_AT(others, others->kind != NODE_SCALAR, "`<<` takes a mapping to merge, or a list of them");
    EACH_CHILD (child, others) {
        if (others->kind == NODE_LIST) {
            TRY(merge(map, child));
        } else if (!node_find(map, child->key)) {
            REQUIRE_AT(map, map->count < DOCUMENT_MAX_KEYS, "more than the limit of %d keys", DOCUMENT_MAX_KEYS);
            node *copy;
            TRY(node_copy(child, &copy));
            node_append(map, child->key, copy);
        }
    }
    return TUMBLE_OK;
}

static tumble_status read_pair(parser *self, int depth, node *map) {
    REQUIRE_AT(&self->here, self->event.type == YAML_SCALAR_EVENT, "a key must be a plain word");
    REQUIRE_AT(&self->here, map->count < DOCUMENT_MAX_KEYS, "more than the limit of %d keys", DOCUMENT_MAX_KEYS);
    const char *key;
    TRY(keep_scalar(self, &key));
    const node *earlier = node_find(map, key);
    REQUIRE_AT(&self->here, !earlier || !earlier->line, "duplicate key '%.64s', first given on line %u", key,
               earlier->line);
    REQUIRE_AT(&self->here, !earlier, "duplicate key '%.64s'", key);
    uint32_t line = self->here.line;
    node *value;
    TRY(next_event(self));
    TRY(read_value(self, depth + 1, &value));
    value->line = line;
    node_append(map, key, value);
    return TUMBLE_OK;
}

static tumble_status read_pairs(parser *self, int depth, node *map) {
    TRY(next_event(self));
    while (self->event.type != YAML_MAPPING_END_EVENT) {
        TRY(read_pair(self, depth, map));
        TRY(next_event(self));
    }
    node *merged = node_find(map, "<<");
    if (!merged)
        return TUMBLE_OK;
    node_replace(merged, NULL);
    return merge(map, merged);
}

// Reads the value that starts at the current event.
static tumble_status read_value(parser *self, int depth, node **value) {
    if (self->event.type == YAML_ALIAS_EVENT)
        return expand_alias(self, depth, value);
    anchor *noted;
    TRY(require_depth(self, depth));
    TRY(read_properties(self, &noted));
    TRY(node_create(&self->here, value));
    if (self->event.type == YAML_SCALAR_EVENT) {
        (*value)->quoted = self->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
        TRY(keep_scalar(self, &(*value)->text));
    } else if (self->event.type == YAML_SEQUENCE_START_EVENT) {
        (*value)->kind = NODE_LIST;
        TRY(read_entries(self, depth, *value));
    } else {
        (*value)->kind = NODE_MAP;
        TRY(read_pairs(self, depth, *value));
    }
    if (noted)
        noted->value = *value;
    return TUMBLE_OK;
}

// libyaml compares each of these directives with all before it, and gives no event until the last.
static tumble_status refuse_tag_directives(parser *self) {
    const char *text = self->source.text, *end = text + self->source.length;
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), "%TAG", strlen("%TAG"))); at++)
        REQUIRE_AT(&self->here, at > text && (unsigned char)at[-1] >= ' ' && (unsigned char)at[-1] < 0x80,
                   "a %%TAG directive means nothing in a scene");
    return TUMBLE_OK;
}

static tumble_status read_stream(parser *self, node **root) {
    TRY(refuse_tag_directives(self));
    TRY(next_event(self));
    TRY(next_event(self));
    if (self->event.type == YAML_STREAM_END_EVENT)
        return node_create(&self->here, root);
    TRY(next_event(self));
    TRY(read_value(self, 0, root));
    TRY(next_event(self));
    TRY(next_event(self));
    REQUIRE_AT(&self->here, self->event.type == YAML_STREAM_END_EVENT, "a second YAML document; a scene is one");
    return TUMBLE_OK;
}

tumble_status document_parse(document *owner, document_source source, node **root) {
    REQUIRE(source.length <= DOCUMENT_MAX_BYTES, "%s: larger than a scene's limit of %d MiB", source.name,
            DOCUMENT_MAX_BYTES >> 20);
    parser self = {.source = source, .here = {.document = owner, .text = ""}};
    TRY(document_keep_text(owner, source.name, strlen(source.name), &self.here.source));
    if (!yaml_parser_initialize(&self.yaml))
        return FAIL(TUMBLE_NO_MEMORY, "out of memory while reading %s", source.name);
    yaml_parser_set_input_string(&self.yaml, (const unsigned char *)source.text, source.length);
    tumble_status status = read_stream(&self, root);
    yaml_event_delete(&self.event);
    yaml_parser_delete(&self.yaml);
    return status;
}

// Stops once past the limit, which document_parse then refuses.
static tumble_status read_whole(FILE *file, const char *path, char **text, size_t *length) {
    enum { PIECE = 1 << 16 };
    size_t capacity = 0, got;
    do {
        TRY(GROW(*text, capacity, *length + PIECE, "a scene's text"));
        got = fread(*text + *length, 1, PIECE, file);
        *length += got;
    } while (got == PIECE && *length <= DOCUMENT_MAX_BYTES);
    REQUIRE(!ferror(file), "cannot read %s: %s", path, strerror(errno));
    return TUMBLE_OK;
}

tumble_status document_parse_file(document *owner, const char *path, node **root) {
    FILE *file = fopen(path, "rbe");
    REQUIRE(file, "cannot open %s: %s", path, strerror(errno));
    char *text = NULL;
    size_t length = 0;
    tumble_status status = read_whole(file, path, &text, &length);
    (void)fclose(file);
    if (!status)
        status = document_parse(owner, (document_source){path, text, length, true}, root);
    free(text);
    return status;
}
