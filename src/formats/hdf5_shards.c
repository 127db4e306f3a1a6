#include "formats/hdf5_shards.h"

#include "core/memory.h"
#include "formats/hdf5_call.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char LIST[] = "/Shards", FOLDER[] = "Folder", STAMPS[] = "Stamps", STAMP[] = "Stamp";

typedef struct shard_path {
    char text[PATH_MAX + NAME_MAX];
} shard_path;

static const char *last_name_in(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static shard_path folder_of(const char *index) {
    shard_path path;
    (void)snprintf(path.text, sizeof path.text, "%s" SHARDS_ENDING, index);
    return path;
}

static shard_path shard_in(const char *folder, u32 number, u64 stamp) {
    shard_path path;
    (void)snprintf(path.text, sizeof path.text, "%.*s/%03u-%016" PRIx64 ".h5", PATH_MAX, folder, number, stamp);
    return path;
}

// Writing

static tumble_status make_folder(const char *index) {
    shard_path folder = folder_of(index);
    if (mkdir(folder.text, 0777) != 0 && errno != EEXIST)
        return write_failure(folder.text, errno);
    sync_folder_of(folder.text);
    return TUMBLE_OK;
}

tumble_status shards_begin(const char *path, team *team, bool are_wanted, bool are_forced, shard_set *set) {
    *set = (shard_set){path, team, .count = 0};
    if (!team || !are_wanted)
        return TUMBLE_OK;
    u32 count = MIN(team->ranks, (u32)MOST_TAKERS); // a reader has them all open at once
    TRY(team_settle(team, team->rank ? TUMBLE_OK : make_folder(path)));
    u64 is_cut_off = team->rank < count && access(folder_of(path).text, W_OK) != 0;
    if (is_cut_off && are_forced)
        return write_failure(folder_of(path).text, errno);
    TRY(team_agree(team, TOPIC_NEWS, &is_cut_off));
    set->count = is_cut_off ? 0 : count;
    return TUMBLE_OK;
}

tumble_status shards_create_own(const shard_set *set, hdf5_layout layout, hdf5_file **shard) {
    *shard = NULL;
    if (!set->count || set->team->rank >= set->count)
        return TUMBLE_OK;
    TRY(hdf5_create(shard_in(folder_of(set->path).text, set->team->rank, 0).text, layout, shard));
    (*shard)->is_shard = true;
    return TUMBLE_OK;
}

static tumble_status commit_as_stamped(const shard_set *set, hdf5_file *shard) {
    shard_path path = shard_in(folder_of(set->path).text, set->team->rank, shard->stamp);
    memcpy(shard->output.path, path.text, strlen(shard->output.path)); // every stamp is as long
    tumble_status status = hdf5_write_attribute(shard, "/", STAMP, HDF5_U64, 1, &shard->stamp);
    if (!status)
        return hdf5_commit(shard);
    hdf5_close(shard);
    return status;
}

tumble_status shards_commit_own(shard_set *set, hdf5_file **shard) {
    if (!set->count)
        return TUMBLE_OK;
    hdf5_file *own = *shard;
    u64 stamp = own ? own->stamp : 0, *stamps;
    *shard = NULL;
    TRY(own ? commit_as_stamped(set, own) : TUMBLE_OK);
    TRY(ALLOCATE(stamps, set->team->ranks, "a list of shards"));
    tumble_status status = team_gather(set->team, TOPIC_NEWS, &stamp, sizeof stamp, stamps);
    memcpy(set->stamps, stamps, set->count * sizeof *stamps);
    free(stamps);
    return status;
}

typedef struct joining {
    const shard_set *set;
    hdf5_file *index, *shards[MOST_TAKERS];
    name_list names;
} joining;

static void map_shard(hid_t creation, hid_t whole, const char *file, const char *dataset, u64 first,
                      const hsize_t extent[2]) {
    hid_t source = H5Screate_simple(H5Sget_simple_extent_ndims(whole), extent, NULL);
    (void)H5Sselect_hyperslab(whole, H5S_SELECT_SET, (hsize_t[]){first, 0}, NULL, extent, NULL);
    (void)H5Pset_virtual(creation, whole, file, dataset, source);
    (void)H5Sclose(source);
}

// HDF5 looks for a relative name from the index's own folder.
static tumble_status join_dataset(const joining *self, const char *dataset) {
    const shard_set *set = self->set;
    u64 starts[MOST_TAKERS + 1] = {0};
    size_t width = 1;
    for (u32 i = 0; i < set->count; i++) {
        TRY(hdf5_shape(self->shards[i], dataset, &starts[i + 1], &width));
        starts[i + 1] += starts[i];
    }
    shard_path folder = folder_of(last_name_in(set->path));
    hdf5_call call;
    hdf5_enter(&call, self->index);
    hid_t type = hdf5_hold(&call, H5Dget_type(hdf5_hold(&call, H5Dopen2(self->shards[0]->id, dataset, H5P_DEFAULT))));
    hid_t whole = hdf5_hold(&call, H5Screate_simple(width == 1 ? 1 : 2, (hsize_t[]){starts[set->count], width}, NULL));
    hid_t creation = hdf5_timeless_properties(&call, H5P_DATASET_CREATE);
    for (u32 i = 0; i < set->count; i++)
        if (starts[i + 1] > starts[i])
            map_shard(creation, whole, shard_in(folder.text, i, set->stamps[i]).text, dataset, starts[i],
                      (hsize_t[]){starts[i + 1] - starts[i], width});
    if (H5Tget_class(type) == H5T_FLOAT) // what other programs read for a missing shard
        (void)H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE, &(double){NAN});
    (void)H5Sselect_all(whole);
    (void)hdf5_hold(&call, H5Dcreate2(self->index->id, dataset, type, whole, H5P_DEFAULT, creation, H5P_DEFAULT));
    return hdf5_leave(&call, dataset, TUMBLE_OK);
}

