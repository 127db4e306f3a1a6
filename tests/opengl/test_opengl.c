// Writing into OpenGL's buffers, in an EGL context with no surface. OpenGL itself reads them back.
#include "support/backend.h"

#if __has_include(<EGL/eglext.h>) && __has_include(<GL/glcorearb.h>)

#include "core/random.h"
#include "support/worlds.h"

#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <stdio.h>

// Nothing is linked, so that the test starts, and skips, where there is no OpenGL.
static __typeof__(eglGetProcAddress) *find;
#define CALL(name) ((__typeof__(name) *)find(#name))

enum { MARK = 0xa5, MOST_BYTES = 1 << 17 };

static EGLDisplay display;
static EGLContext context;

#ifdef __SANITIZE_ADDRESS__
// Drivers keep memory until the process ends.
int __lsan_is_turned_off(void) {
    return 1;
}
#endif

static bool make_current(EGLContext chosen) {
    return CALL(eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, chosen);
}

static bool open_context(EGLenum platform, void *device) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    EGLConfig config;
    EGLint configs = 0;
    display = CALL(eglGetPlatformDisplay)(platform, device, NULL);
    return display && CALL(eglInitialize)(display, NULL, NULL) && CALL(eglBindAPI)(EGL_OPENGL_API) &&
           CALL(eglChooseConfig)(display, wanted, &config, 1, &configs) && configs &&
           (context = CALL(eglCreateContext)(display, config, EGL_NO_CONTEXT, version)) && make_current(context);
}

