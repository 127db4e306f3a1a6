// Geometry in drawn pixels, against closed forms.
#include "support/grains.h"
#include "support/rigid.h"

enum { WIDTH = 96, HEIGHT = 64, PIXELS = WIDTH * HEIGHT };

typedef struct canvas {
    uint8_t at[HEIGHT][WIDTH][4];
} canvas;

typedef struct blot {
    double area, x, y;
} blot;

static tumble_world *still_world(size_t worlds) {
    return grain_world(TUMBLE_PRECISION_MIXED, worlds, 1e-5, soft_material());
}

static tumble_painter *painter_of(tumble_world *world) {
    tumble_painter *painter;
    assert_ok(tumble_painter_create(world, &painter));
    return painter;
}

static void finish(tumble_painter *painter, tumble_world *world) {
    tumble_painter_destroy(painter);
    tumble_world_destroy(world);
}

// From straight above and in parallel, with x to the right and `scale` pixels to a unit, on black.
static tumble_picture_def plan_view(vec3 target, double scale) {
    tumble_picture_def def = tumble_default_picture();
    def.width = WIDTH, def.height = HEIGHT;
    def.shows_legend = def.shows_time = 0;
    def.background[0] = def.background[1] = def.background[2] = 0;
    def.camera.orthographic = 1;
    vec3_store(def.camera.target, target);
    vec3_store(def.camera.position,
               vec3_add(target, vec3_of(0, 0, HEIGHT / scale / (2 * tan(def.camera.field_of_view / 2)))));
    return def;
}

static canvas drawn(tumble_painter *painter, tumble_picture_def def) {
    canvas picture;
    assert_ok(tumble_draw(painter, &def, picture.at[0][0]));
    return picture;
}

static tumble_pick pick_at(tumble_painter *painter, int x, int y) {
    tumble_pick pick = {.size = sizeof pick};
    assert_ok(tumble_pick_at(painter, x, y, &pick));
    return pick;
}

static double light_at(const canvas *picture, int x, int y, int channel) {
    double value = picture->at[y][x][channel] / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

// What a red background adds to a black one is the share of each pixel that is empty.
static blot silhouette(tumble_painter *painter, tumble_picture_def def) {
    canvas on_black = drawn(painter, def);
    def.background[0] = 0.8; // which is still dark, so walls keep their colours
    canvas on_red = drawn(painter, def);
    const double red = pow(0.855 / 1.055, 2.4);
    blot found = {0};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double cover = 1 - (light_at(&on_red, x, y, 0) - light_at(&on_black, x, y, 0)) / red;
            found.area += cover, found.x += cover * (x + 0.5), found.y += cover * (y + 0.5);
        }
    return (blot){found.area, found.x / found.area, found.y / found.area};
}

static void a_sphere_has_its_place_and_size_in_any_units(void **state) {
    (void)state;
    const double units[] = {1, 1e-9, 1e9}, origins[] = {0, 1, -1e17};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double unit = units[i];
        vec3 origin = {origins[i], origins[i], 0};
        tumble_world *world =
            grain_world(i ? TUMBLE_PRECISION_DOUBLE : TUMBLE_PRECISION_MIXED, 1, 1e-5, soft_material());
        vec3 centre = vec3_add_scaled(origin, vec3_of(1.5, 0.5, 0), unit);
        if (i)
            place_wall(world, ball_shape(2 * unit), centre);
        else
            add_grain(world, (grain){centre, .radius = 2 * unit});
        tumble_painter *painter = painter_of(world);
        blot found = silhouette(painter, plan_view(origin, 10 / unit));
        assert_relative(found.area, PI * 20 * 20, 0.005);
        assert_near(found.x, 48 + 15, 0.05);
        assert_near(found.y, 32 - 5, 0.05);
        finish(painter, world);
    }
}

static void perspective_shows_a_sphere_by_its_tangent_cone(void **state) {
    (void)state;
    tumble_world *world = still_world(1);
    add_grain(world, (grain){{0, 0, 0}, .radius = 1});
    tumble_painter *painter = painter_of(world);
    tumble_picture_def def = plan_view(vec3_of(0, 0, 0), 1);
    def.camera.orthographic = 0, def.camera.field_of_view = 1.2;
    vec3_store(def.camera.position, vec3_of(1, -2, 1));
    double radius = HEIGHT / 2.0 / tan(0.6) / sqrt(6.0 - 1);
    assert_relative(silhouette(painter, def).area, PI * radius * radius, 0.005);
    def.camera.zoom = 0.5;
    assert_relative(silhouette(painter, def).area, PI * radius * radius / 4, 0.01);
    finish(painter, world);
}

