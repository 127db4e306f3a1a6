// What `run` and `check` share: the options that shape a scene, and the line that says where it runs.
#pragma once

#include "command.h"
#include "progress.h"

typedef struct scene_options {
    device_options device;
    const char *precision;
    word_list settings;
    bool quiet, skip_settling;
    progress_bar *bar; // to erase before a notice; may be NULL
} scene_options;

// clang-format off
#define SCENE_OPTIONS(typed)                                                                              \
    DEVICE_OPTIONS((typed).device),                                                                       \
    {"--precision", "P", "mixed or double (default: the scene's)", .value = &(typed).precision},          \
    {"--set", "KEY.PATH=VALUE", "change a key of the scene; may be repeated", .values = &(typed).settings}
// clang-format on

// Returns an exit status, and has printed the error if there was one.
int load_scene(const char *path, scene_options *typed, tumble_scene **scene, tumble_device_def *device);

typedef struct device_text {
    char text[256];
} device_text;

// "cuda 0 (NVIDIA H100), tuned kernels, mixed precision"
device_text describe_device(const tumble_world *world);