// An NVIDIA GPU's if there is one, and of those the world's; otherwise Mesa's.
static bool open_best_context(const tumble_device_info *world) {
    enum { MOST_DEVICES = 32 };
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (CALL(eglQueryDevicesEXT))
        CALL(eglQueryDevicesEXT)(MOST_DEVICES, devices, &count);
    for (EGLint i = 0; i < count; i++) {
        EGLAttrib index;
        if (CALL(eglQueryDeviceAttribEXT)(devices[i], EGL_CUDA_DEVICE_NV, &index) &&
            (world->backend != TUMBLE_BACKEND_CUDA || index == world->index) &&
            open_context(EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return true;
    }
    return open_context(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
}

static GLuint marked_buffer(size_t bytes) {
    static uint8_t marks[MOST_BYTES];
    GLuint name;
    memset(marks, MARK, sizeof marks);
    CALL(glGenBuffers)(1, &name);
    CALL(glBindBuffer)(GL_ARRAY_BUFFER, name);
    CALL(glBufferData)(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, marks, GL_DYNAMIC_DRAW);
    return name;
}

static tumble_gl_buffer *attach(GLuint name) {
    tumble_gl_buffer *buffer;
    assert_ok(tumble_gl_attach(name, &buffer));
    return buffer;
}

// From the buffer that was made last, whose bytes outside the range must still be marks.
static void read_back(size_t room, size_t offset, size_t bytes, void *to) {
    static uint8_t whole[MOST_BYTES];
    CALL(glGetBufferSubData)(GL_ARRAY_BUFFER, 0, (GLsizeiptr)room, whole);
    assert_int_equal(CALL(glGetError)(), GL_NO_ERROR);
    for (size_t i = 0; i < room; i++)
        assert_true(whole[i] == MARK || (i >= offset && i < offset + bytes));
    memcpy(to, whole + offset, bytes);
}

static void check_path(const tumble_gl_buffer *buffer, const char *what) {
    const char *why = tumble_gl_why_copied(buffer);
    printf("%s: %s%s\n", what, why ? "COPIED through the host, since " : "SHARED, with no host copy", why ? why : "");
    bool can_share = test_world_def().device.backend == TUMBLE_BACKEND_CUDA &&
                     strstr((const char *)CALL(glGetString)(GL_VENDOR), "NVIDIA");
    assert_int_equal(why == NULL, can_share);
}

// Particle i starts at (i, 2i, 0) with a velocity of (1, 0, i), and falls at 2. All its numbers are exact in a float.
static tumble_world *thrown_particles(size_t count) {
    tumble_world_def def = test_world_def();
    def.time_step = 0.25, def.gravity.uniform[2] = -2;
    tumble_world *world = empty_world(def);
    for (size_t i = 0; i < count; i++)
        add_body(world, NULL, vec3_of((double)i, 2.0 * (double)i, 0), vec3_of(1, 0, (double)i), 1);
    return world;
}

static void positions_reach_the_buffer_at_any_offset(void **state) {
    (void)state;
    enum { COUNT = 300, ROOM = 3 * COUNT * 8 + 512 };
    tumble_world *world = thrown_particles(COUNT);
    GLuint callers = marked_buffer(4), name = marked_buffer(ROOM);
    tumble_gl_buffer *buffer = attach(name);
    CALL(glBindBuffer)(GL_COPY_WRITE_BUFFER, callers);
    for (uint64_t round = 0; round < 8; round++) {
        static union {
            float floats[COUNT][3];
            double doubles[COUNT][3];
            uint8_t marks[ROOM];
        } got;
        size_t number_bytes = round % 2 ? 8 : 4, offset = number_bytes * (random_mix(round) % 64);
        // OpenGL's own write, just before, must not land on top of Tumble's.
        memset(got.marks, MARK, ROOM);
        CALL(glBufferSubData)(GL_ARRAY_BUFFER, 0, ROOM, got.marks);
        assert_ok(tumble_step(world, 1));
        assert_ok(tumble_gl_write_array(buffer, offset, world, TUMBLE_POSITIONS,
                                        round % 2 ? TUMBLE_FLOAT64 : TUMBLE_FLOAT32));
        read_back(ROOM, offset, 3 * COUNT * number_bytes, &got);
        double t = 0.25 * (double)(round + 1);
        for (int i = 0; i < COUNT; i++) {
            const double exact[3] = {i + t, 2 * i, i * t - t * t};
            for (int axis = 0; axis < 3; axis++)
                assert_near(round % 2 ? got.doubles[i][axis] : got.floats[i][axis], exact[axis], 0);
        }
    }
    GLint bound;
    CALL(glGetIntegerv)(GL_COPY_WRITE_BUFFER_BINDING, &bound);
    assert_int_equal(bound, callers);
    check_path(buffer, "positions");
    tumble_world_destroy(world); // the buffer outlives it
    tumble_gl_detach(buffer);
}

static void a_picture_reaches_the_buffer(void **state) {
    (void)state;
    enum { WIDTH = 61, HEIGHT = 40, BYTES = 4 * WIDTH * HEIGHT, OFFSET = 12, ROOM = BYTES + 20 };
    static uint8_t got[HEIGHT][WIDTH][4], on_host[BYTES];
    tumble_world *world = thrown_particles(1);
    tumble_painter *painter;
    assert_ok(tumble_painter_create(world, &painter));
    tumble_picture_def def = tumble_default_picture();
    def.width = WIDTH, def.height = HEIGHT, def.samples = 1, def.shows_legend = def.shows_time = 0;
    // A unit is a pixel, and the particle is 10.5 above the middle and 20 to its left.
    def.camera.field_of_view = 2 * atan(HEIGHT / 2.0 / 100);
    vec3_store(def.camera.position, vec3_of(20, -100, -10.5));
    vec3_store(def.camera.target, vec3_of(20, 0, -10.5));
    tumble_gl_buffer *buffer = attach(marked_buffer(ROOM));
    assert_ok(tumble_gl_draw(buffer, OFFSET, painter, &def));
    read_back(ROOM, OFFSET, BYTES, got);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            assert_true(got[y][x][3] == 255 && (got[y][x][1] < got[9][10][1] || (abs(x - 10) < 3 && abs(y - 9) < 3)));
    assert_ok(tumble_get_picture(painter, on_host));
    assert_memory_equal(got, on_host, BYTES);
    check_path(buffer, "picture");
    assert_refused(tumble_gl_draw(buffer, 24, painter, &def), TUMBLE_BAD_INPUT, "has 9780 bytes");
    tumble_gl_detach(buffer);
    tumble_painter_destroy(painter);
    tumble_world_destroy(world);
}

static void misuse_is_refused_and_writes_nothing(void **state) {
    (void)state;
    tumble_world *world = thrown_particles(2), *empty = thrown_particles(0);
    GLuint name = marked_buffer(24);
    tumble_gl_buffer *buffer = attach(name), *other;
#define WRITE(offset, type) tumble_gl_write_array(buffer, offset, world, TUMBLE_POSITIONS, type)
    assert_refused(tumble_gl_attach(name + 100, &other), TUMBLE_BAD_INPUT, "is not a buffer");
    assert_refused(WRITE(0, TUMBLE_FLOAT64), TUMBLE_BAD_INPUT, "has 24 bytes, and 48");
    assert_refused(WRITE(4, TUMBLE_FLOAT32), TUMBLE_BAD_INPUT, "from byte 4");
    assert_refused(WRITE(UINT64_MAX - 3, TUMBLE_FLOAT32), TUMBLE_BAD_INPUT, "has 24 bytes");
    assert_refused(WRITE(2, TUMBLE_FLOAT32), TUMBLE_BAD_INPUT, "not a multiple");
    assert_refused(WRITE(0, TUMBLE_BOOL8), TUMBLE_BAD_INPUT, "floats or doubles");
    assert_refused(tumble_gl_write_array(NULL, 0, world, TUMBLE_POSITIONS, TUMBLE_FLOAT32), TUMBLE_BAD_INPUT, "NULL");
    assert_refused(tumble_gl_write_array(buffer, 0, NULL, TUMBLE_POSITIONS, TUMBLE_FLOAT32), TUMBLE_BAD_INPUT, "NULL");
    assert_non_null(CALL(glMapBuffer)(GL_ARRAY_BUFFER, GL_READ_ONLY));
    assert_refused(WRITE(0, TUMBLE_FLOAT32), TUMBLE_BAD_INPUT, "is mapped");
    assert_true(CALL(glUnmapBuffer)(GL_ARRAY_BUFFER) && make_current(EGL_NO_CONTEXT));
    assert_refused(WRITE(0, TUMBLE_FLOAT32), TUMBLE_BAD_INPUT, "no OpenGL context");
    assert_true(make_current(context));
    assert_ok(tumble_gl_write_array(buffer, 24, empty, TUMBLE_POSITIONS, TUMBLE_FLOAT32));
    read_back(24, 0, 0, &name);
    tumble_gl_detach(buffer);
    tumble_world_destroy(world), tumble_world_destroy(empty);
}

static int open_opengl(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    tumble_device_info device = {.size = sizeof device};
    void *library = dlopen("libEGL.so.1", RTLD_NOW);
    find = library ? (__typeof__(find))dlsym(library, "eglGetProcAddress") : NULL;
    if (tumble_choose_device(&def.device, &device) || !find || !open_best_context(&device)) {
        printf("Skipped: %s\n", find ? "EGL gives no OpenGL 3.2 context" : "libEGL.so.1 is not installed");
        exit(77);
    }
    printf("OpenGL %s on %s\n", CALL(glGetString)(GL_VERSION), CALL(glGetString)(GL_RENDERER));
    return 0;
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_reach_the_buffer_at_any_offset),
        cmocka_unit_test(a_picture_reaches_the_buffer),
        cmocka_unit_test(misuse_is_refused_and_writes_nothing),
    };
    choose_test_backend(argc, argv); // as run_on_backend, with a context made in between
    return cmocka_run_group_tests(tests, open_opengl, NULL);
}

#else
int main(void) {
    return 77;
}
#endif
