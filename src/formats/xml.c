// Expat's events to a tree. It opens no other file, and entities are refused before they can be expanded.
#include "formats/xml.h"

#include "core/memory.h"

#include <expat.h>
#include <inttypes.h>
#include <string.h>

typedef struct xml_reader {
    XML_Parser expat;
    xml_element *root, *open;
    size_t depth, count;
    uint64_t skipped_lines;
    bool is_in_word;
    double number; // that the word's digits make so far
    tumble_status status;
} xml_reader;

static uint64_t line_now(const xml_reader *self) {
    return XML_GetCurrentLineNumber(self->expat) + self->skipped_lines;
}

static void stop_on_failure(xml_reader *self, tumble_status status) {
    self->status = status;
    if (!status)
        return;
    error_prefix("line %" PRIu64, line_now(self));
    (void)XML_StopParser(self->expat, XML_FALSE);
}

// An element's texts follow it in the same block.
static tumble_status open_element(xml_reader *self, const char *name, const char **attributes) {
    REQUIRE(++self->depth <= XML_MAX_DEPTH, "elements are nested deeper than the limit of %d", XML_MAX_DEPTH);
    REQUIRE(++self->count <= XML_MAX_ELEMENTS, "more than the limit of %d elements", XML_MAX_ELEMENTS);
    size_t count = 0, text_bytes = strlen(name) + 1;
    for (; attributes[count]; count++)
        text_bytes += strlen(attributes[count]) + 1;
    REQUIRE(count / 2 <= XML_MAX_ATTRIBUTES, "an element has more than the limit of %d attributes", XML_MAX_ATTRIBUTES);
    xml_element *element = memory_allocate(1, sizeof *element + (count + 1) * sizeof(char *) + text_bytes, "XML");
    if (!element)
        return TUMBLE_NO_MEMORY;
    char *text = (char *)(element->attributes + count + 1);
    for (size_t i = 0; i <= count; i++) {
        *(i < count ? &element->attributes[i] : &element->name) = text;
        text = stpcpy(text, i < count ? attributes[i] : name) + 1;
    }
    element->line = line_now(self);
    xml_element *parent = element->parent = self->open;
    *(!parent ? &self->root : parent->last ? &parent->last->next : &parent->first) = element;
    if (parent)
        parent->last = element;
    self->open = element;
    self->is_in_word = false;
    return TUMBLE_OK;
}

static void on_start(void *context, const char *name, const char **attributes) {
    stop_on_failure(context, open_element(context, name, attributes));
}

static void on_end(void *context, const char *name) {
    xml_reader *self = context;
    (void)name;
    if (self->status)
        return;
    self->open = self->open->parent;
    self->depth--;
}

static void on_text(void *context, const char *text, int length) {
    xml_reader *self = context;
    for (int i = 0; i < length && !self->status; i++) {
        bool is_letter = (unsigned char)text[i] > ' ', is_digit = text[i] >= '0' && text[i] <= '9';
        double before = self->is_in_word ? self->number : 0;
        self->number = is_digit ? 10 * before + (text[i] - '0') : 0;
        self->open->word_sum += is_digit ? self->number - before : 0;
        self->open->word_count += is_letter && !self->is_in_word;
        self->open->has_other_letters |= is_letter && text[i] != '-' && !is_digit;
        self->is_in_word = is_letter;
    }
}

static void on_doctype(void *context, const char *name, const char *system_id, const char *public_id,
                       int has_declarations) {
    (void)name, (void)system_id, (void)public_id;
    if (has_declarations)
        stop_on_failure(context, FAIL(TUMBLE_BAD_INPUT, "a DOCTYPE with declarations is not read; expand its "
                                                        "entities, as `xmllint --noent --dropdtd` does"));
}

tumble_status xml_parse(const char *bytes, size_t length, xml_element **root) {
    xml_reader self = {.expat = XML_ParserCreate(NULL)};
    *root = NULL;
    if (!self.expat)
        return FAIL(TUMBLE_NO_MEMORY, "out of memory for reading XML");
    // ROS's parser lets blank lines stand before the declaration, so files have them.
    for (; length && *bytes && strchr(" \t\r\n", *bytes); length--)
        self.skipped_lines += *bytes++ == '\n';
    XML_SetUserData(self.expat, &self);
    XML_SetElementHandler(self.expat, on_start, on_end);
    XML_SetCharacterDataHandler(self.expat, on_text);
    XML_SetStartDoctypeDeclHandler(self.expat, on_doctype);
    if (XML_Parse(self.expat, bytes, (int)length, XML_TRUE) != XML_STATUS_OK && !self.status)
        self.status =
            FAIL(TUMBLE_BAD_INPUT, "line %" PRIu64 ": not valid XML at column %" PRIu64 ": %s", line_now(&self),
                 (uint64_t)XML_GetCurrentColumnNumber(self.expat) + 1, XML_ErrorString(XML_GetErrorCode(self.expat)));
    XML_ParserFree(self.expat);
    *root = self.root;
    return self.status;
}

void xml_free(xml_element *root) {
    for (xml_element *next; root; root = next) {
        next = root->next;
        xml_free(root->first);
        free(root);
    }
}

bool xml_is(const xml_element *element, const char *name) {
    return strcmp(element->name, name) == 0;
}

const xml_element *xml_child(const xml_element *parent, const char *name) {
    for (const xml_element *child = parent ? parent->first : NULL; child; child = child->next)
        if (xml_is(child, name))
            return child;
    return NULL;
}

const char *xml_attribute(const xml_element *element, const char *name) {
    for (size_t i = 0; element && element->attributes[i]; i += 2)
        if (strcmp(element->attributes[i], name) == 0)
            return element->attributes[i + 1];
    return NULL;
}
