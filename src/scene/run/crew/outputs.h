// The jobs that every rank has a hand in: outputs that need all the members, and resuming.
#pragma once

#include "scene/run/crew/crew.h"
#include "scene/run/rows.h"

typedef enum job_kind {
    JOB_CHECKPOINT,
    JOB_SNAPSHOT,
    JOB_CONTACTS,
    JOB_PROBE,
    JOB_ROWS,
    JOB_LIKENESS,
    JOB_RESUME
} job_kind;

typedef struct output_job {
    job_kind kind;
    file_path path; // of the file to write or read
    tumble_sharding sharding;
    size_t probe, table;
    u64 most_drawn;
    bool pins_split, is_batch;

    // A probe's, on rank 0.
    row_source *rows;
    double *marks;
    struct table_rows *written; // of slices, likewise
} output_job;

// On every rank, or on one device by itself.
tumble_status run_do_job(scene_run *run, output_job job);

tumble_status crew_do_job(crew *crew); // for ORDER_JOB
