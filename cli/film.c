#include "film.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FRAME_DIGITS = 9 };

typedef struct frame_list {
    struct dirent **entries;
    int count;
} frame_list;

static frame_path path_within(const char *folder, const char *name) {
    frame_path path;
    (void)snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

frame_path path_of_frame(const char *folder, uint64_t step) {
    char name[32];
    (void)snprintf(name, sizeof name, "%0*" PRIu64 ".png", FRAME_DIGITS, step);
    return path_within(folder, name);
}

static int is_frame(const struct dirent *entry) {
    size_t digits = strspn(entry->d_name, "0123456789");
    return digits >= FRAME_DIGITS && strcmp(entry->d_name + digits, ".png") == 0;
}

static int compare_steps(const struct dirent **one, const struct dirent **other) {
    size_t length = strlen((*one)->d_name), other_length = strlen((*other)->d_name);
    return length == other_length ? strcmp((*one)->d_name, (*other)->d_name) : length < other_length ? -1 : 1;
}

// None, if the folder cannot be read.
static frame_list list_frames(const char *folder) {
    frame_list frames = {0};
    frames.count = scandir(folder, &frames.entries, is_frame, compare_steps);
    return frames.count < 0 ? (frame_list){0} : frames;
}

static void free_frames(frame_list frames) {
    for (int i = 0; i < frames.count; i++)
        free(frames.entries[i]);
    free(frames.entries);
}

size_t count_frames(const char *folder) {
    frame_list frames = list_frames(folder);
    free_frames(frames);
    return (size_t)frames.count;
}

int delete_frames(const char *folder) {
    frame_list frames = list_frames(folder);
    int exit_status = EXIT_DONE;
    for (int i = 0; i < frames.count && !exit_status; i++) {
        frame_path path = path_within(folder, frames.entries[i]->d_name);
        if (unlink(path.text) != 0)
            exit_status = report_error(EXIT_FAILED, "cannot delete %s: %s", path.text, strerror(errno));
    }
    free_frames(frames);
    return exit_status;
}

static bool ends_with(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool names_a_picture(const char *path) {
    return ends_with(path, ".png");
}

bool names_a_film(const char *path) {
    return ends_with(path, ".mp4") || ends_with(path, ".mkv") || ends_with(path, ".mov") || ends_with(path, ".webm") ||
           ends_with(path, ".gif");
}

// Frames go down a pipe, and the output is marked as a file, so that ffmpeg reads nothing into any name.
static int start_ffmpeg(const char *output, long frames_a_second, int input, pid_t *child) {
    char rate[24], file[PATH_MAX + 8];
    (void)snprintf(rate, sizeof rate, "%ld", frames_a_second);
    (void)snprintf(file, sizeof file, "file:%s", output);
    // Players want even sides and halved colour, and guess its matrix from the size unless they are told.
    const char *filter = ends_with(output, ".gif")
                             ? "split[a][b];[a]palettegen[p];[b][p]paletteuse"
                             : "scale=ceil(iw/2)*2:ceil(ih/2)*2:flags=neighbor,setsar=1,format=rgb24,"
                               "scale=out_color_matrix=bt709,format=yuv420p,setparams=colorspace=bt709:range=tv";
    const char *arguments[] = {"ffmpeg", "-v",  "error", "-y",     "-f",  "image2pipe", "-framerate", rate,
                               "-c:v",   "png", "-i",    "pipe:0", "-vf", filter,       file,         NULL};
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    if (!(cause = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO)))
        cause = posix_spawnp(child, "ffmpeg", &actions, NULL, (char *const *)arguments, environ);
    (void)posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool send_file(const char *path, FILE *sink) {
    FILE *source = fopen(path, "rbe");
    if (!source) {
        report_error(EXIT_FAILED, "cannot read %s: %s", path, strerror(errno));
        return false;
    }
    char block[1 << 16];
    size_t count;
    while ((count = fread(block, 1, sizeof block, source)) > 0 && fwrite(block, 1, count, sink) == count)
        continue;
    bool is_whole = count == 0 && !ferror(source);
    (void)fclose(source);
    return is_whole;
}

// It closes the pipe.
static bool send_frames(const char *folder, int pipe_end) {
    FILE *sink = fdopen(pipe_end, "wb");
    if (!sink) {
        (void)close(pipe_end);
        return false;
    }
    (void)signal(SIGPIPE, SIG_IGN); // an ffmpeg that gives up has said why
    frame_list frames = list_frames(folder);
    bool is_whole = true;
    for (int i = 0; i < frames.count && is_whole; i++)
        is_whole = send_file(path_within(folder, frames.entries[i]->d_name).text, sink);
    free_frames(frames);
    return fclose(sink) == 0 && is_whole;
}

int make_film(const char *folder, const char *film, long frames_a_second) {
    const char *slash = strrchr(film, '/'), *name = slash ? slash + 1 : film;
    char partial[PATH_MAX];
    (void)snprintf(partial, sizeof partial, "%.*s.partial.%s", (int)(name - film), film, name);
    int ends[2], outcome = 0;
    pid_t child = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return report_error(EXIT_FAILED, "cannot start ffmpeg: %s; the frames are in %s", strerror(errno), folder);
    int cause = start_ffmpeg(partial, frames_a_second, ends[0], &child);
    (void)close(ends[0]);
    if (cause) {
        (void)close(ends[1]);
        return report_error(EXIT_FAILED,
                            "a film needs ffmpeg, which could not be started (%s). Install it, on Debian or Ubuntu "
                            "with `sudo apt install ffmpeg`. The frames are in %s",
                            strerror(cause), folder);
    }
    bool has_all = send_frames(folder, ends[1]);
    if (waitpid(child, &outcome, 0) != child || outcome != 0 || !has_all) {
        (void)unlink(partial);
        return report_error(EXIT_FAILED, "ffmpeg could not make %s; the frames are in %s", film, folder);
    }
    if (rename(partial, film) != 0)
        return report_error(EXIT_FAILED, "cannot write %s: %s; the frames are in %s", film, strerror(errno), folder);
    return EXIT_DONE;
}