static tumble_status join_group(joining *self, const char *group) {
    name_list_free(&self->names);
    TRY(hdf5_list_datasets(self->shards[0], group, &self->names));
    for (u32 i = 0; i < self->names.count; i++) {
        char dataset[PATH_MAX];
        (void)snprintf(dataset, sizeof dataset, "%s/%s", group, self->names.names[i]);
        TRY(join_dataset(self, dataset));
    }
    return TUMBLE_OK;
}

static tumble_status join(joining *self, const char *const *groups) {
    const shard_set *set = self->set;
    shard_path folder = folder_of(set->path);
    for (u32 i = 0; i < set->count; i++)
        TRY(hdf5_open(shard_in(folder.text, i, set->stamps[i]).text, &self->shards[i]));
    for (; *groups; groups++)
        TRY(hdf5_has(self->shards[0], *groups) ? join_group(self, *groups) : TUMBLE_OK);
    TRY(hdf5_make_group(self->index, LIST));
    TRY(hdf5_write_text(self->index, LIST, FOLDER, last_name_in(folder.text)));
    return hdf5_write_attribute(self->index, LIST, STAMPS, HDF5_U64, set->count, set->stamps);
}

tumble_status shards_join(const shard_set *set, const char *const *groups, hdf5_file *index) {
    joining self = {set, index, .names = {0}};
    tumble_status status = set->count ? join(&self, groups) : TUMBLE_OK;
    for (u32 i = 0; i < set->count; i++)
        hdf5_close(self.shards[i]);
    name_list_free(&self.names);
    return status == TUMBLE_BAD_INPUT ? TUMBLE_IO_ERROR : status;
}

// A shard, or one that was being written, which the set does not have.
static bool is_stray(const shard_set *set, const char *name) {
    bool is_partial = *name == '.';
    const char *start = name + is_partial;
    if (strspn(start, "0123456789") != 3 || start[3] != '-' || strspn(start + 4, "0123456789abcdef") != 16 ||
        strcmp(start + 20, is_partial ? ".h5.partial" : ".h5") != 0)
        return false;
    u64 number = strtoull(start, NULL, 10);
    return is_partial || number >= set->count || strtoull(start + 4, NULL, 16) != set->stamps[number];
}

static tumble_status read_list(hdf5_file *index, shard_set *set) {
    size_t count = hdf5_attribute_count(index, LIST, STAMPS);
    REQUIRE(count >= 1 && count <= MOST_TAKERS, "%s: its list of shards is damaged", index->path);
    set->count = (u32)count;
    return hdf5_read_attribute(index, LIST, STAMPS, HDF5_U64, count, set->stamps);
}

