// LAMMPS's chute benchmark, from its data file, tiled across the slope and along it.
#include "grains.h"

#include <math.h>
#include <stdlib.h>

static const double WIDTH = 40, DEPTH = 20, SLOPE = 26 * M_PI / 180;
enum { FROZEN_TYPE = 2 };

// The grains of one kind, fixed or free, in every tile.
typedef struct columns {
    double *positions, *velocities, *spins, *radii, *masses;
    size_t count, room;
} columns;

static void add_copies(columns *all, const tumble_chunk *chunk, size_t i, uint64_t across, uint64_t tiles) {
    for (uint64_t tile = 0; tile < tiles && all->count < all->room; tile++, all->count++) {
        uint64_t row = tile / across;
        const double shift[] = {WIDTH * (double)(tile % across), DEPTH * (double)row, 0};
        for (size_t axis = 0; axis < 3; axis++) {
            all->positions[3 * all->count + axis] = chunk->positions[3 * i + axis] + shift[axis];
            all->velocities[3 * all->count + axis] = chunk->velocities ? chunk->velocities[3 * i + axis] : 0;
            all->spins[3 * all->count + axis] = chunk->spins ? chunk->spins[3 * i + axis] : 0;
        }
        all->radii[all->count] = chunk->radii ? chunk->radii[i] : 0;
        all->masses[all->count] = chunk->masses ? chunk->masses[i] : 0;
    }
}

static tumble_status add_kind(tumble_world *world, const grain_case *chosen, uint64_t across, bool is_fixed,
                              double *memory) {
    size_t room = chosen->count;
    columns all = {memory, memory + 3 * room, memory + 6 * room, memory + 9 * room, memory + 10 * room, 0, room};
    tumble_reader *reader = NULL;
    tumble_chunk chunk = tumble_default_chunk();
    tumble_status status = tumble_reader_open(chosen->chute_file, TUMBLE_FORMAT_LAMMPS, &reader);
    while (!status && !(status = tumble_reader_next(reader, &chunk)) && chunk.count)
        for (size_t i = 0; i < chunk.count; i++)
            if ((chunk.types && chunk.types[i] == FROZEN_TYPE) == is_fixed)
                add_copies(&all, &chunk, i, across, chosen->count / CHUTE_GRAINS);
    tumble_reader_close(reader);
    tumble_grains_def def = tumble_default_grains();
    def.count = all.count;
    def.positions = all.positions, def.velocities = all.velocities, def.spins = all.spins;
    def.radii = all.radii, def.masses = all.masses;
    def.fixed = is_fixed;
    return status ? status : tumble_add_grains(world, &def, NULL);
}

tumble_status build_chute(tumble_world *world, const grain_case *chosen) {
    uint64_t tiles = chosen->count / CHUTE_GRAINS, across = (uint64_t)ceil(sqrt((double)tiles / 2));
    while (tiles % across)
        across--;
    uint64_t deep = tiles / across;
    tumble_domain_def domain = tumble_default_domain();
    domain.min[0] = domain.min[1] = 0;
    domain.max[0] = WIDTH * (double)across, domain.max[1] = DEPTH * (double)deep;
    domain.periodic[0] = domain.periodic[1] = true;
    tumble_material_def glass = tumble_default_material();
    glass.name = "default";
    glass.friction = 0.5;
    tumble_contact_def contact = tumble_default_contact();
    contact.model = TUMBLE_CONTACT_HOOKE;
    contact.stiffness = 2e5, contact.damping = 50, contact.tangential_damping = 0;
    contact.allow_tension = true;
    double *memory = calloc(11 * chosen->count, sizeof *memory);
    tumble_status status = memory ? tumble_set_domain(world, &domain) : TUMBLE_NO_MEMORY;
    if (!status && !(status = tumble_set_material(world, &glass)) && !(status = tumble_set_contact(world, &contact)) &&
        !(status = tumble_set_time_step(world, 1e-4)) &&
        !(status = tumble_set_uniform_gravity(world, 0, (const double[]){sin(SLOPE), 0, -cos(SLOPE)})) &&
        !(status = add_kind(world, chosen, across, false, memory)))
        status = add_kind(world, chosen, across, true, memory);
    free(memory);
    return status;
}
