// `tumble info` for a mesh.
#include "command.h"

#include <inttypes.h>

static void print_as_json(const char *format, const tumble_mesh_info *info) {
    printf("{\"format\": \"%s\", \"vertices\": %" PRIu64 ", \"triangles\": %" PRIu64 ", \"skipped_triangles\": %" PRIu64
           ", \"closed\": %s, \"open_edges\": %" PRIu64 ", \"area\": ",
           format, info->vertex_count, info->triangle_count, info->skipped_triangles, info->closed ? "true" : "false",
           info->open_edges);
    print_json_number(info->area);
    if (info->closed) {
        (void)fputs(", \"volume\": ", stdout);
        print_json_number(info->volume);
        (void)fputs(", ", stdout);
        print_json_vector("centre", info->centre);
        (void)fputs(", ", stdout);
        print_json_vector("principal_moments", info->principal_moments);
    }
    print_json_bounds(info->min, info->max);
    puts("}");
}

// Files are read as floats, which hold about seven digits.
static void print_as_text(const char *format, const tumble_mesh_info *info) {
    printf("format     %s\nvertices   %" PRIu64 "\ntriangles  %" PRIu64 "\n", format, info->vertex_count,
           info->triangle_count);
    if (info->closed)
        puts("closed     yes");
    else
        printf("closed     no: %" PRIu64 " edges border a hole\n", info->open_edges);
    printf("area       %.7g\n", info->area);
    if (info->closed) {
        const double *centre = info->centre, *moments = info->principal_moments;
        printf("volume     %.7g\ncentre     %.7g, %.7g, %.7g\n", info->volume, centre[0], centre[1], centre[2]);
        printf("moments    %.7g, %.7g, %.7g (principal, per unit mass)\n", moments[0], moments[1], moments[2]);
    }
    for (int axis = 0; axis < 3; axis++)
        printf("%c          %.7g to %.7g\n", 'x' + axis, info->min[axis], info->max[axis]);
}

tumble_status describe_mesh(const char *path, tumble_mesh_format format, bool json) {
    tumble_mesh *mesh;
    tumble_mesh_info info = tumble_default_mesh_info();
    tumble_status status = tumble_mesh_read(path, format, 1, &mesh);
    if (!status)
        status = tumble_mesh_get_info(mesh, &info);
    tumble_mesh_destroy(mesh);
    if (status)
        return status;
    if (info.skipped_triangles > 0)
        report_error(EXIT_DONE, "warning: %s: skipped triangles that have no area or are repeats: %" PRIu64, path,
                     info.skipped_triangles);
    (json ? print_as_json : print_as_text)(tumble_mesh_format_name(format), &info);
    return TUMBLE_OK;
}
