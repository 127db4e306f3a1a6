// Seeded damage to the values, shapes and types in an HDF5 file, which stays valid HDF5.
#pragma once

#include "core/digest.h"
#include "formats/damage.h"
#include "support/testing.h"

#include <hdf5.h>

enum { MOST_ARRAYS = 200, ARRAY_NAME_BYTES = 64, MOST_VALUES = 1 << 14 };

// A dataset, or an attribute of numbers.
typedef struct array_place {
    char object[ARRAY_NAME_BYTES], attribute[ARRAY_NAME_BYTES];
    size_t first_column; // among those of all the arrays
} array_place;

typedef struct array_list {
    const char *object; // whose attributes are being listed
    size_t count, columns;
    array_place places[MOST_ARRAYS];
} array_list;

typedef struct held_array {
    hid_t type;
    int rank;
    hsize_t extent[3];
    u64 bytes[MOST_VALUES];
} held_array;

static inline herr_t list_attribute(hid_t object, const char *name, const H5A_info_t *info, void *context) {
    array_list *list = context;
    (void)object, (void)info;
    assert_true(list->count < MOST_ARRAYS);
    if (strcmp(name, "digest") == 0 || strcmp(name, "format") == 0 || strcmp(name, "Type") == 0)
        return 0;
    array_place *place = &list->places[list->count++];
    place->first_column = list->columns++;
    (void)snprintf(place->object, ARRAY_NAME_BYTES, "%s", list->object);
    (void)snprintf(place->attribute, ARRAY_NAME_BYTES, "%s", name);
    return 0;
}

static inline herr_t list_object(hid_t file, const char *name, const H5L_info_t *link, void *context) {
    array_list *list = context;
    hid_t object = H5Oopen(file, name, H5P_DEFAULT);
    (void)link;
    list->object = name;
    if (H5Iget_type(object) == H5I_DATASET) {
        hid_t space = H5Dget_space(object);
        hsize_t extent[2] = {0, 1};
        assert_true(H5Sget_simple_extent_dims(space, extent, NULL) > 0 && H5Sclose(space) >= 0);
        (void)list_attribute(object, "", NULL, list);
        list->columns += extent[0] ? extent[1] / 2 : 0;
    } else {
        (void)H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, NULL, list_attribute, list);
    }
    return H5Oclose(object);
}

static inline void list_arrays(const char *path, array_list *list) {
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    list->count = list->columns = 0;
    assert_true(list_object(file, "/", NULL, list) >= 0);
    assert_true(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, list_object, list) >= 0 && H5Fclose(file) >= 0);
}

// Wide tables have more that can go wrong, and are chosen more often.
static inline const array_place *any_array(const array_list *list, random_stream *random) {
    const array_place *place = list->places + list->count - 1;
    for (size_t column = below(random, list->columns); place->first_column > column;)
        place--;
    return place;
}

static inline size_t value_count(const held_array *array) {
    return array->extent[0] * array->extent[1];
}

