// Writing pictures as PNG, with libpng. They are opaque, so the fourth byte of each pixel is left out.
#include "core/memory.h"
#include "formats/atomic_file.h"
#include "tumble/picture.h"

#include <png.h>

static tumble_status describe(const uint8_t *pixels, int32_t width, int32_t height, png_image *image) {
    REQUIRE(pixels, "the pixels are NULL");
    REQUIRE(width >= 1 && height >= 1 && width <= TUMBLE_MAX_PICTURE_SIDE && height <= TUMBLE_MAX_PICTURE_SIDE,
            "a picture's sides must be from 1 to %d pixels, not %d by %d", TUMBLE_MAX_PICTURE_SIDE, width, height);
    *image = (png_image){.version = PNG_IMAGE_VERSION,
                         .width = (png_uint_32)width,
                         .height = (png_uint_32)height,
                         .format = PNG_FORMAT_RGB};
    return TUMBLE_OK;
}

tumble_status tumble_encode_png(const uint8_t *pixels, int32_t width, int32_t height, uint8_t *png, size_t *bytes) {
    png_image image;
    REQUIRE(bytes, "the place for the count of bytes is NULL");
    TRY(describe(pixels, width, height, &image));
    if (!png) {
        *bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
        return TUMBLE_OK;
    }
    size_t count = (size_t)width * (size_t)height;
    uint8_t *colours;
    TRY(ALLOCATE(colours, 3 * count, "a PNG"));
    for (size_t i = 0; i < count; i++)
        memcpy(colours + 3 * i, pixels + 4 * i, 3);
    png_alloc_size_t used = *bytes;
    bool is_written = png_image_write_to_memory(&image, png, &used, 0, colours, 0, NULL);
    free(colours);
    REQUIRE(used <= *bytes, "the PNG needs %zu bytes, and there is room for %zu", used, *bytes);
    if (!is_written)
        return FAIL(TUMBLE_NO_MEMORY, "libpng failed: %s", image.message);
    *bytes = used;
    return TUMBLE_OK;
}

static tumble_status write_whole(const char *path, const uint8_t *png, size_t bytes) {
    atomic_file file;
    TRY(atomic_file_open(&file, path));
    tumble_status status = atomic_file_write(&file, png, bytes);
    if (!status)
        return atomic_file_commit(&file);
    atomic_file_abandon(&file);
    return status;
}

tumble_status tumble_write_png(const char *path, const uint8_t *pixels, int32_t width, int32_t height) {
    size_t bytes;
    uint8_t *png;
    REQUIRE(path && *path, "the picture's file has no name");
    TRY(tumble_encode_png(pixels, width, height, NULL, &bytes));
    TRY(ALLOCATE(png, bytes, "a PNG"));
    tumble_status status = tumble_encode_png(pixels, width, height, png, &bytes);
    if (!status)
        status = write_whole(path, png, bytes);
    free(png);
    return status;
}
