// What the scene reader accepts, fills in and refuses.
#include "scene_text.h"

#include "core/memory.h"
#include "core/random.h"

#include <stdio.h>

#define SMALL TEN_STEPS ONE_PARTICLE
#define GROUP(keys) TEN_STEPS "particles: [{name: a, " keys "}]\n"
#define LISTED(keys) GROUP("list: [{position: [0, 0, 0]}], " keys)
#define MUTUAL "gravity: {mutual: {G: 1}}\n"
#define DISC_WITH(other_keys)                                                                             \
    TEN_STEPS MUTUAL "particles: [{name: a, generate: {model: disc, count: 9, equilibrium_with: [b]}},\n" \
                     "  {name: b, generate: {model: disc, count: 9}, " other_keys "}]\n"

static const char everything[] =
    "output: {snapshots: {interval: 0.3, format: csv, fields: [potential]}, checkpoint: {minutes: 1}}\n"
    "time: {step: 1e-5, end: 2}\nseed: 18446744073709551615\nprecision: double\n"
    "gravity:\n  uniform: [0, 0, -9.81]\n  mutual: {G: 2, softening: 0.1, kernel: spline}\n"
    "  fields: [{name: well, model: miyamoto_nagai, mass: 1, scale_radius: 1, scale_height: 1}]\n"
    "damping: {linear: 1, internal: yes, groups: ['1.5']}\n"
    "particles:\n- {name: '1.5', file: /nowhere/a.csv, types: [1, star], tile: [2, 1, 1], softening: file}\n"
    "- &b {name: \"a: #b\\n\", generate: {model: disc, count: 1e3, equilibrium_with: [well]}}\n"
    "- {<<: *b, name: 'null'}\n"
    "events: [{at: 1, set: particles.1.5.spin, to: [0, 0, 1], over: 1}]\n";

typedef struct refusal {
    const char *text, *words;
} refusal;

static void check_refusals(const refusal *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        tumble_scene *scene;
        assert_refused(load_text(cases[i].text, NULL, &scene), TUMBLE_BAD_INPUT, cases[i].words);
        assert_null(scene);
    }
}

static void assert_says(const char *text, const char *setting, const char *words) {
    tumble_scene *scene;
    assert_ok(load_text(text, setting, &scene));
    if (!strstr(tumble_scene_text(scene), words))
        fail_test(__FILE__, __LINE__, "no \"%s\" in:\n%s", words, tumble_scene_text(scene));
    tumble_scene_destroy(scene);
}

static void assert_same_scene(const char *text, const char *setting, const char *expected) {
    tumble_scene *a, *b = scene_of(expected);
    assert_ok(load_text(text, setting, &a));
    assert_string_equal(tumble_scene_text(a), tumble_scene_text(b));
    tumble_scene_destroy(a);
    tumble_scene_destroy(b);
}

static void fills_in_defaults(void **state) {
    (void)state;
    assert_says(SMALL "gravity: {mutual: {}}", NULL, "G: 6.6743e-11\n    softening: 0\n    kernel: plummer\n");
    assert_says(SMALL, "time.steps=2000", "snapshots:\n    every: 20\n    format: vtkhdf\n");
    assert_says(SMALL "output: {snapshots: {every: 3}}", NULL, "log:\n    every: 3\n");
    assert_says(SMALL "output: {log: {every: 3}}", NULL, "output:\n  log:\n    every: 3\n  checkpoint:");
    assert_says(SMALL "gravity: {mutual: {G: 3}, fields: [{model: point_mass, mass: 1}]}", NULL, "point_mass, G: 3,");
    assert_says(SMALL "gravity: {fields: [{model: point_mass, mass: 1}]}", NULL, "point_mass, G: 6.6743e-11,");
    assert_says(everything, NULL, "step: 1.0e-05\n");
}

static void its_text_reads_back_as_itself(void **state) {
    (void)state;
    tumble_scene *scene = scene_of(everything);
    assert_int_equal(tumble_scene_steps(scene), 200000);
    assert_same_scene(tumble_scene_text(scene), NULL, everything);
    tumble_scene_destroy(scene);
}

static void spelling_and_order_do_not_matter(void **state) {
    (void)state;
    assert_same_scene("\xef\xbb\xbf{\r\n\t\"particles\": [{\"list\": [{\"mass\": 1.0, \"position\": [1e0, 0, 0]}],"
                      "\"name\":\"a\"}],\r\n\t\"time\": {\"steps\": 1e1, \"step\": 0.10}}",
                      NULL, SMALL);
}

static void settings_change_the_scene(void **state) {
    (void)state;
    assert_same_scene(SMALL, "time.end=3", "time: {step: 0.1, end: 3}\n" ONE_PARTICLE);
    assert_same_scene(SMALL, "gravity.mutual.G=1", SMALL MUTUAL);
    assert_same_scene(SMALL MUTUAL, "gravity.mutual=null", SMALL);
    assert_same_scene(SMALL, "particles.a.list.0.position.1=5", GROUP("list: [{position: [1, 5, 0], mass: 1}]"));
    assert_says(everything, "particles.1.5.velocity=[1, 2, 3]", "velocity: [1, 2, 3]");
    assert_says(SMALL, "output.checkpoint.minutes=1", "format: vtkhdf");
}

