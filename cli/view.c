// tumble view: its arguments, and whether there can be a window at all. The window itself is in view/.
#include "view/view.h"

#include <stdlib.h>
#include <sys/stat.h>

int refuse_window(const char *cause) {
    return report_error(EXIT_BAD_INPUT,
                        "cannot open a window: %s. `tumble render` draws pictures and films without one", cause);
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

int command_view(int argc, char **argv) {
    view_request request = {0};
    const command_option options[] = {
        SCENE_OPTIONS(request.scene),
        {"--paused", NULL, "start paused", .flag = &request.starts_paused},
        LOOK_OPTIONS(request.look),
        {0},
    };
    const command_usage usage = {"SCENE|DIR", 1, 1,
                                 "Opens a window on a live scene, or on a run's output folder. H there lists the keys.",
                                 options};
    word_list operands;
    int exit_status;
    if (!read_arguments(&usage, argc, argv, &operands, &exit_status))
        return exit_status;
    struct stat found;
    request.path = operands.words[0];
    request.is_folder = stat(request.path, &found) == 0 && S_ISDIR(found.st_mode);
    if (request.is_folder && (request.scene.settings.count || request.scene.precision))
        return report_error(EXIT_BAD_INPUT, "--set and --precision change a scene, and %s is a folder", request.path);
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY"))
        return refuse_window("there is no display");
#ifdef TUMBLE_VIEW
    return view_in_window(&request);
#else
    return refuse_window("this build has none, which takes GLFW and libepoxy (Debian's libglfw3-dev and libepoxy-dev)");
#endif
}
