#include "formats/hdf5_call.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

static void stop_printing_errors(void) {
    (void)H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

// HDF5 1.10 loses an object header whose checksum is wrong, and then prints "infinite loop closing library" when the
// program exits. Handlers registered later run earlier, so this one comes before HDF5's own.
static void keep_quiet_at_exit(void) {
    static bool is_arranged; // under the lock
    is_arranged = is_arranged || atexit(stop_printing_errors) == 0;
}

static herr_t note_innermost(unsigned depth, const H5E_error2_t *error, void *data) {
    hdf5_call *call = data;
    if (depth == 0 && !call->cause[0])
        (void)snprintf(call->cause, sizeof call->cause, "%s", error->desc && *error->desc ? error->desc : "failed");
    if (error->desc && strstr(error->desc, "metadata checksum"))
        keep_quiet_at_exit();
    return 0;
}

static herr_t catch_error(hid_t stack, void *call) {
    return H5Ewalk2(stack, H5E_WALK_UPWARD, note_innermost, call);
}

void hdf5_enter(hdf5_call *call, hdf5_file *file) {
    *call = (hdf5_call){.file = file};
    (void)pthread_mutex_lock(&library_lock);
    (void)H5Eget_auto2(H5E_DEFAULT, &call->hosts_handler, &call->hosts_data);
    (void)H5Eset_auto2(H5E_DEFAULT, catch_error, call);
}

hid_t hdf5_hold(hdf5_call *call, hid_t id) {
    if (id >= 0)
        call->held[call->held_count++] = id;
    return id;
}

void hdf5_leave_quietly(hdf5_call *call) {
    while (call->held_count > 0)
        (void)H5Idec_ref(call->held[--call->held_count]);
    // An error left on a thread's stack makes HDF5 complain when the program exits.
    (void)H5Eclear2(H5E_DEFAULT);
    (void)H5Eset_auto2(H5E_DEFAULT, call->hosts_handler, call->hosts_data);
    (void)pthread_mutex_unlock(&library_lock);
}

tumble_status hdf5_leave(hdf5_call *call, const char *object, tumble_status status) {
    const hdf5_file *file = call->file;
    hdf5_leave_quietly(call);
    if (file->sink.failure)
        return write_failure(file->path, file->sink.failure);
    if (call->cause[0] && file->writing)
        return FAIL(TUMBLE_IO_ERROR, "cannot write %s to %s (HDF5: %s)", object, file->path, call->cause);
    if (call->cause[0])
        return FAIL(TUMBLE_BAD_INPUT, "%s: cannot read %s, which is missing, cut short or damaged (HDF5: %s)",
                    file->path, object, call->cause);
    if (status)
        error_prefix("%s", file->path);
    return status;
}

hid_t hdf5_native_type(hdf5_type type) {
    const hid_t types[] = {
        [HDF5_U8] = H5T_NATIVE_UINT8,   [HDF5_I32] = H5T_NATIVE_INT32,  [HDF5_U32] = H5T_NATIVE_UINT32,
        [HDF5_I64] = H5T_NATIVE_INT64,  [HDF5_U64] = H5T_NATIVE_UINT64, [HDF5_F32] = H5T_NATIVE_FLOAT,
        [HDF5_F64] = H5T_NATIVE_DOUBLE,
    };
    return types[type];
}

hid_t hdf5_timeless_properties(hdf5_call *call, hid_t class_id) {
    hid_t properties = hdf5_hold(call, H5Pcreate(class_id));
    (void)H5Pset_obj_track_times(properties, false);
    return properties;
}
