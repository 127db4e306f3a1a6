// Totals and bounds of a snapshot.
#include "core/portable.h"
#include "core/sized.h"
#include "formats/snapshot_reader.h"

// Kahan's sum, so that a billion equal masses still add up to the last digit.
static void add_mass(double mass, double *total, double *lost) {
    double term = mass - *lost, sum = *total + term;
    *lost = isfinite(sum) ? (sum - *total) - term : 0;
    *total = sum;
}

static void add_chunk(tumble_snapshot_summary *summary, const tumble_chunk *chunk, double *lost_mass) {
    for (size_t i = 0; i < chunk->count; i++, summary->count++) {
        for (size_t axis = 0; axis < 3; axis++) {
            double at = chunk->positions[3 * i + axis];
            summary->min[axis] = summary->count ? MIN(summary->min[axis], at) : at;
            summary->max[axis] = summary->count ? MAX(summary->max[axis], at) : at;
        }
        if (chunk->masses)
            add_mass(chunk->masses[i], &summary->mass, lost_mass);
        uint32_t type = chunk->types ? chunk->types[i] : TUMBLE_TYPE_DARK;
        if (type < TUMBLE_COUNTED_TYPES)
            summary->type_counts[type]++;
    }
}

static tumble_status summarise(tumble_reader *reader, tumble_snapshot_summary *summary) {
    const snapshot_header *header = reader_header(reader);
    summary->format = header->def.format;
    summary->columns = header->def.columns;
    summary->has_time = header->has_time;
    summary->time = header->def.time;
    memcpy(summary->layout, header->layout, sizeof summary->layout);
    tumble_chunk chunk = tumble_default_chunk();
    double lost_mass = 0;
    do {
        TRY(tumble_reader_next(reader, &chunk));
        add_chunk(summary, &chunk, &lost_mass);
    } while (chunk.count > 0);
    return TUMBLE_OK;
}

tumble_status tumble_summarise_snapshot(const char *path, tumble_format format, tumble_snapshot_summary *summary) {
    tumble_snapshot_summary ours = tumble_default_snapshot_summary();
    TRY(sized_write(summary, &ours, "tumble_snapshot_summary"));
    tumble_reader *reader;
    TRY(tumble_reader_open(path, format, &reader));
    tumble_status status = summarise(reader, &ours);
    tumble_reader_close(reader);
    return status ? status : sized_write(summary, &ours, "tumble_snapshot_summary");
}
