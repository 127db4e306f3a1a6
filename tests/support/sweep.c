#include "support/sweep.h"

#include "core/digest.h"
#include "core/memory.h"

#include <dirent.h>
#include <execinfo.h>
#include <hdf5.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_RESULTS = 256, MOST_CHANCES = 1 << 16, SECONDS_TO_A_HANG = 60 };

static const char *const KIND_NAMES[FAULT_KINDS] = {"host allocation", "device allocation", "write"};

static u64 expected[MOST_RESULTS];
static size_t expected_count;

typedef struct candidate {
    fault_plan plan;
    u64 place; // stands for its nearest callers
} candidate;

static candidate candidates[MOST_CHANCES];
static size_t candidate_count;
static int callers_told_apart;

static struct {
    fault_plan plan;
    size_t result_count;
    bool is_spoilt;
    char failure[400];
} current;

static void PRINTF_LIKE(1) spoil(const char *format, ...) {
    if (current.is_spoilt)
        return;
    current.is_spoilt = true;
    fault_plan plan = current.plan;
    print_error("%s %llu%s%s (%s): ", KIND_NAMES[plan.kind], (unsigned long long)plan.chance, plan.lasts ? " on" : "",
                plan.is_on_other_threads ? " of other threads" : "", current.failure);
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
}

bool is_spoilt(void) {
    return current.is_spoilt;
}

uint64_t planned_chance(void) {
    return current.plan.chance;
}

bool is_worth_repeating(tumble_status status, const char *call) {
    if (!status)
        return false;
    bool is_write = current.plan.kind == FAULT_WRITE;
    const char *message = tumble_last_error();
    bool is_told = is_write ? status == TUMBLE_IO_ERROR && strstr(message, "No space left")
                            : status == TUMBLE_NO_MEMORY && (strstr(message, "memory") || strstr(message, "thread"));
    if (faults_lift() && is_told)
        (void)snprintf(current.failure, sizeof current.failure, "%.60s: %.300s", call, message);
    else
        spoil("%s gave status %d: %s", call, status, message);
    return !current.is_spoilt;
}

void note_bytes(const char *name, const void *bytes, size_t count) {
    u64 digest = digest_of(bytes, count, 0) + count;
    size_t place = current.result_count++;
    assert_true(place < MOST_RESULTS);
    if (!current.plan.chance)
        expected[place] = digest, expected_count = place + 1;
    else if (place >= expected_count || digest != expected[place])
        spoil("%s differs", name);
}

void note_file(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    u64 digest = 0;
    char block[1 << 14];
    for (size_t offset = 0, count; (count = fread(block, 1, sizeof block, file)); offset += count)
        digest += digest_of(block, count, offset) + count;
    assert_int_equal(fclose(file), 0);
    note_bytes(path, &digest, sizeof digest);
}

void note_and_remove_folder(const char *path) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0 && current.is_spoilt)
        return;
    assert_true(count >= 0);
    for (int i = 0; i < count; free(entries[i++])) {
        const char *name = entries[i]->d_name;
        char inner[PATH_MAX];
        (void)snprintf(inner, sizeof inner, "%s/%s", path, name);
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
            continue;
        struct stat status;
        assert_int_equal(stat(inner, &status), 0);
        if (S_ISDIR(status.st_mode)) {
            note_and_remove_folder(inner);
            continue;
        }
        if (strcmp(name, "report.html") != 0)
            note_file(inner);
        assert_int_equal(unlink(inner), 0);
    }
    free(entries);
    assert_int_equal(rmdir(path), 0);
}

tumble_device_def story_device(void) {
    tumble_device_def device = test_world_def().device;
    device.threads = 1;
    return device;
}

// Its runtime is linked in with the library, so that their host allocations cannot be told apart.
static bool is_on_cuda(void) {
    return story_device().backend == TUMBLE_BACKEND_CUDA;
}

static size_t count_open_files(void) {
    DIR *folder = opendir("/proc/self/fd");
    assert_non_null(folder);
    size_t count = (size_t)H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL);
    while (readdir(folder))
        count++;
    (void)closedir(folder);
    return count;
}

