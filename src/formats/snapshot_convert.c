// From one format to another, a chunk at a time.
#include "core/error.h"
#include "tumble/snapshot.h"

static tumble_status copy_chunks(tumble_reader *reader, tumble_writer *writer) {
    tumble_chunk chunk = tumble_default_chunk();
    do {
        TRY(tumble_reader_next(reader, &chunk));
        TRY(tumble_writer_add(writer, &chunk));
    } while (chunk.count > 0);
    return TUMBLE_OK;
}

static tumble_status copy_snapshot(tumble_reader *reader, const char *to, tumble_format format) {
    tumble_snapshot_def def = tumble_default_snapshot();
    TRY(tumble_reader_describe(reader, &def));
    def.format = format;
    tumble_writer *writer;
    TRY(tumble_writer_begin(to, &def, &writer));
    tumble_status status = copy_chunks(reader, writer);
    if (!status)
        return tumble_writer_finish(writer);
    tumble_writer_abandon(writer);
    return status;
}

tumble_status tumble_convert_snapshot(const char *from, tumble_format from_format, const char *to,
                                      tumble_format to_format) {
    if (to_format == TUMBLE_FORMAT_AUTO)
        TRY(tumble_format_from_extension(to, &to_format));
    tumble_reader *reader;
    TRY(tumble_reader_open(from, from_format, &reader));
    tumble_status status = copy_snapshot(reader, to, to_format);
    tumble_reader_close(reader);
    return status;
}