static tumble_status find_needed(const char *path, shard_set *set) {
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return TUMBLE_OK;
    hdf5_file *index;
    TRY(hdf5_open(path, &index));
    tumble_status status = hdf5_has(index, LIST) ? read_list(index, set) : TUMBLE_OK;
    hdf5_close(index);
    return status;
}

tumble_status shards_sweep(const char *index) {
    shard_path path = folder_of(index);
    if (access(path.text, F_OK) != 0)
        return TUMBLE_OK;
    shard_set needed = {0};
    tumble_status unknown = find_needed(index, &needed);
    if (unknown) // a damaged index keeps all its shards
        return unknown == TUMBLE_NO_MEMORY ? unknown : TUMBLE_OK;
    DIR *folder = opendir(path.text);
    if (!folder)
        return TUMBLE_OK;
    tumble_status status = TUMBLE_OK;
    for (const struct dirent *entry = readdir(folder); entry && !status; entry = readdir(folder))
        if (is_stray(&needed, entry->d_name) && unlinkat(dirfd(folder), entry->d_name, 0) != 0 && errno != ENOENT)
            status = FAIL(TUMBLE_IO_ERROR, "cannot delete %s/%s: %s", path.text, entry->d_name, strerror(errno));
    (void)closedir(folder);
    (void)rmdir(path.text);
    return status;
}

// Reading

static shard_path beside(const char *index, const char *name) {
    shard_path path;
    (void)snprintf(path.text, sizeof path.text, "%.*s%s", (int)(last_name_in(index) - index), index, name);
    return path;
}

// As HDF5 does, this looks beside the index and then beside what it is a link to.
static tumble_status find_folder(hdf5_file *index, shard_path *folder) {
    char *name, target[PATH_MAX];
    TRY(hdf5_read_text(index, LIST, FOLDER, &name));
    *folder = beside(index->path, name);
    if (access(folder->text, F_OK) != 0 && realpath(index->path, target) &&
        access(beside(target, name).text, F_OK) == 0)
        *folder = beside(target, name);
    free(name);
    return TUMBLE_OK;
}

static tumble_status check_stamp(hdf5_file *shard, u64 expected) {
    u64 stamp = ~expected;
    if (hdf5_attribute_count(shard, "/", STAMP) == 1)
        TRY(hdf5_read_attribute(shard, "/", STAMP, HDF5_U64, 1, &stamp));
    REQUIRE(stamp == expected, "%s is not the shard that was written under that name", shard->path);
    return TUMBLE_OK;
}

static tumble_status read_through(hdf5_file *shard, const char *dataset) {
    enum { ROWS = 16384 };
    u64 rows;
    size_t width;
    double *values;
    TRY(hdf5_shape(shard, dataset, &rows, &width));
    TRY(ALLOCATE(values, MIN(rows, ROWS) * width, "a shard"));
    tumble_status status = TUMBLE_OK;
    for (u64 first = 0; first < rows && !status; first += ROWS)
        status = hdf5_read_rows(shard, dataset, HDF5_F64, first, MIN(rows - first, ROWS), width, values);
    free(values);
    return status;
}

// With a `dataset`, each shard that has it must give all its rows.
static tumble_status check_each(hdf5_file *index, const char *dataset) {
    shard_path folder;
    shard_set set = {0};
    TRY(read_list(index, &set));
    TRY(find_folder(index, &folder));
    for (u32 i = 0; i < set.count; i++) {
        hdf5_file *shard;
        tumble_status status = hdf5_open(shard_in(folder.text, i, set.stamps[i]).text, &shard);
        if (!status)
            status = check_stamp(shard, set.stamps[i]);
        if (!status && dataset && hdf5_has(index, dataset) && hdf5_has(shard, dataset))
            status = read_through(shard, dataset);
        hdf5_close(shard);
        if (status)
            error_prefix("%s: it is an index, and needs its %u shards", index->path, set.count);
        TRY(status);
    }
    return TUMBLE_OK;
}

tumble_status shards_check(hdf5_file *index) {
    index->is_index = hdf5_has(index, LIST);
    return index->is_index ? check_each(index, NULL) : TUMBLE_OK;
}

tumble_status shards_blame(hdf5_file *index, const char *dataset, tumble_status status) {
    tumble_status found = status == TUMBLE_BAD_INPUT && index->is_index ? check_each(index, dataset) : TUMBLE_OK;
    return found ? found : status;
}