// Removes it from the file.
static inline void take_array(hid_t file, const array_place *place, held_array *array) {
    bool is_dataset = !*place->attribute;
    hid_t own = is_dataset ? H5Dopen2(file, place->object, H5P_DEFAULT)
                           : H5Aopen_by_name(file, place->object, place->attribute, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = (is_dataset ? H5Dget_space : H5Aget_space)(own);
    *array = (held_array){(is_dataset ? H5Dget_type : H5Aget_type)(own), .extent = {1, 1, 1}};
    array->rank = H5Sget_simple_extent_dims(space, array->extent, NULL);
    assert_true(value_count(array) < MOST_VALUES / 4);
    assert_true((is_dataset ? H5Dread(own, array->type, H5S_ALL, H5S_ALL, H5P_DEFAULT, array->bytes)
                            : H5Aread(own, array->type, array->bytes)) >= 0);
    assert_true(H5Sclose(space) >= 0 && H5Idec_ref(own) >= 0);
    assert_true((is_dataset ? H5Ldelete(file, place->object, H5P_DEFAULT)
                            : H5Adelete_by_name(file, place->object, place->attribute, H5P_DEFAULT)) >= 0);
}

// A dataset that is too large to hold gets its shape and no values.
static inline void put_array(hid_t file, const array_place *place, const held_array *array) {
    hid_t space = H5Screate_simple(array->rank, array->extent, NULL), own;
    if (*place->attribute) {
        own = H5Acreate_by_name(file, place->object, place->attribute, array->type, space, H5P_DEFAULT, H5P_DEFAULT,
                                H5P_DEFAULT);
        assert_true(H5Awrite(own, array->type, array->bytes) >= 0);
    } else {
        own = H5Dcreate2(file, place->object, array->type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        assert_true(value_count(array) > MOST_VALUES ||
                    H5Dwrite(own, array->type, H5S_ALL, H5S_ALL, H5P_DEFAULT, array->bytes) >= 0);
    }
    assert_true(H5Sclose(space) >= 0 && H5Idec_ref(own) >= 0);
}

// What it adds to a checkpoint's digest, in which each of a list of names counts alone.
static inline u64 digest_of_array(const array_place *place, const held_array *array) {
    const char *bytes = (const char *)array->bytes;
    size_t size = value_count(array) * H5Tget_size(array->type);
    if (*place->attribute || value_count(array) > MOST_VALUES)
        return 0;
    if (!strstr(place->object, "names") && strcmp(place->object, "groups") != 0)
        return digest_of(bytes, size, 0);
    u64 digest = 0;
    for (size_t at = 0; at < size; at += strlen(bytes + at) + 1)
        digest += digest_of(bytes + at, strlen(bytes + at) + 1, 0);
    return digest;
}

static inline void damage_value(held_array *array, random_stream *random) {
    size_t size = H5Tget_size(array->type), index = below(random, value_count(array));
    char *value = (char *)array->bytes + size * index;
    double old = 0;
    memcpy(&old, value, size);
    assert_true(H5Tconvert(array->type, H5T_NATIVE_DOUBLE, 1, &old, NULL, H5P_DEFAULT) >= 0);
    const double choices[] = {0,        1,   2,     3,      -1,     old + 1,    old - 1, -old,
                              0.5,      40,  1e-30, 1e-300, 0x1p31, 0x1p32 - 1, 1e30,    1e300,
                              INFINITY, NAN, 1e19,  255,    -1e300, 0x1p31 - 1};
    double chosen = ANY_OF(random, choices);
    (void)printf(" [%zu, %zu] = %.10g;", (size_t)(index / array->extent[1]), (size_t)(index % array->extent[1]),
                 chosen);
    assert_true(H5Tconvert(H5T_NATIVE_DOUBLE, array->type, 1, &chosen, NULL, H5P_DEFAULT) >= 0);
    memcpy(value, &chosen, size);
}

static inline void damage_shape(held_array *array, bool is_dataset, random_stream *random) {
    size_t axis = array->rank == 2 && !below(random, 3), size = value_count(array) * H5Tget_size(array->type);
    hsize_t old = array->extent[axis];
    const hsize_t choices[] = {0, old + 1, old ? old - 1 : 1, 2 * old, is_dataset ? 1ULL << 33 : 1};
    memcpy((char *)array->bytes + size, array->bytes, size);
    array->extent[axis] = ANY_OF(random, choices);
    array->rank = below(random, 8) ? MAX(array->rank, 1) : 3;
    (void)printf(" is %zu by %zu in %d dimensions;", (size_t)array->extent[0], (size_t)array->extent[1], array->rank);
}

static inline void change_type(held_array *array, random_stream *random) {
    const hid_t types[] = {H5T_NATIVE_INT8, H5T_NATIVE_INT64, H5T_NATIVE_FLOAT, H5T_IEEE_F64BE};
    hid_t type = H5Tcopy(ANY_OF(random, types));
    assert_true(H5Tconvert(array->type, type, value_count(array), array->bytes, NULL, H5P_DEFAULT) >= 0);
    assert_true(H5Tclose(array->type) >= 0);
    array->type = type;
    (void)printf(" has another type;");
}

static inline void damage_array(hid_t file, const array_place *place, u64 *digest, random_stream *random) {
    static held_array array;
    size_t kind = below(random, 20);
    take_array(file, place, &array);
    *digest -= digest_of_array(place, &array);
    (void)printf(" %s %s", place->object, place->attribute);
    if (kind > 3 && value_count(&array)) {
        do
            damage_value(&array, random);
        while (below(random, 3) == 0);
    } else if (kind > 1) {
        damage_shape(&array, !*place->attribute, random);
    } else if (kind == 1) {
        change_type(&array, random);
    }
    if (kind > 0) {
        put_array(file, place, &array);
        *digest += digest_of_array(place, &array);
    }
    assert_true(H5Tclose(array.type) >= 0);
}

// A checkpoint's digest is made right again, so that the checks behind it are reached.
static inline void damage_hdf5(const char *path, const array_list *list, random_stream *random) {
    hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    hid_t stored = H5Aexists(file, "digest") > 0 ? H5Aopen(file, "digest", H5P_DEFAULT) : H5I_INVALID_HID;
    u64 digest = 0;
    assert_true(stored < 0 || H5Aread(stored, H5T_NATIVE_UINT64, &digest) >= 0);
    const array_place *first = any_array(list, random), *second = any_array(list, random);
    damage_array(file, first, &digest, random);
    if (second != first && below(random, 2))
        damage_array(file, second, &digest, random);
    assert_true(stored < 0 || (H5Awrite(stored, H5T_NATIVE_UINT64, &digest) >= 0 && H5Aclose(stored) >= 0));
    assert_true(H5Fclose(file) >= 0);
}
