#pragma once

#include "device/kernel.h"

// `pieces` items share an element of `width` words.
#define ELEMENT_SHAPE VALUE(u64, first_word), VALUE(u32, width), VALUE(u32, pieces)

KERNEL(gather_out, IN(u32, elements), IN(u32, order), OUT(u32, scratch), ELEMENT_SHAPE, VALUE(u64, first_taken)) {
    u64 from = first_word + (u64)order[item / pieces] * width, to = first_taken + (u64)(item / pieces) * width;
    for (u32 word = item % pieces; word < width; word += pieces)
        scratch[to + word] = elements[from + word];
}

KERNEL(gather_back, IN(u32, scratch), OUT(u32, elements), ELEMENT_SHAPE) {
    u64 place = (u64)(item / pieces) * width;
    for (u32 word = item % pieces; word < width; word += pieces)
        elements[first_word + place + word] = scratch[place + word];
}
