// A tree to YAML, through libyaml's emitter.
#include "core/memory.h"
#include "scene/document/document.h"

#include <string.h>
#include <yaml.h>

typedef struct printer {
    yaml_emitter_t yaml;
    yaml_event_t event;
    char *text;
    size_t length, capacity;
} printer;

static int append_bytes(void *context, unsigned char *bytes, size_t count) {
    printer *self = context;
    if (GROW(self->text, self->capacity, self->length + count + 1, "a scene's text"))
        return 0;
    memcpy(self->text + self->length, bytes, count);
    self->length += count;
    return 1;
}

// `made` is the result of setting up the printer's event.
static tumble_status emit(printer *self, int made) {
    if (!made || !yaml_emitter_emit(&self->yaml, &self->event))
        return FAIL(TUMBLE_NO_MEMORY, "out of memory while writing a scene as text");
    return TUMBLE_OK;
}

static tumble_status print_scalar(printer *self, const char *text, bool quoted) {
    yaml_scalar_style_t style = quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
    int made = yaml_scalar_event_initialize(&self->event, NULL, NULL, (yaml_char_t *)text, -1, 1, 1, style);
    REQUIRE(made, "'%s' is not UTF-8, so it cannot be written in a scene", text);
    return emit(self, made);
}

// Vectors, and the entries of long lists, go on one line.
static bool fits_a_line(const node *value) {
    if (value->kind == NODE_LIST)
        return !value->first || value->first->kind == NODE_SCALAR;
    return value->parent && value->parent->kind == NODE_LIST && !node_name(value);
}

static tumble_status print_value(printer *self, const node *value) {
    if (value->kind == NODE_SCALAR)
        return print_scalar(self, value->text, value->quoted);
    bool is_map = value->kind == NODE_MAP, flow = fits_a_line(value);
    yaml_mapping_style_t map_style = flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE;
    yaml_sequence_style_t list_style = flow ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE;
    TRY(emit(self, is_map ? yaml_mapping_start_event_initialize(&self->event, NULL, NULL, 1, map_style)
                          : yaml_sequence_start_event_initialize(&self->event, NULL, NULL, 1, list_style)));
    EACH_CHILD (child, value) {
        if (is_map)
            TRY(print_scalar(self, child->key, false));
        TRY(print_value(self, child));
    }
    return emit(self, is_map ? yaml_mapping_end_event_initialize(&self->event)
                             : yaml_sequence_end_event_initialize(&self->event));
}

static tumble_status print_stream(printer *self, const node *root) {
    yaml_emitter_set_output(&self->yaml, append_bytes, self);
    yaml_emitter_set_unicode(&self->yaml, 1);
    yaml_emitter_set_width(&self->yaml, -1);
    TRY(emit(self, yaml_stream_start_event_initialize(&self->event, YAML_UTF8_ENCODING)));
    TRY(emit(self, yaml_document_start_event_initialize(&self->event, NULL, NULL, NULL, 1)));
    TRY(print_value(self, root));
    TRY(emit(self, yaml_document_end_event_initialize(&self->event, 1)));
    return emit(self, yaml_stream_end_event_initialize(&self->event));
}

tumble_status document_print(const node *root, char **text) {
    printer self = {0};
    if (!yaml_emitter_initialize(&self.yaml))
        return FAIL(TUMBLE_NO_MEMORY, "out of memory while writing a scene as text");
    tumble_status status = print_stream(&self, root);
    yaml_emitter_delete(&self.yaml);
    if (status)
        free(self.text);
    else
        *text = self.text;
    return status;
}
