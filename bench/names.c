#include "benchmark.h"

#include <stdlib.h>

bool take_word(const char **text, const char *word) {
    bool is_there = strncmp(*text, word, strlen(word)) == 0;
    *text += is_there ? strlen(word) : 0;
    return is_there;
}

uint64_t take_count(const char **text) {
    char *rest;
    uint64_t count = strtoull(*text, &rest, 10);
    *text = rest;
    return count;
}
