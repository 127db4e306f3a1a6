// Listing devices and choosing among them.
#include "core/memory.h"
#include "core/sized.h"
#include "device/backend.h"

#include <stdio.h>
#include <string.h>

static const tumble_backend BY_PREFERENCE[] = {TUMBLE_BACKEND_CUDA, TUMBLE_BACKEND_OPENCL, TUMBLE_BACKEND_CPU};

const backend *backend_table(tumble_backend name) {
#if defined(TUMBLE_WITH_CUDA)
    if (name == TUMBLE_BACKEND_CUDA)
        return &cuda_backend;
#endif
#if defined(TUMBLE_WITH_OPENCL)
    if (name == TUMBLE_BACKEND_OPENCL)
        return &opencl_backend;
#endif
    return name == TUMBLE_BACKEND_CPU ? &cpu_backend : NULL;
}

const char *tumble_backend_name(tumble_backend backend) {
    static const char *const names[] = {"auto", "cpu", "cuda", "opencl"};
    return (size_t)backend < COUNT_OF(names) ? names[backend] : NULL;
}

static int32_t count_devices(tumble_backend name, const char **reason) {
    const backend *table = backend_table(name);
    *reason = table ? "none was found" : "this build of Tumble does not include that back end";
    return table ? table->count_devices(reason) : 0;
}

static tumble_status describe(tumble_backend name, int32_t index, tumble_device_info *info) {
    *info = (tumble_device_info){.size = sizeof *info, .backend = name, .index = index, .kernels = "portable"};
    return backend_table(name)->describe(index, info);
}

int32_t tumble_device_count(void) {
    int32_t count = 0;
    const char *reason;
    for (size_t i = 0; i < COUNT_OF(BY_PREFERENCE); i++)
        count += count_devices(BY_PREFERENCE[i], &reason);
    return count;
}

tumble_status tumble_get_device(int32_t position, tumble_device_info *info) {
    int32_t index = position;
    for (size_t i = 0; i < COUNT_OF(BY_PREFERENCE) && index >= 0; i++) {
        const char *reason;
        int32_t count = count_devices(BY_PREFERENCE[i], &reason);
        if (index < count) {
            tumble_device_info found;
            TRY(describe(BY_PREFERENCE[i], index, &found));
            return sized_write(info, &found, "tumble_device_info");
        }
        index -= count;
    }
    return FAIL(TUMBLE_NO_DEVICE, "there is no device at position %d of %d", position, tumble_device_count());
}

static bool is_better(const tumble_device_info *a, const tumble_device_info *b) {
    if (!a->unusable[0] != !b->unusable[0])
        return !a->unusable[0];
    if (a->is_gpu != b->is_gpu)
        return a->is_gpu;
    return (int64_t)a->compute_units * a->clock_mhz > (int64_t)b->compute_units * b->clock_mhz;
}

static tumble_status choose_within(tumble_backend name, int32_t index, tumble_device_info *chosen) {
    const char *reason, *label = tumble_backend_name(name);
    int32_t count = count_devices(name, &reason);
    if (count == 0)
        return FAIL(TUMBLE_NO_DEVICE, "there is no %s device: %s", label, reason);
    if (index < TUMBLE_BEST_DEVICE || index >= count)
        return FAIL(TUMBLE_NO_DEVICE, "there is no %s device %d: they are numbered 0 to %d", label, index, count - 1);
    TRY(describe(name, MAX(index, 0), chosen));
    for (int32_t other = 1; index == TUMBLE_BEST_DEVICE && other < count; other++) {
        tumble_device_info info;
        TRY(describe(name, other, &info));
        if (is_better(&info, chosen))
            *chosen = info;
    }
    if (chosen->unusable[0])
        return FAIL(TUMBLE_NO_DEVICE, "%s device %d (%s) is unusable: %s", label, chosen->index, chosen->name,
                    chosen->unusable);
    return TUMBLE_OK;
}

static tumble_backend best_backend(void) {
    tumble_device_info info;
    for (size_t i = 0; BY_PREFERENCE[i] != TUMBLE_BACKEND_CPU; i++)
        if (choose_within(BY_PREFERENCE[i], TUMBLE_BEST_DEVICE, &info) == TUMBLE_OK && info.is_gpu)
            return BY_PREFERENCE[i];
    return TUMBLE_BACKEND_CPU;
}

static tumble_status choose_kernels(tumble_kernels wanted, tumble_device_info *info) {
    static const char *const names[] = {"", "portable", "avx2", "avx512", "tuned"};
    if (wanted == TUMBLE_KERNELS_FASTEST)
        return TUMBLE_OK;
    bool can_run = wanted == TUMBLE_KERNELS_PORTABLE || strcmp(info->kernels, names[wanted]) == 0 ||
                   (wanted == TUMBLE_KERNELS_AVX2 && strcmp(info->kernels, names[TUMBLE_KERNELS_AVX512]) == 0) ||
                   (wanted == TUMBLE_KERNELS_TUNED && info->backend == TUMBLE_BACKEND_OPENCL && !info->is_gpu);
    if (!can_run)
        return FAIL(TUMBLE_NO_DEVICE, "%s cannot run %s kernels", info->name, names[wanted]);
    (void)snprintf(info->kernels, sizeof info->kernels, "%s", names[wanted]);
    return TUMBLE_OK;
}

tumble_status tumble_choose_device(const tumble_device_def *def, tumble_device_info *info) {
    enum { MOST_THREADS = 4096 };
    tumble_device_def wanted = def ? *def : tumble_default_device();
    TRY(sized_check_reserved(wanted.reserved, sizeof wanted.reserved, "tumble_device_def"));
    REQUIRE(tumble_backend_name(wanted.backend), "%d is not a back end", wanted.backend);
    REQUIRE((unsigned)wanted.kernels <= TUMBLE_KERNELS_TUNED, "%d is not a choice of kernels", wanted.kernels);
    REQUIRE((unsigned)wanted.memory <= TUMBLE_MEMORY_MAPPED, "%d is not a kind of memory", wanted.memory);
    REQUIRE(wanted.threads >= 0 && wanted.threads <= MOST_THREADS, "threads must be from 0 to %d, not %d", MOST_THREADS,
            wanted.threads);

    tumble_device_info chosen;
    TRY(choose_within(wanted.backend == TUMBLE_BACKEND_AUTO ? best_backend() : wanted.backend, wanted.index, &chosen));
    TRY(choose_kernels(wanted.kernels, &chosen));
    if (chosen.backend == TUMBLE_BACKEND_CPU && wanted.threads)
        chosen.compute_units = wanted.threads;
    return sized_write(info, &chosen, "tumble_device_info");
}
