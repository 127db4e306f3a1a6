#include "support/backend.h"

#include <stdio.h>
#include <stdlib.h>

static tumble_device_def chosen;

void choose_test_backend(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "cpu";
    chosen = tumble_default_device();
    while (tumble_backend_name(chosen.backend) && strcmp(tumble_backend_name(chosen.backend), name) != 0)
        chosen.backend++;
    tumble_device_info info = {.size = sizeof info};
    tumble_status status = tumble_choose_device(&chosen, &info);
    printf("%s\n", status ? tumble_last_error() : info.name);
    if (status)
        exit(status == TUMBLE_NO_DEVICE ? 77 : 1);
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
}

tumble_world_def test_world_def(void) {
    tumble_world_def def = tumble_default_world();
    def.device = chosen;
    return def;
}

bool is_on_gpu(void) {
    tumble_world_def def = test_world_def();
    tumble_device_info info = {.size = sizeof info};
    assert_ok(tumble_choose_device(&def.device, &info));
    return info.is_gpu;
}
