// Pictures of a live world or a finished run, drawn by Tumble's own kernels with no display. docs/pictures.md has more.
//
// Drawing never changes a run's bits, and the same state and definition give the same bytes on one back end.
#ifndef TUMBLE_PICTURE_H
#define TUMBLE_PICTURE_H

#include "rays.h"
#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TUMBLE_MAX_PICTURE_SIDE = 8192, TUMBLE_MAX_PICTURE_SAMPLES = 256 };

// What lacks the quantity, as a particle lacks a radius, is grey.
typedef enum tumble_colouring {
    TUMBLE_COLOUR_GROUP = 0, // a body's group is its name
    TUMBLE_COLOUR_SPEED = 1,
    TUMBLE_COLOUR_RADIUS = 2,
    TUMBLE_COLOUR_FORCE = 3,  // a grain's largest contact force, or a body's total
    TUMBLE_COLOUR_STRESS = 4, // a grain's mean pressure
} tumble_colouring;

typedef enum tumble_wall_look {
    TUMBLE_WALLS_AUTO = 0,        // a container's near side is translucent, and solid walls are opaque
    TUMBLE_WALLS_CUTAWAY = 1,     // that near side is left out
    TUMBLE_WALLS_TRANSLUCENT = 2, // all but floors
    TUMBLE_WALLS_OPAQUE = 3,
    TUMBLE_WALLS_HIDDEN = 4,
} tumble_wall_look;

// Whatever is NaN is chosen. Angles are in radians.
typedef struct tumble_camera {
    double position[3], target[3];
    double up[3];         // chosen against uniform gravity, or else along z
    double field_of_view; // from the picture's bottom to its top
    // With no position, it looks from this direction and stands back until the bounds fit, and then magnifies by
    // `zoom`. With z up, an azimuth of 0 is on the side of +x, and pi / 2 on that of +y.
    double azimuth, elevation, zoom;
    double orbit;         // it turns about the target by this much in each unit of the world's time
    tumble_id follow;     // the target is this body, grain or particle, and a position is measured from it
    int64_t orthographic; // not 0: parallel rays, at the scale that the target would have had
} tumble_camera;

typedef struct tumble_picture_def {
    size_t size;
    int32_t width, height;
    int32_t samples;     // rays through each pixel; 1 is quickest, and 16 is for print
    int32_t world_index; // of a batch
    tumble_camera camera;
    double bounds_min[3], bounds_max[3]; // what the camera frames; NaN: the contents, bar those that have strayed
    tumble_colouring colouring;
    tumble_wall_look walls;
    double range[2];                    // the values at the ends of the colour map; NaN: from the contents
    double background[3];               // sRGB from 0 to 1; NaN: white, or near black for particles alone
    double cut_point[3], cut_normal[3]; // what moves is left out if its centre is on the normal's side; zero: no cut
    int32_t shows_legend, shows_time;
} tumble_picture_def;

static inline tumble_picture_def tumble_default_picture(void) {
    tumble_picture_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.width = 1280;
    def.height = 720;
    def.samples = 4;
    for (int i = 0; i < 3; i++) {
        def.camera.position[i] = def.camera.target[i] = def.camera.up[i] = NAN;
        def.bounds_min[i] = def.bounds_max[i] = def.background[i] = def.range[i % 2] = NAN;
    }
    def.camera.field_of_view = 0.4;
    def.camera.azimuth = def.camera.elevation = NAN;
    def.camera.zoom = 1;
    def.camera.follow = TUMBLE_NO_BODY;
    def.shows_legend = def.shows_time = 1;
    return def;
}

// "group", "speed", "radius", "force" or "stress"; NULL for any other value.
const char *tumble_colouring_name(tumble_colouring colouring);

// Draws one world or one run again and again, and keeps its memory between pictures. Use it from one thread at a time.
typedef struct tumble_painter tumble_painter;

// Of the world as it is at each call, on its device. Destroy the painter before the world.
tumble_status tumble_painter_create(tumble_world *world, tumble_painter **painter);

