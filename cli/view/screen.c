#include "screen.h"

#include <epoxy/gl.h>

#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <stdio.h>

// clang-format off
#define GLFW_FUNCTIONS(X)                                                                                             \
    X(Init) X(Terminate) X(GetError) X(WindowHint) X(CreateWindow) X(MakeContextCurrent) X(SwapInterval)              \
    X(SwapBuffers) X(SetWindowTitle) X(WindowShouldClose) X(PollEvents) X(WaitEventsTimeout) X(GetWindowSize)         \
    X(GetFramebufferSize) X(GetWindowContentScale) X(SetKeyCallback) X(SetCharCallback) X(SetMouseButtonCallback)     \
    X(SetCursorPosCallback) X(SetScrollCallback) X(SetWindowRefreshCallback) X(GetCursorPos) X(ShowWindow) X(SetWindowSize)
#define GL_FUNCTIONS(X)                                                                                               \
    X(GenBuffers) X(BindBuffer) X(BufferData) X(GenTextures) X(BindTexture) X(TexImage2D) X(TexSubImage2D)            \
    X(GenFramebuffers) X(BindFramebuffer) X(FramebufferTexture2D) X(BlitFramebuffer) X(Clear)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define DECLARE_GLFW(name) __typeof__(glfw##name) *name;
#define DECLARE_GL(name) __typeof__(epoxy_gl##name) *name; // libepoxy's own pointer, which it resolves on first use
// NOLINTEND(bugprone-macro-parentheses)
static struct { GLFW_FUNCTIONS(DECLARE_GLFW) } glfw;
static struct { GL_FUNCTIONS(DECLARE_GL) } epoxy;
#define GL(name) (*epoxy.name)

enum { LEAST_SIDE = 100 };

typedef struct image {
    GLuint texture, framebuffer;
    int width, height;
} image;

static struct {
    bool is_started;
    GLFWwindow *window;
    event_handler *handler;
    void *context;
    double x, y; // the pointer, as of the event in hand
    image picture, panel;
    GLuint buffer;
    GLsizeiptr buffer_bytes;
    tumble_gl_buffer *attached;
} screen;

static const char *load_libraries(void) {
    void *library = dlopen("libglfw.so.3", RTLD_NOW);
#define LOAD_GLFW(name) &&(glfw.name = (__typeof__(glfw.name))dlsym(library, "glfw" #name))
    if (!(library GLFW_FUNCTIONS(LOAD_GLFW)))
        return "GLFW 3.3 or later is not installed (Debian's libglfw3)";
    library = dlopen("libepoxy.so.0", RTLD_NOW);
#define LOAD_GL(name) &&(epoxy.name = dlsym(library, "epoxy_gl" #name))
    return library GL_FUNCTIONS(LOAD_GL) ? NULL : "libepoxy is not installed (Debian's libepoxy0)";
}

rectangle screen_area(void) {
    rectangle area = {0};
    glfw.GetFramebufferSize(screen.window, &area.width, &area.height);
    return area;
}

double screen_scale(void) {
    float scale = 1;
    glfw.GetWindowContentScale(screen.window, NULL, &scale);
    return fmin(fmax(scale, 1), 4);
}

static void send(event happened) {
    happened.x = screen.x, happened.y = screen.y;
    screen.handler(screen.context, happened);
}

static void on_key(GLFWwindow *window, int key, int code, int action, int modifiers) {
    static const int keys[] = {GLFW_KEY_ESCAPE, GLFW_KEY_LEFT, GLFW_KEY_RIGHT, GLFW_KEY_HOME, GLFW_KEY_END};
    (void)window, (void)code, (void)modifiers;
    for (int i = 0; i < -KEY_END; i++)
        if (key == keys[i] && action != GLFW_RELEASE)
            send((event){EVENT_KEY, .key = -1 - i});
}

static void on_character(GLFWwindow *window, unsigned character) {
    (void)window;
    send((event){EVENT_KEY, .key = (int)character});
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    (void)window;
    send((event){action == GLFW_PRESS ? EVENT_PRESS : EVENT_RELEASE, .is_main_button = button == GLFW_MOUSE_BUTTON_LEFT,
                 .is_modified = modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SHIFT)});
}

static void on_move(GLFWwindow *window, double x, double y) {
    int width;
    glfw.GetWindowSize(window, &width, NULL);
    double scale = width > 0 ? (double)screen_area().width / width : 1;
    screen.x = scale * x, screen.y = scale * y;
    send((event){.kind = EVENT_MOVE});
}

static void on_scroll(GLFWwindow *window, double sideways, double notches) {
    (void)window, (void)sideways;
    send((event){EVENT_SCROLL, .notches = notches});
}

static void on_refresh(GLFWwindow *window) {
    (void)window;
    send((event){.kind = EVENT_EXPOSE});
}

static const char *glfw_failure(void) {
    static char cause[512];
    const char *description = NULL;
    glfw.GetError(&description);
    (void)snprintf(cause, sizeof cause, "%s", description ? description : "GLFW gives no cause");
    return cause;
}

