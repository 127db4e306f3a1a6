// tumble devices
#include "command.h"

#include <inttypes.h>

static void print_as_json(const tumble_device_info *info, bool is_default) {
    printf("  {\"backend\": \"%s\", \"index\": %d, \"name\": ", tumble_backend_name(info->backend), info->index);
    print_json_string(info->name);
    printf(", \"gpu\": %s, \"compute_units\": %d, \"clock_mhz\": %d, \"memory_bytes\": %" PRIu64 ", \"kernels\": ",
           info->is_gpu ? "true" : "false", info->compute_units, info->clock_mhz, info->memory_bytes);
    print_json_string(info->kernels);
    printf(", \"default\": %s, \"usable\": %s", is_default ? "true" : "false", *info->unusable ? "false" : "true");
    if (*info->unusable) {
        printf(", \"reason\": ");
        print_json_string(info->unusable);
    }
    printf("}");
}

static void print_as_text(const tumble_device_info *info, bool is_default) {
    printf("%-6s %d  %s: %d %s, ", tumble_backend_name(info->backend), info->index, info->name, info->compute_units,
           info->backend == TUMBLE_BACKEND_CPU ? "threads" : "compute units");
    print_bytes(info->memory_bytes);
    if (*info->unusable)
        printf("; unusable: %s\n", info->unusable);
    else
        printf(", %s kernels%s\n", info->kernels, is_default ? " (default)" : "");
}

static tumble_status print_devices(bool json) {
    tumble_device_def automatic = tumble_default_device();
    tumble_device_info best = {.size = sizeof best}, info = {.size = sizeof info};
    tumble_status status = tumble_choose_device(&automatic, &best);
    for (int32_t position = 0; position < tumble_device_count() && !status; position++) {
        status = tumble_get_device(position, &info);
        bool is_default = info.backend == best.backend && info.index == best.index;
        if (!status && json) {
            printf("%s\n", position ? "," : "[");
            print_as_json(&info, is_default);
        } else if (!status) {
            print_as_text(&info, is_default);
        }
    }
    if (!status && json)
        printf("\n]\n");
    return status;
}

int command_devices(int argc, char **argv) {
    bool json = false;
    const command_option options[] = {{"--json", NULL, "print a JSON list", .flag = &json}, {0}};
    const command_usage usage = {"", 0, 0, "Lists devices, by the names that --backend and --device take.", options};
    word_list operands;
    int exit_status;
    if (!read_arguments(&usage, argc, argv, &operands, &exit_status))
        return exit_status;
    return report_status(print_devices(json));
}
