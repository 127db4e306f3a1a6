#include "scene_options.h"

static void print_notice(tumble_notice_kind kind, const char *message, void *context) {
    const scene_options *typed = context;
    if (kind == TUMBLE_NOTE && typed->quiet)
        return;
    if (typed->bar)
        progress_erase(typed->bar);
    (void)report_error(EXIT_DONE, "%s: %s", kind == TUMBLE_NOTE ? "note" : "warning", message);
}

int load_scene(const char *path, scene_options *typed, tumble_scene **scene, tumble_device_def *device) {
    tumble_precision precision = TUMBLE_PRECISION_MIXED;
    if (!read_device_options(&typed->device, device) ||
        (typed->precision && !read_precision(typed->precision, &precision)))
        return EXIT_BAD_INPUT;
    const char *settings[MAX_WORDS + 1];
    memcpy(settings, typed->settings.words, sizeof typed->settings.words);
    tumble_scene_def def = tumble_default_scene(path);
    def.settings = settings;
    def.setting_count = typed->settings.count;
    def.notice = print_notice;
    def.notice_context = typed;
    def.skip_settling = typed->skip_settling;
    if (typed->precision)
        settings[def.setting_count++] = precision == TUMBLE_PRECISION_DOUBLE ? "precision=double" : "precision=mixed";
    return report_status(tumble_scene_load(&def, scene));
}

device_text describe_device(const tumble_world *world) {
    device_text line = {"unknown"};
    tumble_device_info info = {.size = sizeof info};
    if (tumble_world_device(world, &info) == TUMBLE_OK)
        (void)snprintf(line.text, sizeof line.text, "%s %d (%s), %s kernels, %s precision",
                       tumble_backend_name(info.backend), info.index, info.name, info.kernels,
                       tumble_world_precision(world) == TUMBLE_PRECISION_DOUBLE ? "double" : "mixed");
    return line;
}
