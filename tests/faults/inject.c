#include "inject.h"

#include "device/backend.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_watching, has_struck;
static pthread_t planner;
static fault_plan plan;
static uint64_t chances[FAULT_KINDS][2], blocks_held;
static void *held; // a tree of blocks

// tests/CMakeLists.txt takes the names from the lines that start with this.
#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

void faults_begin(fault_plan wanted) {
    plan = wanted, planner = pthread_self(), blocks_held = 0;
    memset(chances, 0, sizeof chances);
    is_watching = true, has_struck = false;
}

static void count_held(void *block) {
    (void)block;
    blocks_held++;
}

uint64_t faults_end(void) {
    pthread_mutex_lock(&lock);
    is_watching = false;
    tdestroy(held, count_held);
    held = NULL;
    pthread_mutex_unlock(&lock);
    return blocks_held;
}

bool faults_lift(void) {
    bool had_struck = has_struck;
    if (has_struck)
        plan.chance = 0, has_struck = false;
    return had_struck;
}

static bool strikes(fault_kind kind) {
    if (!is_watching)
        return false;
    bool is_other = !pthread_equal(pthread_self(), planner);
    pthread_mutex_lock(&lock);
    uint64_t chance = ++chances[kind][is_other];
    if (plan.observe)
        plan.observe(kind, is_other, chance);
    bool is_due = plan.chance && kind == plan.kind && is_other == plan.is_on_other_threads &&
                  (chance == plan.chance || (plan.lasts && chance > plan.chance));
    has_struck |= is_due;
    pthread_mutex_unlock(&lock);
    if (is_due)
        errno = kind == FAULT_WRITE ? ENOSPC : ENOMEM;
    return is_due;
}

static int by_address(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

// Either may be NULL.
static void *replace_held(void *old, void *block) {
    if (!is_watching)
        return block;
    pthread_mutex_lock(&lock);
    (void)tdelete(old, &held, by_address);
    if (block && !tsearch(block, &held, by_address))
        abort();
    pthread_mutex_unlock(&lock);
    return block;
}

WRAP(void *, calloc, size_t count, size_t bytes) {
    return strikes(FAULT_HOST) ? NULL : replace_held(NULL, __real_calloc(count, bytes));
}

WRAP(void *, realloc, void *old, size_t bytes) {
    if (strikes(FAULT_HOST))
        return NULL;
    replace_held(old, NULL);
    return replace_held(NULL, __real_realloc(old, bytes));
}

WRAP(void, free, void *block) {
    replace_held(block, NULL);
    __real_free(block);
}

WRAP(char *, strndup, const char *text, size_t length) {
    return strikes(FAULT_HOST) ? NULL : replace_held(NULL, __real_strndup(text, length));
}

WRAP(FILE *, open_memstream, char **text, size_t *length) {
    return strikes(FAULT_HOST) ? NULL : __real_open_memstream(text, length);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *options, void *(*task)(void *), void *context) {
    return strikes(FAULT_HOST) ? EAGAIN : __real_pthread_create(thread, options, task, context);
}

static const backend *real_backends[TUMBLE_BACKEND_OPENCL + 1];

static tumble_status allocate(device *device, size_t bytes, memory_kind kind, memory_block *block) {
    if (strikes(FAULT_DEVICE))
        return FAIL(TUMBLE_NO_MEMORY, "the back end ran out of memory");
    TRY(real_backends[device->info.backend]->allocate(device, bytes, kind, block));
    replace_held(NULL, block->handle);
    return TUMBLE_OK;
}

static void release(device *device, memory_kind kind, memory_block block) {
    replace_held(block.handle, NULL);
    real_backends[device->info.backend]->release(device, kind, block);
}

WRAP(const backend *, backend_table, tumble_backend name) {
    static backend failing[TUMBLE_BACKEND_OPENCL + 1];
    const backend *real = __real_backend_table(name);
    if (!real || !is_watching)
        return real;
    pthread_mutex_lock(&lock);
    if (!real_backends[name]) {
        real_backends[name] = real, failing[name] = *real;
        failing[name].allocate = allocate, failing[name].release = release;
    }
    pthread_mutex_unlock(&lock);
    return &failing[name];
}

WRAP(int, open, const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return flags & O_CREAT && strikes(FAULT_WRITE) ? -1 : __real_open(path, flags, mode);
}

WRAP(int, mkostemp, char *path, int flags) {
    return strikes(FAULT_WRITE) ? -1 : __real_mkostemp(path, flags);
}

WRAP(int, mkdir, const char *path, mode_t mode) {
    return access(path, F_OK) != 0 && strikes(FAULT_WRITE) ? -1 : __real_mkdir(path, mode);
}

// A disk that fills takes a part first.
WRAP(ssize_t, pwrite, int file, const void *bytes, size_t count, off_t offset) {
    if (!strikes(FAULT_WRITE))
        return __real_pwrite(file, bytes, count, offset);
    (void)__real_pwrite(file, bytes, count / 2, offset);
    return -1;
}

WRAP(int, ftruncate, int file, off_t length) {
    return strikes(FAULT_WRITE) ? -1 : __real_ftruncate(file, length);
}

// No power is cut here, so the wait is spared.
WRAP(int, fsync, int file) {
    return !is_watching ? __real_fsync(file) : strikes(FAULT_WRITE) ? -1 : 0;
}

WRAP(int, rename, const char *from, const char *to) {
    return strikes(FAULT_WRITE) ? -1 : __real_rename(from, to);
}

// The C library's own calls cannot be wrapped, so a stream to be written is given these in their place.
static ssize_t read_through(void *file, char *bytes, size_t count) {
    return read(fileno(file), bytes, count);
}

static ssize_t write_through(void *file, const char *bytes, size_t count) {
    ssize_t written = write(fileno(file), bytes, strikes(FAULT_WRITE) ? count / 2 : count);
    return MAX(written, 0);
}

static int seek_through(void *file, off64_t *offset, int whence) {
    return (*offset = lseek(fileno(file), *offset, whence)) < 0 ? -1 : 0;
}

static int close_through(void *file) {
    return fclose(file) != 0 || strikes(FAULT_WRITE) ? EOF : 0;
}

static FILE *watched(FILE *file, const char *mode) {
    if (!file || !is_watching || *mode != 'w')
        return file;
    FILE *stream =
        fopencookie(file, "w+", (cookie_io_functions_t){read_through, write_through, seek_through, close_through});
    if (!stream)
        abort();
    stream->_fileno = fileno(file);
    return stream;
}

WRAP(FILE *, fopen, const char *path, const char *mode) {
    return *mode == 'w' && strikes(FAULT_WRITE) ? NULL : watched(__real_fopen(path, mode), mode);
}

WRAP(FILE *, fdopen, int file, const char *mode) {
    return strikes(FAULT_HOST) ? NULL : watched(__real_fdopen(file, mode), mode);
}
