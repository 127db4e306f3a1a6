// What the TUMBLE_ODE_ environment variables choose.
#pragma once

#include "tumble/lcp.h"

// With the `auto` back end, a world moves to a GPU at this many rows. A contact counts as three.
enum { DEFAULT_GPU_ROWS = 10000 };

// With `auto` precision, a world goes from double to float at this many.
enum { FLOAT_ROWS = 2000 };

typedef enum precision { BY_SIZE, IN_FLOAT, IN_DOUBLE } precision;

typedef struct settings {
    tumble_device_def device;
    tumble_lcp_options options;
    precision precision;
    int32_t gpu_rows;
    char fault[160]; // what is wrong with the first bad variable, or empty
} settings;

settings read_settings(void);
