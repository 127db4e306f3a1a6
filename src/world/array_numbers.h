// The numbers of a caller's array, in kernels.
#pragma once

#include "device/kernel.h"

typedef unsigned char byte;
BUFFER_ELEMENT(byte)

// As tumble_number_type.
enum { NUMBERS_FLOAT64, NUMBERS_FLOAT32, NUMBERS_BOOL8 };

// As tumble_quantity.
enum {
    QUANTITY_BODY_POSITIONS = 16,
    QUANTITY_BODY_ORIENTATIONS,
    QUANTITY_BODY_VELOCITIES,
    QUANTITY_BODY_SPINS,
    QUANTITY_BODY_MASSES,
    QUANTITY_BODY_FORCES,
    QUANTITY_BODY_TORQUES,
    QUANTITY_CONTACT_FORCES,
    QUANTITY_CONTACT_TORQUES,
    QUANTITY_JOINT_POSITIONS = 48,
    QUANTITY_JOINT_SPEEDS,
    QUANTITY_JOINT_EFFORTS,
};

#define GIVEN(name) IN(byte, name), VALUE(u32, name##_type)
#define FILLED(name) OUT(byte, name), VALUE(u32, name##_type)

PORTABLE double number_at(GLOBAL const byte *numbers, u32 type, u64 place) {
    if (type == NUMBERS_BOOL8)
        return numbers[place];
    return type == NUMBERS_FLOAT64 ? ((GLOBAL const double *)numbers)[place] : ((GLOBAL const float *)numbers)[place];
}

PORTABLE void put_number(GLOBAL byte *numbers, u32 type, u64 place, double value) {
    if (type == NUMBERS_FLOAT64)
        ((GLOBAL double *)numbers)[place] = value;
    else
        ((GLOBAL float *)numbers)[place] = (float)value;
}

PORTABLE vec3 vector_at(GLOBAL const byte *numbers, u32 type, u64 place) {
    return vec3_of(number_at(numbers, type, place), number_at(numbers, type, place + 1),
                   number_at(numbers, type, place + 2));
}

PORTABLE void put_vector(GLOBAL byte *numbers, u32 type, u64 place, vec3 value) {
    put_number(numbers, type, place, value.x), put_number(numbers, type, place + 1, value.y);
    put_number(numbers, type, place + 2, value.z);
}