void screen_resize(int width, int height) {
    int points;
    glfw.GetWindowSize(screen.window, &points, NULL);
    double scale = (double)points / fmax(screen_area().width, 1);
    glfw.SetWindowSize(screen.window, (int)fmax(scale * width, LEAST_SIDE), (int)fmax(scale * height, LEAST_SIDE));
}

void screen_show(event_handler *handler, void *context) {
    GLFWwindow *window = screen.window;
    double x, y;
    screen.handler = handler, screen.context = context;
    glfw.ShowWindow(window);
    glfw.GetCursorPos(window, &x, &y);
    on_move(window, x, y);
    glfw.SetKeyCallback(window, on_key);
    glfw.SetCharCallback(window, on_character);
    glfw.SetMouseButtonCallback(window, on_button);
    glfw.SetCursorPosCallback(window, on_move);
    glfw.SetScrollCallback(window, on_scroll);
    glfw.SetWindowRefreshCallback(window, on_refresh);
}

const char *screen_open(void) {
    const char *absence = load_libraries();
    if (absence)
        return absence;
    screen.is_started = glfw.Init();
    if (!screen.is_started)
        return glfw_failure();
    glfw.WindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfw.WindowHint(GLFW_CONTEXT_VERSION_MINOR, 2);
    glfw.WindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfw.WindowHint(GLFW_VISIBLE, GLFW_FALSE);
    screen.window = glfw.CreateWindow(LEAST_SIDE, LEAST_SIDE, "Tumble", NULL, NULL);
    if (!screen.window)
        return glfw_failure();
    glfw.MakeContextCurrent(screen.window);
    glfw.SwapInterval(1);
    GL(GenBuffers)(1, &screen.buffer);
    return NULL;
}

void screen_close(void) {
    tumble_gl_detach(screen.attached);
    if (screen.is_started)
        glfw.Terminate();
}

void screen_set_title(const char *title) {
    glfw.SetWindowTitle(screen.window, title);
}

bool screen_wait(double seconds) {
    if (seconds > 0)
        glfw.WaitEventsTimeout(seconds);
    else
        glfw.PollEvents();
    return !glfw.WindowShouldClose(screen.window);
}

// From the buffer `source`, or with 0 from the host's `pixels`.
static void load_image(image *self, int width, int height, GLuint source, const uint8_t *pixels) {
    if (!self->texture) {
        GL(GenTextures)(1, &self->texture);
        GL(GenFramebuffers)(1, &self->framebuffer);
    }
    GL(BindBuffer)(GL_PIXEL_UNPACK_BUFFER, source);
    GL(BindTexture)(GL_TEXTURE_2D, self->texture);
    if (width == self->width && height == self->height) {
        GL(TexSubImage2D)(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        return;
    }
    self->width = width, self->height = height;
    GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, self->framebuffer);
    GL(FramebufferTexture2D)(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, self->texture, 0);
}

// Rows run down in an image, and up in OpenGL.
static void put_image(const image *self, rectangle place) {
    int top = screen_area().height - place.y;
    bool is_stretched = place.width != self->width || place.height != self->height;
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, self->framebuffer);
    GL(BlitFramebuffer)
    (0, 0, self->width, self->height, place.x, top, place.x + place.width, top - place.height, GL_COLOR_BUFFER_BIT,
     is_stretched ? GL_LINEAR : GL_NEAREST);
}

tumble_status screen_draw(tumble_painter *painter, const tumble_picture_def *def) {
    GLsizeiptr bytes = (GLsizeiptr)4 * def->width * def->height;
    if (bytes > screen.buffer_bytes) {
        tumble_gl_detach(screen.attached);
        screen.attached = NULL;
        GL(BindBuffer)(GL_PIXEL_UNPACK_BUFFER, screen.buffer);
        GL(BufferData)(GL_PIXEL_UNPACK_BUFFER, bytes, NULL, GL_STREAM_DRAW);
        screen.buffer_bytes = bytes;
    }
    tumble_status status = screen.attached ? TUMBLE_OK : tumble_gl_attach(screen.buffer, &screen.attached);
    if (!status && !(status = tumble_gl_draw(screen.attached, 0, painter, def)))
        load_image(&screen.picture, def->width, def->height, screen.buffer, NULL);
    return status;
}

const char *screen_why_copied(void) {
    return tumble_gl_why_copied(screen.attached);
}

void screen_put_picture(rectangle place) {
    GL(Clear)(GL_COLOR_BUFFER_BIT);
    if (screen.picture.texture)
        put_image(&screen.picture, place);
}

void screen_put_panel(rectangle place, const uint8_t *pixels) {
    load_image(&screen.panel, place.width, place.height, 0, pixels);
    put_image(&screen.panel, place);
}

void screen_swap(void) {
    glfw.SwapBuffers(screen.window);
}
