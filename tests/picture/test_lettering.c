// Text on a caller's pixels.
#include "picture/caption.h"
#include "support/testing.h"

enum { WIDTH = 120, HEIGHT = 60 };

static uint32_t words[HEIGHT][WIDTH];
static uint8_t *const pixels = (uint8_t *)words;

static void capitals_fill_the_box_that_they_are_given(void **state) {
    (void)state;
    for (int size = 10; size <= 30; size += 10) {
        tumble_text_def def = tumble_default_text("HEH");
        def.x = 15, def.y = 28, def.height = size, def.colour[0] = 255;
        memset(words, 255, sizeof words);
        assert_ok(tumble_write_text(&def, pixels, WIDTH, HEIGHT));
        double left = WIDTH, right = 0, top = HEIGHT, bottom = 0;
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                const uint8_t *pixel = pixels + 4 * (y * WIDTH + x);
                assert_true(pixel[0] == 255 && pixel[1] == pixel[2] && pixel[3] == 255);
                if (pixel[1] < 160)
                    left = fmin(left, x), right = fmax(right, x + 1), top = fmin(top, y), bottom = fmax(bottom, y + 1);
            }
        assert_near(left, 15, 2);
        assert_near(right, 15 + tumble_text_width("HEH", size), size / 4.0);
        assert_near(top, 28 - size / 2.0, 2);
        assert_near(bottom, 28 + size / 2.0, 2);
    }
}

static void what_is_outside_is_lost_and_nonsense_is_refused(void **state) {
    (void)state;
    tumble_text_def def = tumble_default_text("Long enough to run off both ends, \xff\xc3\xa9\n");
    def.x = -30, def.y = 19, def.height = 18;
    memset(words, 0, sizeof words);
    assert_ok(tumble_write_text(&def, pixels, WIDTH, 20));
    assert_memory_not_equal(words[19], words[HEIGHT - 1], sizeof *words);
    assert_memory_equal(words[20], words[HEIGHT - 1], sizeof *words);
    assert_refused(tumble_write_text(&def, pixels + 1, WIDTH, 20), TUMBLE_BAD_INPUT, "multiple of 4");
    assert_refused(tumble_write_text(&def, pixels, WIDTH, 17), TUMBLE_BAD_INPUT, "height");
    def.x = NAN;
    assert_refused(tumble_write_text(&def, pixels, WIDTH, 20), TUMBLE_BAD_INPUT, "too far");
}

static void a_scale_has_one_notation(void **state) {
    (void)state;
    static const struct {
        double first, step;
        const char *texts[3];
    } scales[] = {{4, 2e4, {"8e4", "1e5", "1.2e5"}},
                  {0, 5e-5, {"0", "5e-5", "1e-4"}},
                  {-1, 0.2, {"-0.2", "0", "0.2"}},
                  {-1, 1e20, {"-1e20", "0", "1e20"}},
                  {1e6, 1e-5, {"10", "10.00001", "10.00002"}}};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        caption ticks[3];
        tick_captions(scales[i].first, scales[i].step, 3, ticks);
        for (size_t k = 0; k < 3; k++)
            assert_string_equal(ticks[k].text, scales[i].texts[k]);
    }
    assert_string_equal(number_caption("time ", 1e10, 4).text, "time 1e10");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(capitals_fill_the_box_that_they_are_given),
        cmocka_unit_test(a_scale_has_one_notation),
        cmocka_unit_test(what_is_outside_is_lost_and_nonsense_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
