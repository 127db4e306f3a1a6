// Scenes written inside tests.
#pragma once

#include "support/testing.h"

#define TEN_STEPS "time: {step: 0.1, steps: 10}\n"
#define ONE_PARTICLE "particles: [{name: a, list: [{position: [1, 0, 0], mass: 1}]}]\n"

// `setting` may be NULL.
static inline tumble_status load_text(const char *text, const char *setting, tumble_scene **scene) {
    tumble_scene_def def = tumble_default_scene("s.yaml");
    def.text = text;
    def.settings = &setting;
    def.setting_count = setting != NULL;
    return tumble_scene_load(&def, scene);
}

static inline tumble_scene *scene_of(const char *text) {
    tumble_scene *scene;
    assert_ok(load_text(text, NULL, &scene));
    return scene;
}
