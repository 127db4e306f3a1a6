#include "tumble/lettering.h"

#include "core/sized.h"
#include "picture/label.h"

tumble_status tumble_write_text(const tumble_text_def *def, uint8_t *pixels, int32_t width, int32_t height) {
    enum { MOST = TUMBLE_MAX_PICTURE_SIDE };
    tumble_text_def own = tumble_default_text(NULL);
    TRY(sized_read(&own, def, "tumble_text_def"));
    REQUIRE(own.text && pixels, "the text or the pixels are NULL");
    REQUIRE((uintptr_t)pixels % sizeof(u32) == 0, "the pixels' address is not a multiple of 4");
    REQUIRE(width > 0 && width <= MOST && height > 0 && height <= MOST, "a picture's sides are from 1 to %d pixels",
            MOST);
    REQUIRE(own.height > 0 && own.height <= height, "the text's height must be above 0, and at most the picture's");
    REQUIRE(fabs(own.x) <= MOST && fabs(own.y) <= MOST && label_text_width(own.height, own.text) <= 16 * MOST,
            "the text is too long, or too far from the picture");
    label sheet = {width, height, (u32 *)(void *)pixels, .text_height = own.height};
    memcpy(&sheet.ink, own.colour, sizeof sheet.ink);
    memcpy(&sheet.paper, own.edge, sizeof sheet.paper);
    label_write(&sheet, own.x, own.y, own.text);
    return TUMBLE_OK;
}

double tumble_text_width(const char *text, double height) {
    return text ? label_text_width(height, text) : 0;
}
