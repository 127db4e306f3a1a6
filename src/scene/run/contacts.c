// contacts/STEP.csv: a row for each contact.
#include "formats/atomic_file.h"
#include "scene/build/grains.h"
#include "scene/run/rows.h"
#include "scene/run/snapshots.h"
#include "scene/run/table.h"

#include <inttypes.h>

static void write_contact(FILE *stream, const tumble_scene *scene, tumble_id first_wall,
                          const tumble_contact *contact) {
    (void)fprintf(stream, "%" PRIu64 ",%" PRIu64 ",", contact->first, contact->second);
    if (contact->second >= first_wall && contact->second < first_wall + scene->wall_count)
        write_wall_name(stream, scene, contact->second - first_wall);
    write_csv_numbers(stream, contact->point, 3);
    write_csv_numbers(stream, contact->normal, 3);
    write_csv_numbers(stream, contact->force, 3);
    write_csv_numbers(stream, &contact->overlap, 1);
    (void)fputc('\n', stream);
}

tumble_status run_write_contacts(const tumble_scene *scene, tumble_world *world, const output_folder *folder) {
    scene_ledger ledger;
    const tumble_contact *contacts;
    size_t count;
    TRY(scene_read_ledger(scene, world, &ledger));
    TRY(tumble_get_contacts(world, &contacts, &count));
    TRY(folder_make_inner(folder, CONTACTS_FOLDER));
    char name[48];
    (void)snprintf(name, sizeof name, CONTACTS_FOLDER "/%0*" PRIu64 ".csv", SNAPSHOT_DIGITS, tumble_steps_taken(world));
    atomic_file file;
    TRY(atomic_file_open(&file, folder_file(folder, name).text));
    (void)fputs("first,second,body,x,y,z,nx,ny,nz,fx,fy,fz,overlap\n", file.stream);
    for (size_t i = 0; i < count && !ferror(file.stream); i++)
        write_contact(file.stream, scene, ledger.first_wall, &contacts[i]);
    return atomic_file_commit(&file);
}