static void play_with(story *play, const void *context, fault_plan plan) {
    memset(&current, 0, sizeof current);
    current.plan = plan;
    size_t open_files = count_open_files();
    alarm(plan.chance ? SECONDS_TO_A_HANG : 0); // the first may compile kernels
    faults_begin(plan);
    play(context);
    u64 blocks_held = faults_end();
    alarm(0);
    if (current.result_count != expected_count)
        spoil("there are %zu results, not %zu", current.result_count, expected_count);
    bool can_tell = plan.chance && !is_on_cuda(); // the first play leaves what is kept for the whole process
    if (can_tell && (blocks_held || count_open_files() > open_files))
        spoil("%llu blocks and %zu files leak", (unsigned long long)blocks_held, count_open_files() - open_files);
}

// A device's memory is asked for through more of the library's own layers.
static int own_frames(fault_kind kind) {
    return kind == FAULT_DEVICE ? 6 : 4;
}

static void list_chance(fault_kind kind, bool is_on_other_threads, uint64_t chance) {
    void *callers[64];
    if (kind == FAULT_HOST && is_on_cuda())
        return;
    int depth = backtrace(callers, MIN(own_frames(kind) + callers_told_apart, (int)COUNT_OF(callers)));
    if (candidate_count == MOST_CHANCES)
        abort();
    candidates[candidate_count++] = (candidate){{kind, is_on_other_threads, .chance = chance},
                                                digest_of(callers, (size_t)depth * sizeof *callers, 0)};
}

// Whether no story of the program has failed there yet.
static bool is_new_place(u64 place) {
    static u64 tried[MOST_CHANCES];
    static size_t count;
    for (size_t i = 0; i < count; i++)
        if (tried[i] == place)
            return false;
    assert_true(count < MOST_CHANCES);
    tried[count++] = place;
    return true;
}

static bool is_sampled(size_t index, unsigned samples) {
    fault_plan plan = candidates[index].plan;
    size_t stride = DIVIDE_UP(candidate_count, samples);
    bool is_before_ranks_meet = plan.kind == FAULT_HOST && plan.is_on_other_threads && plan.chance == 1;
    return is_before_ranks_meet || index % stride == random_mix(candidate_count) % stride;
}

// So that the sample does not depend on how threads took turns.
static int compare_candidates(const void *a, const void *b) {
    const fault_plan *first = a, *second = b;
    int by_kind = 2 * ((int)first->kind - (int)second->kind) + first->is_on_other_threads - second->is_on_other_threads;
    return by_kind ? by_kind : (first->chance > second->chance) - (first->chance < second->chance);
}

void sweep_faults(story *play, const void *context, unsigned samples) {
    const char *asked = getenv("TUMBLE_FAULTS");
    if (!asked && story_device().backend != TUMBLE_BACKEND_CPU && !is_on_gpu())
        skip(); // loading its kernels takes far longer than the sample
    callers_told_apart = asked ? (int)strtol(asked, NULL, 10) : 0;
    candidate_count = 0;
    play_with(play, context, (fault_plan){.observe = list_chance});
    assert_true(!current.is_spoilt && expected_count);
    qsort(candidates, candidate_count, sizeof *candidates, compare_candidates);
    size_t plays = 0, failures = 0, spoilt = 0;
    bool has_ranks = false;
    for (size_t i = 0; i < candidate_count; i++)
        has_ranks |= candidates[i].plan.is_on_other_threads;
    for (size_t i = 0; i < candidate_count; i++) {
        fault_plan plan = candidates[i].plan;
        u64 role = has_ranks ? 1 + plan.is_on_other_threads : 0; // alone, leading or assisting
        bool is_taken =
            asked ? !callers_told_apart || is_new_place(candidates[i].place + role) : is_sampled(i, samples);
        if (!is_taken)
            continue;
        // A buffer that cannot grow asks again for less, so only a fault that lasts stops it.
        plan.lasts = plan.kind == FAULT_DEVICE || random_mix(plan.chance) % 2;
        play_with(play, context, plan);
        plays++, failures += *current.failure != 0, spoilt += current.is_spoilt;
    }
    print_message("%zu faults of %zu, of which %zu failed a call\n", plays, candidate_count, failures);
    assert_int_equal(spoilt, 0);
    assert_true(failures || (asked && !plays)); // earlier stories may have had all its places
}