static void every_shape_has_its_silhouette(void **state) {
    (void)state;
    tumble_mesh *sheet = flat_grid(3, 4);
    tumble_shape_def mesh = tumble_default_shape(TUMBLE_SHAPE_MESH), cone = round_shape(TUMBLE_SHAPE_CONE, 2, 3);
    tumble_shape_def ground = tumble_default_shape(TUMBLE_SHAPE_HEIGHTFIELD);
    mesh.mesh = ground.mesh = sheet, cone.top_radius = 0.5;
    const double tilt = 0.7;
    const struct {
        tumble_shape_def shape;
        double tilt, area;
    } cases[] = {{brick_shape(3, 2, 1), tilt, 3 * (2 * cos(tilt) + sin(tilt))},
                 {round_shape(TUMBLE_SHAPE_CAPSULE, 1, 3), tilt, PI + 6 * sin(tilt)},
                 {round_shape(TUMBLE_SHAPE_CYLINDER, 1, 3), tilt, PI * cos(tilt) + 6 * sin(tilt)},
                 {cone, PI / 2, 3 * 2.5},
                 {mesh, tilt, 9 * cos(tilt)},
                 {ground, tilt, 9 * cos(tilt)}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tumble_world *world = still_world(1);
        tumble_body_def def = wall_of(&cases[i].shape, TUMBLE_MOTION_FIXED, 0);
        quaternion_store(def.orientation, quaternion_product(quaternion_from_rotation(vec3_of(0, 0, 0.3)),
                                                             quaternion_from_rotation(vec3_of(cases[i].tilt, 0, 0))));
        add_wall(world, def);
        tumble_painter *painter = painter_of(world);
        assert_relative(silhouette(painter, plan_view(vec3_of(0, 0, 0), 10)).area, 100 * cases[i].area, 0.01);
        finish(painter, world);
    }
    tumble_mesh_destroy(sheet);
}

// Sizes vary thirtyfold, and a few lie far off, so that every class of the tree is used.
static void each_pixel_shows_the_nearest_of_many_spheres(void **state) {
    (void)state;
    enum { COUNT = 700 };
    tumble_world *world = still_world(1);
    random_stream stream = random_start(9, 0);
    vec3 centres[COUNT];
    double radii[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        double spread = i % 100 ? 4 : 1e4;
        centres[i] = vec3_scale(random_direction(&stream), spread * cbrt(random_uniform(&stream)));
        radii[i] = i % 50 == 1 ? 1.5 : 0.05 + 0.25 * random_uniform(&stream);
        add_grain(world, (grain){centres[i], .radius = radii[i]});
    }
    tumble_painter *painter = painter_of(world);
    tumble_picture_def def = tumble_default_picture();
    def.width = WIDTH, def.height = HEIGHT, def.samples = 1;
    drawn(painter, def);
    size_t shown = 0, wrong = 0;
    for (int pixel = 0; pixel < PIXELS; pixel += 7) {
        tumble_pick pick = pick_at(painter, pixel % WIDTH, pixel / WIDTH);
        vec3 origin = vec3_load(pick.origin), direction = vec3_load(pick.direction);
        direction = vec3_scale(direction, 1 / vec3_length(direction));
        tumble_id nearest = TUMBLE_NO_BODY;
        double least = INFINITY;
        for (size_t i = 0; i < COUNT; i++) {
            vec3 offset = vec3_sub(centres[i], origin);
            double along = vec3_dot(offset, direction);
            double distance = along - sqrt(along * along - vec3_dot(offset, offset) + radii[i] * radii[i]);
            if (distance > 0 && distance < least)
                least = distance, nearest = i;
        }
        shown += nearest != TUMBLE_NO_BODY, wrong += pick.id != nearest;
        if (pick.id == nearest && nearest != TUMBLE_NO_BODY)
            assert_vec3_near(vec3_load(pick.point), vec3_add_scaled(origin, direction, least), 1e-2);
    }
    assert_true(shown > PIXELS / 7 / 5); // so the camera was not drawn away by the strays
    assert_in_range(wrong, 0, 1);        // a ray may graze
    finish(painter, world);
}

