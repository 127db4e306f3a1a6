// The CPU back end: kernels are plain loops, shared among OpenMP threads, and finish before a launch returns.
#include "core/memory.h"
#include "device/backend.h"

#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#if defined(TUMBLE_WITH_X86)
#include <cpuid.h>
#endif

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20, OFFSETS = 1024, OFFSET_STRIDE = 395 };

static int32_t count_devices(const char **reason) {
    (void)reason;
    return 1;
}

#if defined(TUMBLE_WITH_X86)
static void describe_processor(tumble_device_info *info) {
    const unsigned brand_leaf = 0x80000002;
    unsigned brand[13] = {0};
    for (size_t part = 0; part < 3; part++) {
        unsigned *words = brand + 4 * part;
        __get_cpuid(brand_leaf + (unsigned)part, words, words + 1, words + 2, words + 3);
    }
    const char *name = (const char *)brand + strspn((const char *)brand, " ");
    int length = (int)strlen(name);
    while (length && name[length - 1] == ' ')
        length--;
    if (length)
        (void)snprintf(info->name, sizeof info->name, "%.*s", length, name);
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        (void)snprintf(info->kernels, sizeof info->kernels, __builtin_cpu_supports("avx512f") ? "avx512" : "avx2");
}
#endif

static tumble_status describe(int32_t index, tumble_device_info *info) {
    (void)index;
    (void)snprintf(info->name, sizeof info->name, "CPU");
#if defined(TUMBLE_WITH_X86)
    describe_processor(info);
#endif
    info->compute_units = omp_get_max_threads();
    info->memory_bytes = memory_limit();
    return TUMBLE_OK;
}

static tumble_status open_device(device *device) {
    device->portable_target = TARGET_CPU;
    device->twin_target = strcmp(device->info.kernels, "avx512") == 0 ? TARGET_AVX512 : TARGET_AVX2;
    return TUMBLE_OK;
}

static void close_device(device *device) {
    (void)device;
}

static tumble_status allocate(device *device, size_t bytes, memory_kind kind, memory_block *block) {
    (void)kind;
    // The system grants more than it has and kills the process later, so count what this device already holds.
    if (bytes + buffer_bytes_held(device) > device->info.memory_bytes)
        return TUMBLE_NO_MEMORY;
    // Huge pages spare the address cache. Arrays that are walked together start at different offsets within them, or
    // they would fight for the same cache sets.
    bool is_large = bytes >= HUGE_PAGE / 8;
    size_t alignment = is_large ? HUGE_PAGE : CACHE_LINE;
    size_t offset = CACHE_LINE * (1 + (is_large ? device->generation * OFFSET_STRIDE % OFFSETS : 0));
    size_t whole = DIVIDE_UP(offset + bytes, alignment) * alignment;
    char *start = aligned_alloc(alignment, whole);
    if (!start)
        return TUMBLE_NO_MEMORY;
    if (is_large)
        (void)madvise(start, whole, MADV_HUGEPAGE);
    block->handle = block->host = start + offset;
    ((void **)block->handle)[-1] = start;
    return TUMBLE_OK;
}

static void release(device *device, memory_kind kind, memory_block block) {
    (void)device, (void)kind;
    free(((void **)block.handle)[-1]);
}

static tumble_status upload(device *device, void *to, size_t offset, const void *from, size_t bytes) {
    (void)device;
    memcpy((char *)to + offset, from, bytes);
    return TUMBLE_OK;
}

static tumble_status download(device *device, void *to, void *from, size_t offset, size_t bytes) {
    return upload(device, to, 0, (char *)from + offset, bytes);
}

static tumble_status copy(device *device, void *to, void *from, size_t bytes) {
    return upload(device, to, 0, from, bytes);
}

static tumble_status zero(device *device, void *handle, size_t offset, size_t bytes) {
    (void)device;
    memset((char *)handle + offset, 0, bytes);
    return TUMBLE_OK;
}

static tumble_status run(device *device, launch *launch) {
    halt_line halt = {device->halt->memory.handle, launch->number};
    if (!halt_allows(halt))
        return TUMBLE_OK;
    cpu_entry *entry = (cpu_entry *)launch->entry;
    u32 count = launch->item_count, per_task = launch->kernel->items_per_task;
    u32 tasks = (u32)DIVIDE_UP((u64)count, per_task);
    if (tasks == 1 || device->info.compute_units == 1) {
        entry(launch->values, halt, 0, count);
        return TUMBLE_OK;
    }
#pragma omp parallel for schedule(guided) num_threads(device->info.compute_units)
    for (u32 task = 0; task < tasks; task++)
        entry(launch->values, halt, task * per_task, task + 1 < tasks ? (task + 1) * per_task : count);
    return TUMBLE_OK;
}

static tumble_status finish(device *device) {
    (void)device;
    return TUMBLE_OK;
}

const backend cpu_backend = {
    .count_devices = count_devices,
    .describe = describe,
    .open = open_device,
    .close = close_device,
    .allocate = allocate,
    .release = release,
    .upload = upload,
    .download = download,
    .copy = copy,
    .zero = zero,
    .launch = run,
    .finish = finish,
};