static void refuses_bad_settings(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"time.steps", "--set time.steps: expected KEY.PATH=VALUE"},
        {"time.steps=", "expected KEY.PATH=VALUE"},
        {"time.steps= ", "expected KEY.PATH=VALUE"},
        {"time.stpes=3", "--set time.stpes=3: time.stpes: unknown key; the nearest known one is 'steps'"},
        {"gravty.mutual.G=3", "--set gravty.mutual.G=3: gravty: unknown key; the nearest known one is 'gravity'"},
        {"particles.b.spin=[0,0,1]", "particles has no 'b'; the nearest that it has is 'a'"},
        {"time.step.x=1", "time.step has no 'x'"},
        {"time.step=[1", "--set time.step=[1: not valid YAML"},
        {"time.step=fast", "--set time.step=fast: time.step: expected a finite number, not 'fast'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tumble_scene *scene;
        assert_refused(load_text(SMALL, cases[i].text, &scene), TUMBLE_BAD_INPUT, cases[i].words);
    }
}

static void refuses_bad_yaml(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"# nothing\n", "the scene is empty"},
        {"x,y,z\n", "not a scene"},
        {SMALL "seed: [1,\n2", "line 5: not valid YAML: did not find expected ',' or ']'"},
        {"time:\n\tstep: 1\n", "indent with spaces, not tabs"},
        {"time:\n  step:\xc2\xa0"
         "1\n  steps: 1\n",
         "non-breaking space"},
        {"{\"seed\": \"\\ud83d\\ude00\"}", "not a surrogate pair"},
        {SMALL "# caf\xe9 \n", "line 3: not UTF-8"},
        {SMALL "seed: 1\nseed: 2\n", "line 4: duplicate key 'seed', first given on line 3"},
        {SMALL "---\nseed: 1\n", "a second YAML document"},
        {SMALL "seed: !!python/name:os.getpid ''\n", "the tag"},
        {SMALL "seed: *x\n", "has no anchor"},
        {SMALL "seed: &x [*x]\n", "inside its own anchor"},
        {SMALL "[a]: 1\n", "a key must be a plain word"},
        {SMALL "seed: \"1\\0\"\n", "null character"},
    };
    check_refusals(cases, COUNT_OF(cases));
}

static void refuses_bad_keys_and_values(void **state) {
    (void)state;
    static const refusal cases[] = {
        {SMALL "gravity:\n  mutual:\n    softning: 1\n",
         "s.yaml: line 5: gravity.mutual.softning: unknown key; the nearest known one is 'softening'"},
        {SMALL "grians: []\n", "nearest known one is 'grains'"},
        {SMALL "gravity: {mutual: {g: 1}}\n", "nearest known one is 'G'"},
        {SMALL "gravity:\n  mutual:\n", "line 4: gravity.mutual: expected a mapping"},
        {ONE_PARTICLE, "the key 'time' is missing"},
        {TEN_STEPS, "the key 'particles' is missing"},
        {"time: {step: 1}\n" ONE_PARTICLE, "'steps' or 'end' is missing"},
        {"time: {step: 1, steps: 1, end: 1}\n" ONE_PARTICLE, "not both"},
        {"time: {step: 0, steps: 1}\n" ONE_PARTICLE, "time.step: must be positive"},
        {"time: {step: .nan, steps: 1}\n" ONE_PARTICLE, "expected a finite number"},
        {"time: {step: 1e999, steps: 1}\n" ONE_PARTICLE, "expected a finite number"},
        {"time: {step: 1, steps: 1.5}\n" ONE_PARTICLE, "expected a whole number"},
        {"time: {step: 1e-300, end: 1}\n" ONE_PARTICLE, "more than the limit"},
        {SMALL "gravity: {uniform: [0, -9.81]}", "expected three numbers, [x, y, z], not a list of 2"},
        {SMALL "gravity: {mutual: {kernel: cubic}}", "one of plummer, spline, not 'cubic'"},
        {SMALL "gravity: {mutual: {softening: file}}", "this group has no file"},
        {SMALL "damping: {groups: [b]}", "no group is named 'b'"},
        {SMALL "damping: {internal: 2}", "true or false"},
        {SMALL "output: {log: {every: 0}}", "output.log.every"},
        {SMALL "output: {snapshots: {format: hdf}}", "output.snapshots.format"},
        {GROUP("list: [{position: [0, 0, 0], mass: -1}]"), "particles.a.list.0.mass: must not be negative"},
        {GROUP("spin: [0, 0, 1]"), "exactly one of file, list and generate"},
        {LISTED("file: a.csv"), "exactly one of"},
        {LISTED("orientation: [0, 0, 0, 0]"), "no rotation"},
        {TEN_STEPS "particles: [{name: a, file: a}, {name: a, file: b}]", "'a' is used twice"},
        {GROUP("generate: {model: disc, count: 9, equilibrium_with: [halo]}"), "no group or field is named 'halo'"},
        {DISC_WITH("position: [1, 0, 0]"), "same position"},
        {DISC_WITH("orientation: [1, 1, 0, 0]"), "this disc's plane"},
        {DISC_WITH("units: {mass: 2}"), "cannot be scaled"},
        {SMALL "events: [{at: 0, set: damping.lineer, to: 1}]", "the nearest that it has is 'linear'"},
        {SMALL "events: [{at: 0, set: gravity.mutual.G, to: 1}]", "gravity has no 'mutual'"},
        {SMALL "events: [{at: 0, set: time.step, to: 1}]", "an event cannot set time.step"},
        {SMALL "events: [{at: 0, set: damping.linear, to: -1}]", "events.0.to: must not be negative"},
        {SMALL "events: [{at: 0, set: gravity.uniform, to: 1}]", "three numbers"},
    };
    check_refusals(cases, COUNT_OF(cases));
}