// The sun's direction is not promised, so it is read from two shadows, which must agree. Small bounds keep the sky's
// shading near to the sphere.
static void a_shadow_is_the_projection_of_its_sphere(void **state) {
    (void)state;
    vec3 slopes[2];
    for (int i = 0; i < 2; i++) {
        double height = 3 + i;
        tumble_world *world = still_world(1);
        add_floor(world, 0, NULL);
        tumble_painter *painter = painter_of(world);
        tumble_picture_def def = plan_view(vec3_of(1, -1, 0), 8);
        vec3_store(def.bounds_min, vec3_of(-1, -1, 0)), vec3_store(def.bounds_max, vec3_of(1, 1, 0));
        def.samples = 8;
        canvas bare = drawn(painter, def);
        add_grain(world, (grain){{0, 0, height}, .radius = 1});
        canvas shaded = drawn(painter, def);
        double losses[HEIGHT][WIDTH], deepest = 0;
        blot shadow = {0};
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                bool is_floor = hypot(x + 0.5 - 40, y + 0.5 - 24) > 9;
                losses[y][x] = is_floor ? 1 - light_at(&shaded, x, y, 1) / light_at(&bare, x, y, 1) : 0;
                deepest = fmax(deepest, losses[y][x]);
            }
        assert_true(deepest > 0.3);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                if (losses[y][x] > 0) {
                    double share = losses[y][x] / deepest;
                    shadow.area += share, shadow.x += share * (x + 0.5), shadow.y += share * (y + 0.5);
                }
        slopes[i] = vec3_of((shadow.x / shadow.area - 40) / 8 / height, (shadow.y / shadow.area - 24) / 8 / height, 1);
        assert_relative(shadow.area, PI * 64 * vec3_length(slopes[i]), 0.04);
        finish(painter, world);
    }
    assert_vec3_near(slopes[0], slopes[1], 0.03);
}

// On the side towards the sun, where there is no shadow.
static void a_floor_darkens_towards_a_sphere_that_rests_on_it(void **state) {
    (void)state;
    tumble_world *world = still_world(1);
    add_floor(world, 0, NULL);
    tumble_painter *painter = painter_of(world);
    tumble_picture_def def = plan_view(vec3_of(0, 0, 0), 6);
    vec3_store(def.bounds_min, vec3_of(-40, -40, 0)), vec3_store(def.bounds_max, vec3_of(40, 40, 0));
    def.samples = 16;
    canvas bare = drawn(painter, def);
    add_grain(world, (grain){{0, 0, 1}, .radius = 1});
    canvas shaded = drawn(painter, def);
    double kept[3];
    for (int i = 0; i < 3; i++) {
        int x = (int[]){40, 36, 20}[i];
        kept[i] = light_at(&shaded, x, 31, 1) / light_at(&bare, x, 31, 1);
    }
    // It hides at most (r / d)^3 of the sky, where d is the distance to its centre.
    assert_true(kept[0] < kept[1] - 0.02 && kept[0] > 1 - pow(1 + 1.25 * 1.25, -1.5));
    assert_true(kept[1] < kept[2]);
    assert_near(kept[2], 1, 0.01);
    finish(painter, world);
}

