// The `output` section.
#include "core/memory.h"
#include "scene/read/read.h"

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

static bool holds_grains(tumble_format format) {
    return format == TUMBLE_FORMAT_VTKHDF || format == TUMBLE_FORMAT_CSV || format == TUMBLE_FORMAT_LAMMPS ||
           format == TUMBLE_FORMAT_GADGET_HDF5;
}

static tumble_status read_field(const tumble_scene *scene, node *entry, scene_output *output) {
    static const uint64_t columns[] = {TUMBLE_COLUMN_ACCELERATION, TUMBLE_COLUMN_POTENTIAL, TUMBLE_COLUMN_SOFTENING,
                                       TUMBLE_COLUMN_TYPE, TUMBLE_COLUMN_SOURCE_ID};
    const int column_count = (int)COUNT_OF(columns);
    int position;
    TRY(value_choice(entry, "acceleration potential softening type source_id coordination stress", &position));
    if (position >= column_count) {
        TRY(scene_require_grains(scene, entry));
        REQUIRE_AT(entry, holds_grains(output->format), "%s files cannot hold the field '%s'",
                   tumble_format_name(output->format), entry->text);
        *(position == column_count ? &output->coordination : &output->stress) = true;
        return TUMBLE_OK;
    }
    REQUIRE_AT(entry, !(columns_lacking(output->format) & columns[position]), "%s files cannot hold the field '%s'",
               tumble_format_name(output->format), entry->text);
    output->fields |= columns[position];
    return TUMBLE_OK;
}

static tumble_status read_snapshots(tumble_scene *scene, node *output) {
    enum { MOST_FIELDS = 64 };
    node *snapshots, *fields;
    TRY(take_map(output, "snapshots", REQUIRED, "every interval format fields", &snapshots));
    TRY(scene_take_cadence(scene, snapshots, about_a_hundred(scene), &scene->output.snapshots));
    TRY(scene_take_format(snapshots, "vtkhdf", &scene->output.format));
    REQUIRE_AT(node_find(snapshots, "format"), scene->worlds == 1 || holds_grains(scene->output.format),
               "%s files cannot say which world a row is in", tumble_format_name(scene->output.format));
    if (scene_has_contacts(scene) && !holds_grains(scene->output.format))
        scene_notify(scene, TUMBLE_WARNING, node_find(snapshots, "format"),
                     "these files hold no radii, spins or orientations");
    TRY(take_list(snapshots, "fields", "[]", 0, MOST_FIELDS, &fields));
    EACH_CHILD (entry, fields)
        TRY(read_field(scene, entry, &scene->output));
    return TUMBLE_OK;
}

tumble_status scene_read_output(tumble_scene *scene) {
    node *output, *log, *checkpoint;
    TRY(take_map(scene->root, "output", "{}", "log snapshots contacts track probes pictures checkpoint", &output));
    if (node_find(output, "snapshots"))
        TRY(read_snapshots(scene, output));
    cadence with_snapshots = scene->output.snapshots;
    TRY(take_map(output, "log", "{}", "every interval", &log));
    TRY(scene_take_cadence(scene, log, with_snapshots.every ? with_snapshots : about_a_hundred(scene),
                           &scene->output.log));
    TRY(scene_read_contact_outputs(scene, output));
    scene->output.look = tumble_default_picture();
    if (node_find(output, "pictures"))
        TRY(scene_read_pictures(scene, output, with_snapshots.every ? with_snapshots : about_a_hundred(scene)));
    TRY(take_map(output, "checkpoint", "{}", "minutes", &checkpoint));
    return take_number(checkpoint, "minutes", "10", NOT_NEGATIVE, &scene->output.checkpoint_minutes);
}
