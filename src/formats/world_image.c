// An image is a checkpoint with no rows, in memory.
#include "formats/world_image.h"

#include "formats/checkpoint_table.h"

static const char NAME[] = "an image of the world";

tumble_status world_image_save(tumble_world *world, char **image, size_t *bytes) {
    checkpoint_file out = {.path = NAME, .omits_members = true};
    TRY(hdf5_create_in_memory(NAME, &out.file));
    tumble_status status = checkpoint_write(out, world);
    if (!status)
        status = hdf5_copy_image(out.file, image, bytes);
    hdf5_close(out.file);
    return status;
}

tumble_status world_image_load(const char *image, size_t bytes, const tumble_device_def *device, tumble_world **world) {
    checkpoint_file in = {.path = NAME};
    TRY(hdf5_open_image(NAME, image, bytes, &in.file));
    tumble_status status = checkpoint_read(in, device, world);
    hdf5_close(in.file);
    return status;
}
