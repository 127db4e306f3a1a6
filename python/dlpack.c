// DLPack capsules. This is C because a consumer may let go of an array on any thread, without the GIL.
#include <stdatomic.h>
#include <stdlib.h>
#include <tumble/arrays.h>

// From Python's stable ABI, so that the build needs none of its headers.
typedef struct python_object python_object;
python_object *PyCapsule_New(void *pointer, const char *name, void (*destructor)(python_object *));
int PyCapsule_IsValid(python_object *capsule, const char *name);
void *PyCapsule_GetPointer(python_object *capsule, const char *name);
python_object *PyErr_NoMemory(void);
python_object *Py_BuildValue(const char *format, ...);

// DLPack's ABI, with and without its version 1.
enum { ON_HOST = 1, ON_CUDA = 2, CODE_OF_FLOATS = 2, FLAG_READ_ONLY = 1, FLAG_COPIED = 2, ALIGNMENT = 256 };
static const char PLAIN[] = "dltensor", VERSIONED[] = "dltensor_versioned";

typedef struct tensor {
    void *data;
    int32_t device_type, device_index, axis_count;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
} tensor;

typedef struct plain_loan {
    tensor tensor;
    void *owner;
    void (*end)(struct plain_loan *);
} plain_loan;

typedef struct versioned_loan {
    uint32_t major, minor;
    void *owner;
    void (*end)(struct versioned_loan *);
    uint64_t flags;
    tensor tensor;
} versioned_loan;

enum { MOST_AXES = 3 };

// Memory that lasts until Python and every consumer have released it.
typedef struct block {
    atomic_size_t holders;
    tensor tensor;
    int64_t shape[MOST_AXES], strides[MOST_AXES];
} block;

void dlpack_release(block *self) {
    if (atomic_fetch_sub(&self->holders, 1) > 1)
        return;
    if (self->tensor.device_type == ON_CUDA)
        tumble_free_device_memory(self->tensor.data);
    else
        free(self->tensor.data);
    free(self);
}

// Takes over `device_memory`, or allocates on the host; DLPack has NULL for the data of an empty array. Gives NULL for
// want of memory.
block *dlpack_create(void *device_memory, int32_t device_type, int32_t device_index, int32_t bits, int32_t axis_count,
                     const int64_t *shape) {
    block *self = malloc(sizeof *self);
    if (!self) {
        tumble_free_device_memory(device_memory);
        return NULL;
    }
    int64_t count = 1;
    for (int axis = axis_count; axis--; count *= shape[axis])
        self->shape[axis] = shape[axis], self->strides[axis] = count;
    size_t bytes = ((size_t)count * (size_t)bits / 8 / ALIGNMENT + 1) * ALIGNMENT;
    atomic_init(&self->holders, 1);
    self->tensor = (tensor){.data = device_type == ON_HOST && count ? aligned_alloc(ALIGNMENT, bytes) : device_memory,
                            .device_type = device_type,
                            .device_index = device_index,
                            .axis_count = axis_count,
                            .code = CODE_OF_FLOATS,
                            .bits = (uint8_t)bits,
                            .lanes = 1,
                            .shape = self->shape,
                            .strides = self->strides};
    if (self->tensor.data || !count)
        return self;
    free(self);
    return NULL;
}

static void end_plain(plain_loan *loan) {
    dlpack_release(loan->owner);
    free(loan);
}

static void end_versioned(versioned_loan *loan) {
    dlpack_release(loan->owner);
    free(loan);
}

// A consumer renames the capsule, and then ends the loan itself.
static void destroy_capsule(python_object *capsule) {
    if (PyCapsule_IsValid(capsule, PLAIN))
        end_plain(PyCapsule_GetPointer(capsule, PLAIN));
    else if (PyCapsule_IsValid(capsule, VERSIONED))
        end_versioned(PyCapsule_GetPointer(capsule, VERSIONED));
}

python_object *dlpack_lend(block *self, bool is_versioned) {
    union {
        plain_loan plain;
        versioned_loan versioned;
    } *loan = malloc(sizeof *loan);
    if (!loan)
        return PyErr_NoMemory();
    if (is_versioned)
        loan->versioned = (versioned_loan){1, 0, self, end_versioned, 0, self->tensor};
    else
        loan->plain = (plain_loan){self->tensor, self, end_plain};
    python_object *capsule = PyCapsule_New(loan, is_versioned ? VERSIONED : PLAIN, destroy_capsule);
    if (capsule)
        atomic_fetch_add(&self->holders, 1);
    else
        free(loan);
    return capsule;
}

static bool is_packed(const tensor *seen) {
    bool packed = seen->lanes == 1;
    int64_t count = 1;
    for (int axis = seen->axis_count; seen->strides && axis--; count *= seen->shape[axis])
        packed &= seen->shape[axis] == 1 || seen->strides[axis] == count;
    return packed || !count;
}

// Gives the address, type code, bits, whether it is packed, and whether it is read-only or a copy; or None for what is
// not a capsule that this knows. The capsule is not consumed, so the memory lasts as long as it does.
python_object *dlpack_describe(python_object *capsule) {
    const versioned_loan *loan =
        PyCapsule_IsValid(capsule, VERSIONED) ? PyCapsule_GetPointer(capsule, VERSIONED) : NULL;
    if (loan ? loan->major != 1 : !PyCapsule_IsValid(capsule, PLAIN))
        return Py_BuildValue("");
    const tensor *seen = loan ? &loan->tensor : PyCapsule_GetPointer(capsule, PLAIN);
    unsigned long long address = (uintptr_t)seen->data + seen->byte_offset;
    return Py_BuildValue("Kiiii", address, seen->code, seen->bits, is_packed(seen),
                         loan && loan->flags & (FLAG_READ_ONLY | FLAG_COPIED));
}
