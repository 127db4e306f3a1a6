// A run's output folder: its lock, and which of the files in it are Tumble's.
#pragma once

#include "core/error.h"

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#define LOG_FILE "log.csv"
#define SCENE_FILE "scene.yaml"
#define CHECKPOINT_FILE "checkpoint.h5"
#define SERIES_FILE "snapshots.vtkhdf.series"
#define TRACK_FILE "track.csv"
#define JOINTS_FILE "joints.csv"
#define REPORT_FILE "report.html"
#define REPORT_START "<!DOCTYPE html><!-- A report of a run, which Tumble rewrites. -->"
#define SNAPSHOT_FOLDER "snapshots"
#define CONTACTS_FOLDER "contacts"
#define PICTURES_FOLDER "pictures"
#define PICTURE_EXTENSION ".png"
#define PROBES_FOLDER "probes"
#define TABLE_START "step,time," // of every table's header
#define SNAPSHOT_DIGITS 9

typedef struct output_folder {
    const char *path;
    int lock;  // the open folder, or -1
    bool made; // by this run
} output_folder;

typedef struct file_path {
    char text[PATH_MAX];
} file_path;

file_path folder_file(const output_folder *folder, const char *name);
bool folder_has(const output_folder *folder, const char *name);

// Keeps other runs out until it is released or the process ends. An absent folder is left absent and unlocked.
tumble_status folder_lock(output_folder *folder);
tumble_status folder_make(output_folder *folder);
tumble_status folder_make_inner(const output_folder *folder, const char *name);
void folder_release(output_folder *folder);

// Of a file in one of the inner folders, from the output folder.
typedef struct step_name {
    char text[48];
} step_name;

step_name name_for_step(const char *inner_name, uint64_t step, const char *extension);

// What follows the step that an output's name starts with, or NULL if it starts with none.
const char *name_after_step(const char *name, uint64_t *step);

// scene.yaml. Its first line tells it from a user's own scene, which is never replaced.
// `inputs` is a digest of the files that it reads, or 0 for none.
tumble_status folder_write_scene(const output_folder *folder, const char *text, uint64_t inputs);
uint64_t folder_read_inputs(const output_folder *folder);
tumble_status folder_require_scene_is_ours(const output_folder *folder);

// folder_results.c

// The name of one of the results in the folder, or NULL when there are none.
const char *folder_find_result(const output_folder *folder);

// Whether `path` is a snapshot or a track that clearing the folder would delete.
bool folder_holds_result(const output_folder *folder, const char *path);

// Deletes the snapshots, contacts and pictures from these steps on, and what a killed run left half written or unused.
tumble_status folder_trim(const output_folder *folder, uint64_t snapshot_step, uint64_t contacts_step,
                          uint64_t picture_step);

// Deletes every result but the scene, which says whose they were until it is replaced.
tumble_status folder_clear(const output_folder *folder);

// Deletes the folder if this run made it and it holds nothing but results.
void folder_undo(const output_folder *folder);

// Whether report.html is a user's own, which is never replaced or deleted.
bool folder_has_foreign_report(const output_folder *folder);
