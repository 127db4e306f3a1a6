#include "formats/html.h"

#include <stdint.h>
#include <string.h>

static const char special[] = "&<>\"'\n\r";
static const char *const escapes[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;", "&#10;", "&#13;"};

void html_write_text(FILE *page, const char *text, size_t most_bytes) {
    size_t length = strnlen(text, most_bytes);
    while (length && (text[length] & 0xc0) == 0x80) // never half of a UTF-8 character
        length--;
    for (size_t i = 0; i < length; i++) {
        const char *found = strchr(special, text[i]);
        if (found)
            (void)fputs(escapes[found - special], page);
        else
            (void)fputc(text[i], page);
    }
}

void html_restore_text(char *text) {
    for (const char *from = text; *from; text++) {
        size_t kind = 0;
        while (special[kind] && strncmp(from, escapes[kind], strlen(escapes[kind])) != 0)
            kind++;
        *text = special[kind] ? special[kind] : *from;
        from += special[kind] ? strlen(escapes[kind]) : 1;
    }
    *text = '\0';
}

void html_write_base64(FILE *page, const void *bytes, size_t count) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *from = bytes;
    for (size_t first = 0; first < count; first += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (first + i < count ? from[first + i] : 0);
        for (size_t i = 0; i < 4; i++)
            (void)putc_unlocked(first + i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=', page);
    }
}
