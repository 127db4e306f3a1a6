// The `clusters` probe.
#include "core/memory.h"
#include "scene/run/rows.h"
#include "scene/run/table.h"

const char clusters_header[] = TABLE_START "rank,clusters,first,count,mass,bound_mass,x,y,z,vx,vy,vz,wx,wy,wz,a,b,c\n";

tumble_status write_cluster_rows(const row_source *from, const scene_probe *probe) {
    tumble_clusters_def def = tumble_default_clusters();
    tumble_cluster found[TUMBLE_MAX_BOUND_CLUSTERS] = {{.size = sizeof *found}};
    size_t count;
    def.gap = probe->gap, def.world_index = (int32_t)from->index;
    TRY(tumble_find_clusters(from->world, &def, found, probe->largest, &count));
    for (size_t i = 0; i < MIN(count, probe->largest); i++) {
        const tumble_cluster *own = found + i;
        const double row[] = {(double)i + 1,      (double)count, (double)own->first,
                              (double)own->count, own->mass,     own->bound_mass};
        const double *vectors[] = {own->centre, own->velocity, own->spin, own->semi_axes};
        write_row_start(from);
        write_csv_numbers(from->stream, row, COUNT_OF(row));
        for (size_t part = 0; part < COUNT_OF(vectors); part++)
            write_csv_numbers(from->stream, vectors[part], 3);
        (void)fputc('\n', from->stream);
    }
    return TUMBLE_OK;
}