static void ignores_no_key(void **state) {
    (void)state;
    static const refusal cases[] = {
        {LISTED("types: [1]"), "particles.a.types: does not apply"},
        {LISTED("softening: 1"), "no effect without gravity.mutual"},
        {GROUP("generate: {model: plummer, count: 9, toomre_q: 1}"), "toomre_q: does not apply"},
        {GROUP("generate: {model: cold_sphere, count: 9, cutoff: 1}"), "cutoff: does not apply"},
        {SMALL "gravity: {fields: [{model: point_mass, mass: 1, scale_radius: 1}]}", "scale_radius: does not apply"},
        {SMALL "output: {snapshots: {format: tipsy, fields: [acceleration]}}", "cannot hold"},
    };
    check_refusals(cases, COUNT_OF(cases));
}

static void names_what_is_not_in_this_version(void **state) {
    (void)state;
    static const char *const settings[] = {
        "particles.a.list.0.radius=1",
        "particles.a.list.0.spin=[0,0,1]",
        "events=[{at: 0, set: particles.a.radius, to: 1}]",
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        tumble_scene *scene;
        assert_refused(load_text(SMALL, settings[i], &scene), TUMBLE_BAD_INPUT, "not in this version");
    }
    assert_says(SMALL, "gravity.mutual.every=20", "every: 20");
}

// `piece` may print the repeat's number, twice.
static void assert_repeats_refused(const char *start, const char *piece, int repeats, const char *words) {
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    (void)fputs(start, stream);
    for (int i = 0; i < repeats; i++)
        (void)fprintf(stream, piece, i + 1, i);
    assert_int_equal(fclose(stream), 0);
    check_refusals(&(refusal){text, words}, 1);
    free(text);
}

static void refuses_past_its_limits(void **state) {
    (void)state;
    assert_repeats_refused("seed: ", "[", 100000, "limit of 32 levels");
    assert_repeats_refused("- &a0 []\n", "- &a%d [*a%d]\n", 100, "limit of 32 levels");
    assert_repeats_refused("- &a0 [1, 1]\n", "- &a%1$d [*a%2$d, *a%2$d, *a%2$d, *a%2$d]\n", 30, "aliases expand");
    assert_repeats_refused("", "- &a%d 1\n", 1001, "limit of 1000 anchors");
    assert_repeats_refused("", "k%d: 1\n", 257, "limit of 256 keys");
    assert_repeats_refused("seed: ", "1", 4097, "limit of 4096 bytes");
    assert_repeats_refused("seed: [", "1,1,1,1,1,1,1,1,1,1,", 400001, "limit of 4000000 values");
    tumble_scene *scene;
    tumble_scene_def endless = tumble_default_scene("/dev/zero");
    assert_refused(tumble_scene_load(&endless, &scene), TUMBLE_BAD_INPUT, "limit of 64 MiB");
}

static void damaged_text_is_refused_or_reads_back(void **state) {
    (void)state;
    static const char marks[] = "{}[]:,-*&'\"\n 0e.#<?";
    random_stream random = random_start(1, 0);
    for (int trial = 0; trial < 3000; trial++) {
        char text[sizeof everything];
        memcpy(text, everything, sizeof text);
        for (int change = 0; change <= trial % 2; change++)
            text[random_bits(&random) % strlen(everything)] = marks[random_bits(&random) % strlen(marks)];
        tumble_scene *scene;
        if (load_text(text, NULL, &scene) == TUMBLE_OK)
            assert_same_scene(tumble_scene_text(scene), NULL, text);
        else
            assert_non_null(strstr(tumble_last_error(), "s.yaml"));
        tumble_scene_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fills_in_defaults),
        cmocka_unit_test(its_text_reads_back_as_itself),
        cmocka_unit_test(spelling_and_order_do_not_matter),
        cmocka_unit_test(settings_change_the_scene),
        cmocka_unit_test(refuses_bad_settings),
        cmocka_unit_test(refuses_bad_yaml),
        cmocka_unit_test(refuses_bad_keys_and_values),
        cmocka_unit_test(ignores_no_key),
        cmocka_unit_test(names_what_is_not_in_this_version),
        cmocka_unit_test(refuses_past_its_limits),
        cmocka_unit_test(damaged_text_is_refused_or_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
