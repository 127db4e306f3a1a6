// The `output` section.
#include "core/memory.h"
#include "scene/read/read.h"

#include <inttypes.h>
#include <stdio.h>

static tumble_status read_cadence(const tumble_scene *scene, node *map, cadence fallback, cadence *when) {
    TRY(take_at_most_one(map, "every", "interval"));
    if (node_find(map, "interval")) {
        double interval;
        TRY(take_number(map, "interval", REQUIRED, POSITIVE, &interval));
        TRY(scene_steps_in(scene, node_find(map, "interval"), interval, &when->every));
        when->every = MAX(when->every, 1);
        return TUMBLE_OK;
    }
    char every[24];
    (void)snprintf(every, sizeof every, "%" PRIu64, fallback.every);
    when->follows_end = fallback.follows_end && !node_find(map, "every");
    return take_count(map, "every", every, 1, SCENE_MAX_STEPS, &when->every);
}

static cadence about_a_hundred(const tumble_scene *scene) {
    return (cadence){MAX((scene->steps + 50) / 100, 1), .follows_end = true};
}

static uint64_t columns_lacking(tumble_format format) {
    switch (format) {
    case TUMBLE_FORMAT_TIPSY:
    case TUMBLE_FORMAT_TIPSY_DOUBLE:
    case TUMBLE_FORMAT_TIPSY_ASCII:
        return TUMBLE_COLUMN_ACCELERATION;
    case TUMBLE_FORMAT_TIPSY_BONSAI:
        return TUMBLE_COLUMN_ACCELERATION | TUMBLE_COLUMN_POTENTIAL;
    case TUMBLE_FORMAT_GADGET:
    case TUMBLE_FORMAT_GADGET_DOUBLE:
        return TUMBLE_COLUMN_SOFTENING;
    default:
        return 0;
    }
}

static tumble_status read_field(node *entry, scene_output *output) {
    static const uint64_t columns[] = {TUMBLE_COLUMN_ACCELERATION, TUMBLE_COLUMN_POTENTIAL, TUMBLE_COLUMN_SOFTENING,
                                       TUMBLE_COLUMN_TYPE, TUMBLE_COLUMN_SOURCE_ID};
    int position;
    TRY(value_choice(entry, "acceleration potential softening type source_id", &position));
    REQUIRE_AT(entry, !(columns_lacking(output->format) & columns[position]), "%s files cannot hold the field '%s'",
               tumble_format_name(output->format), entry->text);
    output->fields |= columns[position];
    return TUMBLE_OK;
}

static tumble_status read_snapshots(tumble_scene *scene, node *output) {
    enum { MOST_FIELDS = 64 };
    node *snapshots, *fields;
    TRY(take_map(output, "snapshots", REQUIRED, "every interval format fields", &snapshots));
    TRY(read_cadence(scene, snapshots, about_a_hundred(scene), &scene->output.snapshots));
    TRY(scene_take_format(snapshots, "vtkhdf", &scene->output.format));
    TRY(take_list(snapshots, "fields", "[]", 0, MOST_FIELDS, &fields));
    EACH_CHILD (entry, fields)
        TRY(read_field(entry, &scene->output));
    return TUMBLE_OK;
}

tumble_status scene_read_output(tumble_scene *scene) {
    node *output, *log, *checkpoint;
    TRY(take_map(scene->root, "output", "{}", "log snapshots checkpoint", &output));
    if (node_find(output, "snapshots"))
        TRY(read_snapshots(scene, output));
    cadence with_snapshots = scene->output.snapshots;
    TRY(take_map(output, "log", "{}", "every interval", &log));
    TRY(read_cadence(scene, log, with_snapshots.every ? with_snapshots : about_a_hundred(scene), &scene->output.log));
    TRY(take_map(output, "checkpoint", "{}", "minutes", &checkpoint));
    return take_number(checkpoint, "minutes", "10", NOT_NEGATIVE, &scene->output.checkpoint_minutes);
}
