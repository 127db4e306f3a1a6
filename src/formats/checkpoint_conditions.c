// Materials, the contact model, the domain, block steps, clump templates and flow planes in a checkpoint.
#include "formats/checkpoint_slices.h"

static const table_layout CONTACT = {
    .dataset = "/conditions/contact",
    sizeof(tumble_contact_def),
    {WORDS(tumble_contact_def, model), FLAGS(tumble_contact_def, allow_tension), DOUBLES(tumble_contact_def, stiffness),
     DOUBLES(tumble_contact_def, tangential_stiffness), DOUBLES(tumble_contact_def, damping),
     DOUBLES(tumble_contact_def, tangential_damping), DOUBLES(tumble_contact_def, shear),
     DOUBLES(tumble_contact_def, attraction)}};
#define SURFACE(type)                                                                     \
    DOUBLES(type, restitution), DOUBLES(type, friction), DOUBLES(type, rolling_friction), \
        DOUBLES(type, twisting_friction), DOUBLES(type, surface_energy), DOUBLES(type, cohesion_strength)
static const table_layout MATERIALS = {.dataset = "/conditions/materials",
                                       sizeof(tumble_material_def),
                                       {DOUBLES(tumble_material_def, density), DOUBLES(tumble_material_def, young),
                                        DOUBLES(tumble_material_def, poisson), SURFACE(tumble_material_def),
                                        DOUBLES(tumble_material_def, restitution_speed),
                                        DOUBLES(tumble_material_def, restitution_exponent)}};
static const table_layout USES = {.dataset = "/conditions/material_uses",
                                  sizeof(material_use),
                                  {DOUBLES(material_use, least_mass), DOUBLES(material_use, least_mass_by_radius),
                                   FLAGS(material_use, has_grains), FLAGS(material_use, is_used)}};
static const table_layout PAIRS = {
    .dataset = "/conditions/pairs",
    sizeof(pair_override),
    {WORDS(pair_override, materials), SURFACE(pair_override), DOUBLES(pair_override, by_speed)}};
static const table_layout DOMAIN = {.dataset = "/conditions/domain",
                                    sizeof(tumble_domain_def),
                                    {DOUBLES(tumble_domain_def, min), DOUBLES(tumble_domain_def, max),
                                     FLAGS(tumble_domain_def, periodic), FLAGS(tumble_domain_def, remove_outside),
                                     DOUBLES(tumble_domain_def, strain_rate), DOUBLES(tumble_domain_def, orbit),
                                     WORDS(tumble_domain_def, ghosts)}};
static const table_layout BLOCKS = {.dataset = "/conditions/blocks",
                                    sizeof(tumble_blocks_def),
                                    {WORDS(tumble_blocks_def, levels), DOUBLES(tumble_blocks_def, accuracy)}};
static const table_layout RECORDS = {
    .dataset = "/conditions/records",
    sizeof(granular),
    {FLAGS(granular, has_grains), DOUBLES(granular, shear_start), DOUBLES(granular, shear_start_time),
     DOUBLES(granular, elapsed), DOUBLES(granular, extremes.least_radius), DOUBLES(granular, extremes.largest_radius),
     DOUBLES(granular, extremes.largest_diameter), DOUBLES(granular, extremes.per_mass)}};
static const table_layout TEMPLATES = {
    .dataset = "/conditions/clumps", sizeof(clump_template), {WORDS(clump_template, member_count)}};
static const table_layout SPHERES = {
    .dataset = "/conditions/clump_spheres", sizeof(double[4]), {{0, 4, FIELD_DOUBLES}}};
static const table_layout PLANES = {.dataset = "/conditions/flow_planes",
                                    sizeof(flow_plane),
                                    {DOUBLES(flow_plane, point), DOUBLES(flow_plane, normal), WORDS(flow_plane, world),
                                     WORDS(flow_plane, count), WORDS(flow_plane, mass)}};
static const char *const NAMES = "/conditions/material_names";

tumble_status checkpoint_write_conditions(checkpoint_file *file, const tumble_world *world) {
    const materials *materials = &world->materials;
    const granular *grains = &world->granular;
    flow_plane planes[TUMBLE_MAX_FLOW_PLANES];
    if (grains->flow_plane_count)
        TRY(buffer_read(grains->solver.flow_planes.buffer, 0, grains->flow_plane_count, planes));
    TRY(file->slice ? slices_pool_planes(world, planes) : TUMBLE_OK);
    if (!file->file)
        return TUMBLE_OK;
    TRY(hdf5_make_group(file->file, "/conditions"));
    TRY(hdf5_write_names(file->file, NAMES, (const char *const *)materials->names.names, materials->names.count));
    TRY(checkpoint_write_table(file, &CONTACT, &materials->contact, 1));
    TRY(checkpoint_write_table(file, &MATERIALS, materials->defs, materials->names.count));
    TRY(checkpoint_write_table(file, &USES, materials->uses, materials->names.count));
    TRY(checkpoint_write_table(file, &PAIRS, materials->overrides, materials->override_count));
    TRY(checkpoint_write_table(file, &DOMAIN, &grains->domain, 1));
    TRY(checkpoint_write_table(file, &BLOCKS, &world->blocks.def, 1));
    TRY(checkpoint_write_table(file, &RECORDS, grains, 1));
    TRY(checkpoint_write_table(file, &TEMPLATES, grains->templates, grains->template_count));
    TRY(checkpoint_write_table(file, &SPHERES, grains->given_spheres, grains->member_count));
    return checkpoint_write_table(file, &PLANES, planes, grains->flow_plane_count);
}

