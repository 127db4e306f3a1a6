// An XML file as a tree of elements and their attributes. Text between elements is only counted.
#pragma once

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { XML_MAX_DEPTH = 200, XML_MAX_ELEMENTS = 4000000, XML_MAX_ATTRIBUTES = 256 };

typedef struct xml_element {
    struct xml_element *parent, *first, *last, *next;
    const char *name;
    uint64_t line;
    uint64_t word_count;      // of its own text
    double word_sum;          // of those words, as whole numbers without signs
    bool has_other_letters;   // there, than digits and minus signs
    const char *attributes[]; // each name and then its value, up to a NULL
} xml_element;

#define EACH_ELEMENT(child, parent) for (const xml_element *(child) = (parent)->first; (child); (child) = (child)->next)

// Takes under 2 GiB. A refusal starts with its line. Free `*root` even after one.
tumble_status xml_parse(const char *bytes, size_t length, xml_element **root);
void xml_free(xml_element *root);

bool xml_is(const xml_element *element, const char *name);

// Both give NULL for none, or for a NULL element.
const xml_element *xml_child(const xml_element *parent, const char *name);
const char *xml_attribute(const xml_element *element, const char *name);
