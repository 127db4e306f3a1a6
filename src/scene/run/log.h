// log.csv. Rows go straight to the file, so that it can be watched.
#pragma once

#include "scene/run/folder.h"
#include "tumble/diagnostics.h"

typedef struct run_log {
    file_path path;
    int file; // or -1
    uint64_t bytes;
} run_log;

// Keeps the first `kept_bytes` of an earlier log and cuts off the rest. With 0, starts a new one.
tumble_status run_log_open(run_log *log, const output_folder *folder, uint64_t kept_bytes);
tumble_status run_log_write(run_log *log, uint64_t step, double time, const tumble_diagnostics *totals);
tumble_status run_log_sync(const run_log *log);
void run_log_close(run_log *log);

// Refuses a log that has lost rows which a checkpoint counts on.
tumble_status run_log_require_length(const output_folder *folder, uint64_t bytes);