static void containers_are_seen_into_and_cuts_open_a_bed(void **state) {
    (void)state;
    tumble_world *world = still_world(1);
    tumble_shape_def box = brick_shape(6, 4, 6);
    box.inside = true;
    tumble_id lower = add_grain(world, (grain){{0, 0, -1.5}, .radius = 1});
    tumble_id upper = add_grain(world, (grain){{0, 0, 1}, .radius = 1});
    tumble_id wall = add_wall(world, wall_of(&box, TUMBLE_MOTION_FIXED, 0));
    tumble_painter *painter = painter_of(world);
    tumble_picture_def def = plan_view(vec3_of(0, 0, 0), 10);
    const struct {
        tumble_id middle, aside;
        double height_aside;
    } expected[] = {[TUMBLE_WALLS_AUTO] = {upper, wall, -3},
                    [TUMBLE_WALLS_CUTAWAY] = {upper, wall, -3},
                    [TUMBLE_WALLS_TRANSLUCENT] = {upper, TUMBLE_NO_BODY, 0},
                    [TUMBLE_WALLS_OPAQUE] = {wall, wall, 3},
                    [TUMBLE_WALLS_HIDDEN] = {upper, TUMBLE_NO_BODY, 0}};
    for (def.walls = 0; def.walls <= TUMBLE_WALLS_HIDDEN; def.walls++) {
        canvas picture = drawn(painter, def);
        assert_int_equal(pick_at(painter, 48, 32).id, expected[def.walls].middle);
        assert_int_equal(pick_at(painter, 25, 32).id, expected[def.walls].aside);
        assert_near(pick_at(painter, 25, 32).point[2], expected[def.walls].height_aside, 1e-3);
        assert_int_equal(picture.at[32][25][1] == 0, def.walls == TUMBLE_WALLS_HIDDEN);
    }
    def.walls = TUMBLE_WALLS_AUTO, def.cut_normal[2] = 1;
    drawn(painter, def);
    assert_int_equal(pick_at(painter, 48, 32).id, lower);
    assert_int_equal(pick_at(painter, 48, 32).kind, TUMBLE_PICK_GRAIN);
    finish(painter, world);
}

static void particles_glow_by_their_number_unless_they_are_hidden(void **state) {
    (void)state;
    tumble_world *world = still_world(1);
    for (int i = 0; i < 1000; i++) // one, four and sixteen, and the rest out of sight
        add_body(world, NULL,
                 vec3_of(i < 1    ? -3.05
                         : i < 5  ? -0.05
                         : i < 21 ? 2.95
                                  : 50,
                         1.05, 0),
                 vec3_of(0, 0, 0), 0);
    tumble_painter *painter = painter_of(world);
    tumble_picture_def def = plan_view(vec3_of(0, 0, 0), 10);
    canvas picture = drawn(painter, def);
    for (int x = 17; x < WIDTH; x += 30) {
        assert_true(picture.at[21][x][2] > (x > 17 ? picture.at[21][x - 30][2] : 0));
        assert_true(picture.at[21][x][2] > picture.at[21][x + 1][2] && picture.at[21][x][2] > picture.at[20][x][2]);
        assert_true(picture.at[21][x][2] > picture.at[21][x - 1][2] && picture.at[21][x][2] > picture.at[22][x][2]);
    }
    assert_int_equal(pick_at(painter, 17, 21).kind, TUMBLE_PICK_PARTICLE);
    assert_vec3_near(vec3_load(pick_at(painter, 17, 21).point), vec3_of(-3.05, 1.05, 0), 0);
    tumble_id cover = place_wall(world, ball_shape(0.5), vec3_of(-3, 1, 1));
    place_wall(world, ball_shape(0.5), vec3_of(0, 1, -1));
    drawn(painter, def);
    assert_int_equal(pick_at(painter, 17, 21).id, cover);
    assert_int_equal(pick_at(painter, 47, 21).kind, TUMBLE_PICK_PARTICLE);
    finish(painter, world);
}

static double top_of_range(tumble_painter *painter, tumble_colouring colouring) {
    tumble_picture_def def = tumble_default_picture();
    def.colouring = colouring;
    assert_ok(tumble_widen_picture(painter, &def));
    return def.range[1];
}

static void colours_measure_what_they_say(void **state) {
    (void)state;
    const double stiffness = 1e5, overlap = 0.01;
    tumble_world *world = still_world(1);
    use_hooke(world, stiffness);
    for (int i = -1; i <= 1; i++)
        add_grain(world, (grain){{i * (2 - overlap), 0, 0}, .radius = 1});
    add_grain(world, (grain){{0, 2.5, 0}, {3, 0, 4}, .radius = 0.5});
    tumble_painter *painter = painter_of(world);
    assert_relative(top_of_range(painter, TUMBLE_COLOUR_SPEED), 5, 1e-6);
    assert_relative(top_of_range(painter, TUMBLE_COLOUR_RADIUS), 1, 1e-12);
    assert_relative(top_of_range(painter, TUMBLE_COLOUR_FORCE), stiffness * overlap, 1e-3);
    assert_relative(top_of_range(painter, TUMBLE_COLOUR_STRESS), 2 * stiffness * overlap * (1 - overlap / 2) / (4 * PI),
                    1e-3);
    // The map grows lighter all the way.
    tumble_picture_def def = plan_view(vec3_of(0, 2.5, 0), 10);
    def.colouring = TUMBLE_COLOUR_SPEED;
    double before = 0;
    for (int tenth = 0; tenth <= 10; tenth++) {
        def.range[0] = 5 - tenth, def.range[1] = 15 - tenth;
        canvas picture = drawn(painter, def);
        double luminance = 0.2126 * light_at(&picture, 48, 32, 0) + 0.7152 * light_at(&picture, 48, 32, 1) +
                           0.0722 * light_at(&picture, 48, 32, 2);
        assert_true(luminance > before * 1.1);
        before = luminance;
    }
    finish(painter, world);
}

