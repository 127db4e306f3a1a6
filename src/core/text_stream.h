// Printing to memory. When open_memstream's buffer cannot grow, glibc drops the text and still closes with success.
#pragma once

#include <stdio.h>

// As open_memstream, but fclose fails if anything was lost. Free `text` whatever happens.
FILE *text_stream_open(char **text, size_t *length);