typedef struct tables {
    name_list names;
    tumble_material_def *materials;
    material_use *uses;
    pair_override *pairs;
    clump_template *templates;
    double *spheres;
    flow_plane *planes;
    size_t material_count, use_count, pair_count, template_count, sphere_count, plane_count;
    tumble_contact_def contact;
    tumble_domain_def domain;
    tumble_blocks_def blocks;
} tables;

static tumble_status restore_materials(tumble_world *world, tables *read) {
    REQUIRE(read->material_count == read->names.count && read->use_count == read->names.count,
            "its tables of materials differ in length");
    TRY(tumble_set_contact(world, &read->contact));
    for (size_t i = 0; i < read->material_count; i++) {
        read->materials[i].size = sizeof read->materials[i];
        read->materials[i].name = read->names.names[i];
        TRY(tumble_set_material(world, &read->materials[i]));
        REQUIRE(world->materials.names.count == i + 1, "two of its materials have one name");
        world->materials.uses[i] = read->uses[i];
    }
    for (const pair_override *own = read->pairs; own < read->pairs + read->pair_count; own++) {
        REQUIRE(MAX(own->materials[0], own->materials[1]) < read->names.count,
                "a pair names a material that does not exist");
        tumble_pair_def def = {sizeof def,
                               {read->names.names[own->materials[0]], read->names.names[own->materials[1]]},
                               own->restitution,
                               own->friction,
                               own->rolling_friction,
                               own->twisting_friction,
                               own->surface_energy,
                               own->cohesion_strength,
                               own->by_speed.reference_speed,
                               own->by_speed.exponent};
        TRY(tumble_set_pair(world, &def));
    }
    return TUMBLE_OK;
}

static tumble_status restore(tumble_world *world, tables *read) {
    TRY(restore_materials(world, read));
    TRY(tumble_set_domain(world, &read->domain));
    TRY(tumble_set_blocks(world, &read->blocks));
    for (size_t i = 0, first = 0; i < read->template_count; first += read->templates[i++].member_count) {
        int32_t number;
        REQUIRE(read->templates[i].member_count <= read->sphere_count - first,
                "a clump has more spheres than are stored");
        TRY(tumble_add_clump(world, read->spheres + 4 * first, read->templates[i].member_count, &number));
    }
    for (const flow_plane *plane = read->planes; plane < read->planes + read->plane_count; plane++) {
        u32 number;
        double point[3], normal[3];
        vec3_store(point, plane->point), vec3_store(normal, plane->normal);
        TRY(tumble_add_flow_plane(world, (i32)plane->world, point, normal, &number));
        TRY(buffer_write(world->granular.solver.flow_planes.buffer, number, 1, plane));
    }
    return TUMBLE_OK;
}

static tumble_status read_tables(checkpoint_file *file, tumble_world *world, tables *read) {
    TRY(hdf5_read_names(file->file, NAMES, &read->names));
    TRY(checkpoint_read_row(file, &CONTACT, &read->contact));
    TRY(checkpoint_read_table(file, &MATERIALS, &read->materials, &read->material_count));
    TRY(checkpoint_read_table(file, &USES, &read->uses, &read->use_count));
    TRY(checkpoint_read_table(file, &PAIRS, &read->pairs, &read->pair_count));
    TRY(checkpoint_read_row(file, &DOMAIN, &read->domain));
    if (!file->is_older)
        TRY(checkpoint_read_row(file, &BLOCKS, &read->blocks));
    TRY(checkpoint_read_table(file, &TEMPLATES, &read->templates, &read->template_count));
    TRY(checkpoint_read_table(file, &SPHERES, &read->spheres, &read->sphere_count));
    TRY(checkpoint_read_table(file, &PLANES, &read->planes, &read->plane_count));
    TRY(checkpoint_blame(file, restore(world, read)));
    return checkpoint_read_row(file, &RECORDS, &world->granular);
}

tumble_status checkpoint_read_conditions(checkpoint_file *file, tumble_world *world) {
    tables read = {
        .contact = tumble_default_contact(), .domain = tumble_default_domain(), .blocks = tumble_default_blocks()};
    tumble_status status = read_tables(file, world, &read);
    name_list_free(&read.names);
    void *arrays[] = {read.materials, read.uses, read.pairs, read.templates, read.spheres, read.planes};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    return status;
}