static void a_clump_is_drawn_as_its_spheres_and_one_world_of_a_batch_alone(void **state) {
    (void)state;
    tumble_world *world = still_world(2);
    const double spheres[] = {-1, 0, 0, 1, 1, 0, 0, 1}, origin[3] = {0}, turn[] = {sqrt(0.5), 0, 0, sqrt(0.5)};
    double radius = cbrt(2);
    tumble_grains_def def = tumble_default_grains();
    assert_ok(tumble_add_clump(world, spheres, 2, &def.clump));
    def.count = 1, def.positions = origin, def.radii = &radius, def.orientations = turn, def.world_index = 1;
    add_grain(world, (grain){{3, 0, 0}, .radius = 0.5});
    assert_ok(tumble_add_grains(world, &def, NULL));
    tumble_painter *painter = painter_of(world);
    tumble_picture_def view = plan_view(vec3_of(0, 0, 0), 10);
    assert_relative(silhouette(painter, view).area, PI * 25, 0.02);
    view.world_index = 1;
    assert_relative(silhouette(painter, view).area, 2 * PI * 100, 0.01);
    assert_int_equal(pick_at(painter, 48, 16).id, 1);
    assert_int_equal(pick_at(painter, 64, 32).kind, TUMBLE_PICK_NOTHING);
    finish(painter, world);
}

static void the_camera_frames_follows_and_orbits(void **state) {
    (void)state;
    tumble_world *world = rigid_world(0.25, 0.5);
    pull_towards(world, vec3_of(0, 0, 0));
    tumble_id ball = place_shape(world, ball_shape(0.5), vec3_of(100, 0, 0));
    place_shape(world, brick_shape(1, 2, 3), vec3_of(104, 3, 1));
    tumble_painter *painter = painter_of(world);
    tumble_picture_def def = tumble_default_picture();
    def.width = WIDTH, def.height = HEIGHT, def.shows_legend = def.shows_time = 0;
    canvas picture = drawn(painter, def);
    int covered = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            bool is_covered = picture.at[y][x][1] != 255;
            assert_false(is_covered && (x % (WIDTH - 1) == 0 || y % (HEIGHT - 1) == 0));
            covered += is_covered;
        }
    assert_true(covered > PIXELS / 10);
    assert_ok(tumble_set_body_pose(world, ball, (const double[]){-7, 8, 9}, NULL));
    def.camera.follow = ball;
    drawn(painter, def);
    assert_int_equal(pick_at(painter, WIDTH / 2, HEIGHT / 2).kind, TUMBLE_PICK_BODY);
    assert_int_equal(pick_at(painter, WIDTH / 2, HEIGHT / 2).id, ball);
    finish(painter, world);

    tumble_world_def later = test_world_def();
    later.time = 2;
    painter = painter_of(world = empty_world(later));
    def = plan_view(vec3_of(1, 1, 1), 1);
    vec3_store(def.camera.position, vec3_of(4, 1, 2));
    def.camera.orbit = PI / 4;
    assert_ok(tumble_resolve_picture(painter, &def));
    assert_vec3_near(vec3_load(def.camera.position), vec3_of(1, 4, 2), 1e-12);
    assert_near(silhouette(painter, def).area, 0, 1);
    finish(painter, world);
}

