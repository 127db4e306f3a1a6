#include "scene/run/checkpoint.h"

#include "core/memory.h"
#include "core/random.h"
#include "core/text_stream.h"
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

tumble_status run_fingerprint_asset(const scene_asset *asset, uint64_t *fingerprint) {
    TRY(run_fingerprint_file(asset->path, fingerprint));
    for (uint32_t i = 0; asset->robot && i < asset->robot->mesh_paths.count; i++) {
        uint64_t of_mesh;
        TRY(run_fingerprint_file(asset->robot->mesh_paths.names[i], &of_mesh));
        *fingerprint = random_mix(*fingerprint) ^ of_mesh;
    }
    return TUMBLE_OK;
}

uint64_t run_digest_inputs(const run_state *state) {
    uint64_t digest = 0;
    for (size_t i = 0; i < COUNT_OF(state->fingerprints); i++)
        digest = state->fingerprints[i] ? random_mix(digest) ^ state->fingerprints[i] : digest;
    return digest;
}

static void print_counts(FILE *stream, const char *key, const uint64_t *counts, size_t count) {
    (void)fprintf(stream, "%s:%s\n", key, count ? "" : " []");
    for (size_t i = 0; i < count; i++)
        (void)fprintf(stream, "- %" PRIu64 "\n", counts[i]);
}

static size_t other_table_count(const tumble_scene *scene) {
    size_t probes = scene->output.probe_count;
    return scene_has_contacts(scene) || probes ? FIRST_PROBE_TABLE - TRACK_TABLE + probes : 0;
}

tumble_status run_attach_state(const tumble_scene *scene, const run_state *state, tumble_world *world) {
    char *text = NULL, energy[NUMBER_TEXT_BYTES];
    size_t length;
    FILE *stream = text_stream_open(&text, &length);
    if (stream) {
        (void)fprintf(stream, "version: %d\nlog_bytes: %" PRIu64 "\ninitial_energy: %s\n", STATE_VERSION,
                      state->table_bytes[LOG_TABLE], text_from_double(state->initial_energy, energy));
        print_counts(stream, "fingerprints", state->fingerprints, scene->group_count + scene->asset_count);
        if (other_table_count(scene))
            print_counts(stream, "table_bytes", state->table_bytes + TRACK_TABLE, other_table_count(scene));
        if (state->table_bytes[JOINTS_TABLE])
            (void)fprintf(stream, "joints_bytes: %" PRIu64 "\n", state->table_bytes[JOINTS_TABLE]);
    }
    tumble_status status = stream && fclose(stream) == 0 ? tumble_attach(world, "run", text, length)
                                                         : FAIL(TUMBLE_NO_MEMORY, "out of memory for the run's state");
    free(text);
    TRY(status);
    return tumble_attach(world, "scene", scene->text, strlen(scene->text) + 1);
}

static tumble_status take_counts(node *root, const char *key, size_t count, uint64_t *counts) {
    node *list;
    TRY(take_list(root, key, "[]", count, count, &list));
    EACH_CHILD (entry, list)
        TRY(value_count(entry, 0, UINT64_MAX, counts++));
    return TUMBLE_OK;
}

static tumble_status read_state(document *owner, document_source source, const tumble_scene *scene, run_state *state) {
    node *root, *energy;
    uint64_t version;
    TRY(document_parse(owner, source, &root));
    REQUIRE_AT(root, root->kind == NODE_MAP, "the run's state is damaged");
    TRY(take_count(root, "version", REQUIRED, 1, UINT32_MAX, &version));
    REQUIRE_AT(root, version <= STATE_VERSION, "written by a newer Tumble than this one (%s)", tumble_version());
    TRY(take_count(root, "log_bytes", REQUIRED, 1, INT64_MAX, &state->table_bytes[LOG_TABLE]));
    TRY(take_count(root, "joints_bytes", "0", 0, INT64_MAX, &state->table_bytes[JOINTS_TABLE]));
    TRY(take_value(root, "initial_energy", REQUIRED, &energy));
    REQUIRE_AT(energy, text_to_double(energy->text, &state->initial_energy), "not a number");
    TRY(take_counts(root, "fingerprints", scene->group_count + scene->asset_count, state->fingerprints));
    bool has_tables = scene_has_contacts(scene) || node_find(root, "table_bytes"); // older ones left out particles'
    return take_counts(root, "table_bytes", has_tables ? other_table_count(scene) : 0,
                       state->table_bytes + TRACK_TABLE);
}

tumble_status run_read_checkpoint(const char *path, const tumble_world *world, tumble_scene **scene, run_state *state) {
    size_t scene_bytes = 0;
    document_source source = {.name = path};
    tumble_scene_def def = tumble_default_scene(path);
    def.text = tumble_attachment(world, "scene", &scene_bytes);
    source.text = tumble_attachment(world, "run", &source.length);
    REQUIRE(source.text && def.text && scene_bytes && !def.text[scene_bytes - 1],
            "%s holds a world, but was not written by a run", path);
    TRY(scene_load_without_assets(&def, scene));
    document owner = {0};
    tumble_status status = read_state(&owner, source, *scene, state);
    document_free(&owner);
    return status;
}
