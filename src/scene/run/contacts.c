// contacts/STEP.csv: a row for each contact.
#include "formats/atomic_file.h"
#include "scene/build/grains.h"
#include "scene/run/rows.h"
#include "scene/run/snapshots.h"
#include "scene/run/table.h"

#include <inttypes.h>

#define COLUMNS "first,second,body,x,y,z,nx,ny,nz,fx,fy,fz,overlap"

static void write_name_of(FILE *stream, const tumble_scene *scene, const scene_ledger *ledger, tumble_id id) {
    size_t copy;
    if (scene_find_copy(scene, ledger, id, &copy))
        write_body_name(stream, scene, copy);
}

// The line is left open.
static void write_contact(FILE *stream, const tumble_scene *scene, const scene_ledger *ledger,
                          const tumble_contact *contact) {
    (void)fprintf(stream, "%" PRIu64 ",%" PRIu64 ",", contact->first, contact->second);
    write_name_of(stream, scene, ledger, contact->second);
    write_csv_numbers(stream, contact->point, 3);
    write_csv_numbers(stream, contact->normal, 3);
    write_csv_numbers(stream, contact->force, 3);
    write_csv_numbers(stream, &contact->overlap, 1);
}

static void write_patch(FILE *stream, const tumble_scene *scene, const scene_ledger *ledger,
                        const tumble_body_contact *patch) {
    tumble_contact contact = {patch->first, patch->second, .overlap = patch->overlap};
    memcpy(contact.point, patch->point, sizeof contact.point);
    memcpy(contact.normal, patch->normal, sizeof contact.normal);
    memcpy(contact.force, patch->force, sizeof contact.force);
    write_contact(stream, scene, ledger, &contact);
    (void)fputc(',', stream);
    write_name_of(stream, scene, ledger, patch->first);
    write_csv_numbers(stream, patch->torque, 3);
}

tumble_status run_write_contacts(const tumble_scene *scene, tumble_world *world, const output_folder *folder) {
    scene_ledger ledger;
    const tumble_contact *contacts = NULL;
    const tumble_body_contact *patches = NULL;
    size_t count = 0, patch_count = 0;
    TRY(scene_read_ledger(scene, world, &ledger));
    if (scene_has_grains(scene) || !scene->has_dynamics)
        TRY(tumble_get_contacts(world, &contacts, &count));
    if (scene->has_dynamics)
        TRY(tumble_get_body_contacts(world, &patches, &patch_count));
    TRY(folder_make_inner(folder, CONTACTS_FOLDER));
    char name[48];
    (void)snprintf(name, sizeof name, CONTACTS_FOLDER "/%0*" PRIu64 ".csv", SNAPSHOT_DIGITS, tumble_steps_taken(world));
    atomic_file file;
    TRY(atomic_file_open(&file, folder_file(folder, name).text));
    (void)fputs(scene->has_dynamics ? COLUMNS ",first_body,tx,ty,tz\n" : COLUMNS "\n", file.stream);
    for (size_t i = 0; i < count && !ferror(file.stream); i++) {
        write_contact(file.stream, scene, &ledger, &contacts[i]);
        (void)fputs(scene->has_dynamics ? ",,0,0,0\n" : "\n", file.stream);
    }
    for (size_t i = 0; i < patch_count && !ferror(file.stream); i++) {
        write_patch(file.stream, scene, &ledger, &patches[i]);
        (void)fputc('\n', file.stream);
    }
    return atomic_file_commit(&file);
}