static void bad_definitions_are_refused(void **state) {
    (void)state;
    tumble_world *world = still_world(1);
    tumble_painter *painter = painter_of(world);
    tumble_pick pick = {.size = sizeof pick};
    assert_refused(tumble_pick_at(painter, 0, 0, &pick), TUMBLE_BAD_INPUT, "no picture yet");
    assert_refused(tumble_load_frame(painter, 0), TUMBLE_BAD_INPUT, "no frames");
#define REFUSED_WITH(change, words)                                                \
    do {                                                                           \
        tumble_picture_def def = plan_view(vec3_of(0, 0, 0), 1);                   \
        def.change;                                                                \
        assert_refused(tumble_draw(painter, &def, NULL), TUMBLE_BAD_INPUT, words); \
    } while (0)
    REFUSED_WITH(width = TUMBLE_MAX_PICTURE_SIDE + 1, "sides must be");
    REFUSED_WITH(samples = 0, "samples");
    REFUSED_WITH(world_index = 1, "world");
    REFUSED_WITH(camera.position[2] = 0, "at its own target");
    REFUSED_WITH(camera.target[1] = NAN, "camera target");
    REFUSED_WITH(camera.field_of_view = PI, "field of view");
    REFUSED_WITH(camera.follow = 5, "id 5");
    REFUSED_WITH(range[1] = INFINITY, "range");
    REFUSED_WITH(colouring = 5, "not a colouring");
    drawn(painter, plan_view(vec3_of(0, 0, 0), 1));
    assert_refused(tumble_pick_at(painter, WIDTH, 0, &pick), TUMBLE_BAD_INPUT, "outside");
    finish(painter, world);
}

static tumble_world *shaken_world(int32_t threads) {
    tumble_world_def def = test_world_def();
    def.device.threads = threads, def.time_step = 1e-4;
    tumble_world *world = empty_world(def);
    tumble_material_def material = soft_material();
    assert_ok(tumble_set_material(world, &material));
    tumble_shape_def box = box_shape(vec3_of(1, 1, 1), vec3_of(0, 0, 0.5));
    tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_LATTICE);
    fill.shape = &box, fill.min_radius = fill.max_radius = 0.05;
    add_fill(world, &fill, tumble_default_grains(), 1);
    add_floor(world, 0, NULL);
    return world;
}

static void pictures_repeat_exactly_and_change_no_bit_of_a_run(void **state) {
    (void)state;
    tumble_world *watched = shaken_world(2), *unwatched = shaken_world(1);
    tumble_painter *painter = painter_of(watched), *other = painter_of(unwatched);
    tumble_picture_def def = tumble_default_picture();
    def.width = WIDTH, def.height = HEIGHT;
    canvas picture;
    for (def.colouring = 0; def.colouring <= TUMBLE_COLOUR_STRESS; def.colouring++) {
        assert_ok(tumble_step(watched, 7));
        picture = drawn(painter, def);
    }
    assert_ok(tumble_step(unwatched, 35));
    def.colouring = TUMBLE_COLOUR_STRESS;
    canvas again = drawn(other, def);
    assert_memory_equal(picture.at, again.at, sizeof picture.at);
    for (tumble_id id = 0; id < tumble_count(watched); id += 13)
        assert_vec3_near(velocity_of(watched, id), velocity_of(unwatched, id), 0);
    finish(painter, watched), finish(other, unwatched);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_has_its_place_and_size_in_any_units),
        cmocka_unit_test(perspective_shows_a_sphere_by_its_tangent_cone),
        cmocka_unit_test(every_shape_has_its_silhouette),
        cmocka_unit_test(each_pixel_shows_the_nearest_of_many_spheres),
        cmocka_unit_test(a_shadow_is_the_projection_of_its_sphere),
        cmocka_unit_test(a_floor_darkens_towards_a_sphere_that_rests_on_it),
        cmocka_unit_test(containers_are_seen_into_and_cuts_open_a_bed),
        cmocka_unit_test(particles_glow_by_their_number_unless_they_are_hidden),
        cmocka_unit_test(colours_measure_what_they_say),
        cmocka_unit_test(a_clump_is_drawn_as_its_spheres_and_one_world_of_a_batch_alone),
        cmocka_unit_test(the_camera_frames_follows_and_orbits),
        cmocka_unit_test(bad_definitions_are_refused),
        cmocka_unit_test(pictures_repeat_exactly_and_change_no_bit_of_a_run),
    };
    return run_on_backend(argc, argv, tests);
}
