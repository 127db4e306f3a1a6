#include "scene/run/checkpoint.h"

#include "core/memory.h"
#include "core/random.h"
#include "formats/text.h"
#include "scene/read/values.h"

#include <errno.h>
#include <inttypes.h>

enum { STATE_VERSION = 1 };

tumble_status run_fingerprint_file(const char *path, uint64_t *fingerprint) {
    FILE *file = fopen(path, "rbe");
    *fingerprint = 0;
    if (!file && errno == ENOENT)
        return TUMBLE_OK;
    REQUIRE(file, "cannot open %s: %s", path, strerror(errno));
    uint64_t words[4096], hash = 0;
    for (size_t bytes = sizeof words; bytes == sizeof words;) {
        memset(words, 0, sizeof words);
        bytes = fread(words, 1, sizeof words, file);
        hash += bytes;
        for (size_t i = 0; i < COUNT_OF(words); i++)
            hash = random_mix(hash ^ words[i]);
    }
    int cause = ferror(file) ? errno : 0;
    (void)fclose(file);
    REQUIRE(!cause, "cannot read %s: %s", path, strerror(cause));
    *fingerprint = hash;
    return TUMBLE_OK;
}

tumble_status run_save_checkpoint(const char *path, const tumble_scene *scene, const run_state *state,
                                  tumble_world *world) {
    char text[256 + SCENE_MAX_GROUPS * 24], energy[NUMBER_TEXT_BYTES];
    size_t used =
        (size_t)snprintf(text, sizeof text, "version: %d\nlog_bytes: %" PRIu64 "\ninitial_energy: %s\nfingerprints:\n",
                         STATE_VERSION, state->log_bytes, text_from_double(state->initial_energy, energy));
    for (size_t i = 0; i < scene->group_count; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "- %" PRIu64 "\n", state->fingerprints[i]);
    TRY(tumble_attach(world, "run", text, used));
    TRY(tumble_attach(world, "scene", scene->text, strlen(scene->text) + 1));
    return tumble_world_save(world, path);
}

static tumble_status read_state(document *owner, document_source source, size_t group_count, run_state *state) {
    node *root, *energy, *fingerprints;
    uint64_t version, *fingerprint = state->fingerprints;
    TRY(document_parse(owner, source, &root));
    REQUIRE_AT(root, root->kind == NODE_MAP, "the run's state is damaged");
    TRY(take_count(root, "version", REQUIRED, 1, UINT32_MAX, &version));
    REQUIRE_AT(root, version <= STATE_VERSION, "written by a newer Tumble than this one (%s)", tumble_version());
    TRY(take_count(root, "log_bytes", REQUIRED, 1, INT64_MAX, &state->log_bytes));
    TRY(take_value(root, "initial_energy", REQUIRED, &energy));
    REQUIRE_AT(energy, text_to_double(energy->text, &state->initial_energy), "not a number");
    TRY(take_list(root, "fingerprints", REQUIRED, group_count, group_count, &fingerprints));
    EACH_CHILD (entry, fingerprints)
        TRY(value_count(entry, 0, UINT64_MAX, fingerprint++));
    return TUMBLE_OK;
}

tumble_status run_read_checkpoint(const char *path, const tumble_world *world, tumble_scene **scene, run_state *state) {
    size_t scene_bytes = 0;
    document_source source = {.name = path};
    tumble_scene_def def = tumble_default_scene(path);
    def.text = tumble_attachment(world, "scene", &scene_bytes);
    source.text = tumble_attachment(world, "run", &source.length);
    REQUIRE(source.text && def.text && scene_bytes && !def.text[scene_bytes - 1],
            "%s holds a world, but was not written by a run", path);
    TRY(tumble_scene_load(&def, scene));
    document owner = {0};
    tumble_status status = read_state(&owner, source, (*scene)->group_count, state);
    document_free(&owner);
    return status;
}
