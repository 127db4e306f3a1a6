// Folders of numbered frames, and making a film of one with ffmpeg. Each call gives an exit status, and prints errors.
#pragma once

#include "command.h"

#include <limits.h>

typedef struct frame_path {
    char text[PATH_MAX];
} frame_path;

frame_path path_of_frame(const char *folder, uint64_t step);
size_t count_frames(const char *folder);
int delete_frames(const char *folder); // and nothing else in it

bool names_a_picture(const char *path);
bool names_a_film(const char *path);

// The film appears under its name only when whole.
int make_film(const char *folder, const char *film, long frames_a_second);