// Of the snapshots in a run's output folder, or else its checkpoint, on `device` (NULL: the default). The first frame
// is loaded.
tumble_status tumble_painter_open(const char *folder, const tumble_device_def *device, tumble_painter **painter);
void tumble_painter_destroy(tumble_painter *painter); // NULL is allowed

// A live world has no frames. They may be loaded in any order; after a failure the painter shows only the walls.
uint64_t tumble_frame_count(const tumble_painter *painter);
tumble_status tumble_load_frame(tumble_painter *painter, uint64_t frame);

// Of what would be drawn now.
double tumble_painter_time(const tumble_painter *painter);
uint64_t tumble_painter_step(const tumble_painter *painter);
tumble_status tumble_painter_device(const tumble_painter *painter, tumble_device_info *info);

// The id of a body or wall of one world. Where several have the name, "NAME[2]" is the third.
tumble_status tumble_painter_find_body(const tumble_painter *painter, const char *name, int32_t world_index,
                                       tumble_id *id);

// The look that the run's scene asks for in `output.pictures`; otherwise the default. Set the size of `def` first.
tumble_status tumble_painter_look(const tumble_painter *painter, tumble_picture_def *def);

// Likewise for any scene, and a painter of its world.
tumble_status tumble_scene_look(const tumble_scene *scene, const tumble_painter *painter, tumble_picture_def *def);

// Widens the bounds and the range, which may be NaN, to hold what would be drawn now. Doing so over some of a film's
// frames gives a camera and a legend that hold still.
tumble_status tumble_widen_picture(tumble_painter *painter, tumble_picture_def *def);

// Fills in all that a drawing would choose now: the bounds, range and background, and the camera's position, target, up
// and angles. The camera then neither zooms, orbits nor follows.
tumble_status tumble_resolve_picture(tumble_painter *painter, tumble_picture_def *def);

// Pixels are four bytes each, red, green, blue and 255, in sRGB, by rows from the top. `pixels` is on the host; with
// NULL the picture stays on the device. It returns when the device has finished.
tumble_status tumble_draw(tumble_painter *painter, const tumble_picture_def *def, uint8_t *pixels);

// The latest picture where it lies, until the next is drawn: in the memory of a CUDA device, or the host's for a CPU.
// NULL on OpenCL, and before the first.
const void *tumble_picture_on_device(const tumble_painter *painter);

// Copies the latest picture to the host.
tumble_status tumble_get_picture(tumble_painter *painter, uint8_t *pixels);

typedef enum tumble_pick_kind {
    TUMBLE_PICK_NOTHING = 0,
    TUMBLE_PICK_PARTICLE = 1,
    TUMBLE_PICK_GRAIN = 2,
    TUMBLE_PICK_BODY = 3, // a dynamic one
    TUMBLE_PICK_WALL = 4,
} tumble_pick_kind;

typedef struct tumble_pick {
    size_t size; // the caller sets this to sizeof(tumble_pick)
    tumble_pick_kind kind;
    tumble_id id;                   // TUMBLE_NO_BODY for nothing
    double point[3];                // on its surface, or a particle's position; for nothing, level with the target
    double origin[3], direction[3]; // the pixel's ray, of length 1
} tumble_pick;

// What the latest picture shows at a pixel, counted from the top left, through any translucent walls.
tumble_status tumble_pick_at(tumble_painter *painter, int32_t x, int32_t y, tumble_pick *pick);

// Pixels as tumble_draw gives them. The file replaces any at `path`, but only once it is whole.
tumble_status tumble_write_png(const char *path, const uint8_t *pixels, int32_t width, int32_t height);

// The same bytes in memory. With NULL for `png` it only gives, in `bytes`, room that is sure to be enough; otherwise
// `bytes` holds the room there is, and gets what was used.
tumble_status tumble_encode_png(const uint8_t *pixels, int32_t width, int32_t height, uint8_t *png, size_t *bytes);

#ifdef __cplusplus
}
#endif
#endif
