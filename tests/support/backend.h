// Running a test program on the back end named by its argument.
#pragma once

#include "support/testing.h"

// Exits with 77, which CTest reports as skipped, when that back end has no usable device.
void choose_test_backend(int argc, char **argv);

#define run_on_backend(argc, argv, tests) (choose_test_backend(argc, argv), cmocka_run_group_tests(tests, NULL, NULL))

// The default world on the chosen back end.
tumble_world_def test_world_def(void);

bool is_on_gpu(void);
