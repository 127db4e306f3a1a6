// `tumble render`: one picture, frames or a film of a finished run.
#include "film.h"
#include "look_options.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SURVEYED_FRAMES = 12 };

typedef struct rendering {
    const char *folder, *output, *frame_text;
    look_options typed;
    tumble_device_def device;
    long every, frames_a_second;
    bool overwrite, quiet;
    tumble_painter *painter;
    tumble_picture_def look;
    uint64_t first, count; // of the frames to draw, which are `every` apart
    uint8_t *pixels;
} rendering;

static int choose_frames(rendering *job) {
    long frames = (long)tumble_frame_count(job->painter), frame = -1;
    if (job->frame_text && !read_whole_number("--frame", job->frame_text, -frames, frames - 1, &frame))
        return EXIT_BAD_INPUT;
    bool is_single = job->frame_text || names_a_picture(job->output);
    job->first = is_single ? (uint64_t)(frame < 0 ? frames + frame : frame) : 0;
    job->count = is_single ? 1 : (uint64_t)((frames - 1) / job->every + 1);
    return EXIT_DONE;
}

static tumble_status load(rendering *job, uint64_t place) {
    return tumble_load_frame(job->painter, job->first + place * (uint64_t)job->every);
}

// One camera and one legend serve all the frames.
static tumble_status hold_still(rendering *job) {
    tumble_picture_def widened = job->look, *look = &job->look;
    uint64_t surveyed = job->count < SURVEYED_FRAMES ? job->count : SURVEYED_FRAMES;
    tumble_status status = TUMBLE_OK;
    for (uint64_t i = 0; i < surveyed && surveyed > 1 && !status; i++)
        if (!(status = load(job, i * (job->count - 1) / (surveyed - 1))))
            status = tumble_widen_picture(job->painter, &widened);
    if (isnan(look->bounds_min[0])) {
        memcpy(look->bounds_min, widened.bounds_min, sizeof look->bounds_min);
        memcpy(look->bounds_max, widened.bounds_max, sizeof look->bounds_max);
    }
    if (isnan(look->range[0]))
        memcpy(look->range, widened.range, sizeof look->range);
    return status;
}

// The run may have coloured its own pictures by something that its snapshots lack.
static int choose_look(rendering *job) {
    job->look.size = sizeof job->look;
    tumble_status status = tumble_painter_look(job->painter, &job->look);
    tumble_picture_def tried = job->look;
    if (status)
        return report_status(status);
    if (!job->typed.colour && tried.colouring >= TUMBLE_COLOUR_FORCE &&
        tumble_widen_picture(job->painter, &tried) == TUMBLE_BAD_INPUT) {
        report_error(EXIT_DONE, "warning: colouring by speed, since the snapshots hold no %s",
                     tumble_colouring_name(tried.colouring));
        job->typed.colour = "speed";
    }
    if (!read_look_options(&job->typed, job->painter, &job->look))
        return EXIT_BAD_INPUT;
    tried = job->look; // so that what is wrong with it is found before anything is written
    return report_status(tumble_resolve_picture(job->painter, &tried));
}

static int prepare(rendering *job) {
    int exit_status;
    if ((exit_status = report_status(tumble_painter_open(job->folder, &job->device, &job->painter))) ||
        (exit_status = choose_frames(job)) || (exit_status = choose_look(job)))
        return exit_status;
    job->pixels = malloc(4 * (size_t)job->look.width * (size_t)job->look.height);
    return job->pixels ? report_status(hold_still(job)) : report_error(EXIT_FAILED, "out of memory for a picture");
}

// Into a folder, or else to the output itself.
static int draw_frames(rendering *job, const char *folder) {
    bool shows_progress = !job->quiet && folder && isatty(STDERR_FILENO);
    tumble_status status = TUMBLE_OK;
    for (uint64_t i = 0; i < job->count && !status; i++) {
        if (shows_progress)
            (void)fprintf(stderr, "\rframe %" PRIu64 " of %" PRIu64, i + 1, job->count);
        if ((status = load(job, i)) || (status = tumble_draw(job->painter, &job->look, job->pixels)))
            break;
        frame_path path = path_of_frame(folder ? folder : "", tumble_painter_step(job->painter));
        status = tumble_write_png(folder ? path.text : job->output, job->pixels, job->look.width, job->look.height);
    }
    if (shows_progress)
        (void)fputs("\r\033[K", stderr);
    return report_status(status);
}

