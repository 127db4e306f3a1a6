// contacts/STEP.csv: a row for each contact.
#include "core/memory.h"
#include "formats/atomic_file.h"
#include "scene/build/grains.h"
#include "scene/run/rows.h"
#include "scene/run/snapshots.h"
#include "scene/run/table.h"
#include "world/part/gather.h"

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

typedef struct contact_list {
    const tumble_scene *scene;
    scene_ledger ledger;
    atomic_file file; // on rank 0
    tumble_id *firsts;
    tumble_body_contact *patches;
} contact_list;

static tumble_status take_contacts(void *context, uint64_t first, size_t count, const void *contacts) {
    (void)first;
    const contact_list *self = context;
    for (size_t i = 0; i < count; i++) {
        write_contact(self->file.stream, self->scene, &self->ledger, (const tumble_contact *)contacts + i);
        (void)fputs(self->scene->has_dynamics ? ",,0,0,0\n" : "\n", self->file.stream);
    }
    return atomic_file_check(&self->file);
}

static tumble_status write_grains(contact_list *self, tumble_world *world) {
    enum { WINDOW = 4096 };
    const tumble_contact *contacts;
    size_t count;
    collation plan;
    TRY(tumble_get_contacts(world, &contacts, &count));
    TRY(ALLOCATE(self->firsts, count, "the list of contacts"));
    for (size_t i = 0; i < count; i++)
        self->firsts[i] = contacts[i].first;
    TRY(collation_plan(world_team(world), self->firsts, count, 1, &plan));
    return collate(&plan, &(record_flow){sizeof *contacts, WINDOW, contacts, NULL, take_contacts, self});
}

// Slices each have their own, and parts all have the same.
static tumble_status write_patches(contact_list *self, tumble_world *world) {
    const tumble_body_contact *own;
    size_t count;
    FILE *stream = self->file.stream;
    TRY(tumble_get_body_contacts(world, &own, &count));
    if (world->slicers) {
        TRY(ALLOCATE(self->patches, count, "the list of contacts"));
        for (size_t i = 0; i < count; i++)
            self->patches[i] = own[i];
        TRY(team_collect(world->slicers, 0, (void *)&self->patches, &count, sizeof *own, NULL));
        own = self->patches;
    }
    for (size_t i = 0; i < count && stream && !ferror(stream); i++) {
        write_patch(stream, self->scene, &self->ledger, &own[i]);
        (void)fputc('\n', stream);
    }
    return TUMBLE_OK;
}

static tumble_status write_list(contact_list *self, tumble_world *world, const char *path) {
    const tumble_scene *scene = self->scene;
    if (part_is_first(world)) {
        TRY(scene_read_ledger(scene, world, &self->ledger));
        TRY(atomic_file_open(&self->file, path));
        (void)fputs(scene->has_dynamics ? COLUMNS ",first_body,tx,ty,tz\n" : COLUMNS "\n", self->file.stream);
    }
    if (scene_has_grains(scene) || !scene->has_dynamics)
        TRY(write_grains(self, world));
    TRY(scene->has_dynamics ? write_patches(self, world) : TUMBLE_OK);
    return self->file.stream ? atomic_file_commit(&self->file) : TUMBLE_OK;
}

tumble_status run_write_contacts(const tumble_scene *scene, tumble_world *world, const char *path) {
    contact_list self = {.scene = scene};
    tumble_status status = write_list(&self, world, path);
    atomic_file_abandon(&self.file);
    free(self.firsts), free(self.patches);
    return status;
}
