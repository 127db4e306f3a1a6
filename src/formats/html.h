// Text and images inside an HTML page.
#pragma once

#include <stdio.h>

// As text, whatever it holds: safe between tags and in a quoted attribute, and all on one line of the file.
void html_write_text(FILE *page, const char *text, size_t most_bytes);

// The reverse, in place.
void html_restore_text(char *text);

// For a `data:` address.
void html_write_base64(FILE *page, const void *bytes, size_t count);