static int render_frames(rendering *job, const char *folder) {
    if (!job->overwrite && count_frames(folder))
        return report_error(EXIT_BAD_INPUT, "%s holds earlier frames; pass --overwrite to replace them", folder);
    int exit_status = prepare(job);
    if (exit_status)
        return exit_status;
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return report_error(EXIT_FAILED, "cannot make the folder %s: %s", folder, strerror(errno));
    return (exit_status = delete_frames(folder)) ? exit_status : draw_frames(job, folder);
}

static int render_film(rendering *job) {
    char frames[PATH_MAX];
    (void)snprintf(frames, sizeof frames, "%s/pictures", job->folder);
    if (!has_look_options(&job->typed) && !job->frame_text && job->every == 1 && (job->count = count_frames(frames)))
        return make_film(frames, job->output, job->frames_a_second);
    (void)snprintf(frames, sizeof frames, "%.*s.frames", (int)(strrchr(job->output, '.') - job->output), job->output);
    int exit_status;
    if ((exit_status = render_frames(job, frames)) ||
        (exit_status = make_film(frames, job->output, job->frames_a_second)) || (exit_status = delete_frames(frames)))
        return exit_status;
    (void)rmdir(frames);
    return EXIT_DONE;
}

// A name with another extension is more likely a format that was hoped for than a folder.
static int render(rendering *job) {
    struct stat existing;
    bool exists = stat(job->output, &existing) == 0;
    const char *slash = strrchr(job->output, '/'), *dot = strrchr(slash ? slash : job->output, '.');
    if (!names_a_picture(job->output) && !names_a_film(job->output)) {
        if (exists ? !S_ISDIR(existing.st_mode) : dot && strcmp(dot, ".frames") != 0)
            return report_error(EXIT_BAD_INPUT,
                                "%s: the output must be a .png, a film (.mp4, .mkv, .mov, .webm or .gif) or a folder",
                                job->output);
        return render_frames(job, job->output);
    }
    if (exists && !job->overwrite)
        return report_error(EXIT_BAD_INPUT, "%s already exists; pass --overwrite to replace it", job->output);
    if (names_a_film(job->output))
        return render_film(job);
    int exit_status = prepare(job);
    return exit_status ? exit_status : draw_frames(job, NULL);
}

int command_render(int argc, char **argv) {
    rendering job = {.every = 1, .frames_a_second = 25};
    device_options device = {0};
    const char *every = NULL, *rate = NULL;
    const command_option options[] = {
        {"--output", "FILE", "a .png, a film such as a .mp4, or a folder (default: DIR/frames)", .value = &job.output},
        {"-o", "FILE", "the same", .value = &job.output},
        {"--frame", "K", "only this snapshot, from 0; -1 is the last, and a .png's default", .value = &job.frame_text},
        {"--every", "N", "only every Nth snapshot", .value = &every},
        {"--fps", "N", "a film's frames a second (default: 25)", .value = &rate},
        LOOK_OPTIONS(job.typed),
        DEVICE_OPTIONS(device),
        {"--overwrite", NULL, "replace an earlier picture, film or frames", .flag = &job.overwrite},
        {"--quiet", NULL, "print nothing but warnings and errors", .flag = &job.quiet},
        {0},
    };
    const command_usage usage = {
        "DIR", 1, 1,
        "Draws a run's snapshots, with no display. The look starts from the scene's\n"
        "output.pictures. A film needs ffmpeg; with no other look asked for, it is made of the\n"
        "run's own pictures, if it drew any.",
        options};
    word_list operands;
    int exit_status;
    if (!read_arguments(&usage, argc, argv, &operands, &exit_status))
        return exit_status;
    if (!read_device_options(&device, &job.device) ||
        (every && !read_whole_number("--every", every, 1, INT32_MAX, &job.every)) ||
        (rate && !read_whole_number("--fps", rate, 1, 1000, &job.frames_a_second)))
        return EXIT_BAD_INPUT;
    char default_output[PATH_MAX];
    job.folder = operands.words[0];
    (void)snprintf(default_output, sizeof default_output, "%s/frames", job.folder);
    job.output = job.output ? job.output : default_output;
    if (!*job.output || strlen(job.output) >= PATH_MAX - NAME_MAX || strlen(job.folder) >= PATH_MAX - NAME_MAX)
        return report_error(EXIT_BAD_INPUT, "the name of the folder or of the output is empty or too long");
    exit_status = render(&job);
    if (!exit_status && !job.quiet)
        printf("Wrote %" PRIu64 " %s to %s\n", job.count, job.count == 1 ? "picture" : "frames", job.output);
    tumble_painter_destroy(job.painter);
    free(job.pixels);
    return exit_status;
}
