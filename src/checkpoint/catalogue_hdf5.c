#include "checkpoint/catalogue.h"

#include "regions/region.h"

#include <hdf5.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1, TEXT_SIZE = 200 };
static const char VERSION_ATTRIBUTE[] = "viewshed_checkpoint";
static const char ORIGIN_ATTRIBUTE[] = "origin";
static const char CHECKSUM_ATTRIBUTE[] = "checksum";

bool vs__catalogue_supported(void) { return true; }

/* ---- Using HDF5 ------------------------------------------------------------------------------ */

/* HDF5 is not always built for threads, and a process may have several runtimes. */
static pthread_mutex_t hdf5_lock = PTHREAD_MUTEX_INITIALIZER;

/* While a session lasts, HDF5's first complaint is kept here and not printed. */
typedef struct session {
    char complaint[TEXT_SIZE];
    bool truncated;
    H5E_auto2_t program_handler;
    void *program_context;
} session;

static herr_t keep_innermost(unsigned depth, const H5E_error2_t *error, void *context) {
    session *s = context;
    if (depth == 0 && error->desc) snprintf(s->complaint, sizeof s->complaint, "%s", error->desc);
    s->truncated |= error->min_num == H5E_TRUNCATED;
    return 0;
}

static herr_t on_complaint(hid_t stack, void *context) {
    const session *s = context;
    return s->complaint[0] ? 0 : H5Ewalk2(stack, H5E_WALK_UPWARD, keep_innermost, context);
}

static void begin_session(session *s) {
    *s = (session){.truncated = false};
    pthread_mutex_lock(&hdf5_lock);
    H5Eget_auto2(H5E_DEFAULT, &s->program_handler, &s->program_context);
    H5Eset_auto2(H5E_DEFAULT, on_complaint, s);
}

static void end_session(const session *s) {
    H5Eset_auto2(H5E_DEFAULT, s->program_handler, s->program_context);
    pthread_mutex_unlock(&hdf5_lock);
}

/* HDF5's calls fail when given the handle of one that failed, so only the last needs a test. */
static void release(hid_t handle) {
    if (handle >= 0) H5Idec_ref(handle);
}

static hid_t number_type(vs_type type) {
    const hid_t all[] = {
        [VS_INT8] = H5T_NATIVE_INT8,   [VS_UINT8] = H5T_NATIVE_UINT8,
        [VS_INT16] = H5T_NATIVE_INT16, [VS_UINT16] = H5T_NATIVE_UINT16,
        [VS_INT32] = H5T_NATIVE_INT32, [VS_UINT32] = H5T_NATIVE_UINT32,
        [VS_INT64] = H5T_NATIVE_INT64, [VS_UINT64] = H5T_NATIVE_UINT64,
        [VS_FLOAT] = H5T_NATIVE_FLOAT, [VS_DOUBLE] = H5T_NATIVE_DOUBLE,
    };
    return all[type];
}

static hid_t element_type(const vs_dataset *dataset) {
    if (dataset->type == VS_BYTES) return H5Tcreate(H5T_OPAQUE, dataset->element_size);
    return H5Tcopy(number_type(dataset->type));
}

/* ---- Building -------------------------------------------------------------------------------- */

static void *grow_image(void *bytes, size_t size, H5FD_file_image_op_t why, void *context) {
    (void)why;
    void *grown = realloc(bytes, size);
    if (grown) *(vs_image *)context = (vs_image){grown, size};
    return grown;
}

static herr_t keep_image(void *bytes, H5FD_file_image_op_t why, void *context) {
    (void)bytes, (void)why, (void)context;
    return 0;
}

static void *share_context(void *context) { return context; }

static herr_t keep_context(void *context) {
    (void)context;
    return 0;
}

/* A file in memory grows only as far as it is written. All that HDF5 writes goes into one block at
 * the start, so the datasets' values, which come after it, take no memory. */
static hid_t create_in_memory(const vs_catalogue *catalogue, vs_image *image) {
    hsize_t room = 1024;
    for (int i = 0; i < catalogue->count; i++)
        room += 768 + 4 * strlen(catalogue->datasets[i].name);
    if (catalogue->count > 8) room += 4096; /* for the index that a longer list gets */
    H5FD_file_image_callbacks_t callbacks = {.image_realloc = grow_image,
                                             .image_free = keep_image,
                                             .udata_copy = share_context,
                                             .udata_free = keep_context,
                                             .udata = image};
    hid_t creation = H5Pcreate(H5P_FILE_CREATE), access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_obj_track_times(creation, false);
    H5Pset_fapl_core(access, 1, false);
    H5Pset_file_image_callbacks(access, &callbacks);
    H5Pset_meta_block_size(access, room);
    H5Pset_small_data_block_size(access, 0);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18); /* the first with checksums */
    /* HDF5 would first read any real file of this name. */
    hid_t file = H5Fcreate("/", H5F_ACC_TRUNC, creation, access);
    release(creation);
    release(access);
    return file;
}

/* A count of 0 means one value that is not in a list. */
static void write_attribute(hid_t owner, const char *name, hid_t type, int count,
                            const void *values) {
    hid_t space = H5Screate_simple(count > 0, &(hsize_t){(hsize_t)count}, NULL);
    hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(attribute, type, values);
    release(attribute);
    release(space);
}

/* Returns the offset of the dataset's values. */
static uint64_t list_dataset(hid_t file, const vs_dataset *dataset, uint64_t checksum) {
    const vs_box *bounds = &dataset->bounds;
    hsize_t shape[VS_MAX_DIMS];
    for (int axis = 0; axis < bounds->dims; axis++)
        shape[axis] = (hsize_t)(bounds->hi[axis] - bounds->lo[axis]);
    hid_t space = H5Screate_simple(bounds->dims, shape, NULL), type = element_type(dataset);
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(creation, false);
    H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);

    hid_t made = H5Dcreate2(file, dataset->name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    write_attribute(made, ORIGIN_ATTRIBUTE, H5T_NATIVE_INT64, bounds->dims, bounds->lo);
    write_attribute(made, CHECKSUM_ATTRIBUTE, H5T_NATIVE_UINT64, 0, &checksum);
    uint64_t offset = vs__dataset_bytes(dataset) > 0 ? H5Dget_offset(made) : 0;
    release(made);
    release(creation);
    release(type);
    release(space);
    return offset;
}

/* Takes in the spare room too, so that the seal covers every byte that is not a value. */
static bool pad_to_values(const vs_catalogue *catalogue, vs_image *image, vs_failure *failure) {
    size_t used = image->size, values = SIZE_MAX;
    for (int i = 0; i < catalogue->count; i++)
        if (catalogue->offsets[i] != 0) values = VS_LEAST(values, catalogue->offsets[i]);
    if (values == SIZE_MAX) return true;
    if (values < used) return vs__file_failed(failure, "HDF5 has no room to list the fields");
    if (!grow_image(image->bytes, values, H5FD_FILE_IMAGE_OP_NO_OP, image))
        return vs__out_of_memory(failure);
    memset((char *)image->bytes + used, 0, values - used);
    return true;
}

bool vs__catalogue_build(vs_catalogue *catalogue, vs_image *image, vs_failure *failure) {
    session s;
    begin_session(&s);
    *image = (vs_image){NULL, 0};
    hid_t file = create_in_memory(catalogue, image);
    write_attribute(file, VERSION_ATTRIBUTE, H5T_NATIVE_INT64, 0, &(int64_t){FORMAT_VERSION});
    for (int i = 0; i < catalogue->count; i++)
        catalogue->offsets[i] =
            list_dataset(file, &catalogue->datasets[i], catalogue->checksums[i]);
    release(file);
    end_session(&s);

    if (s.complaint[0]) return vs__file_failed(failure, "HDF5: %s", s.complaint);
    return pad_to_values(catalogue, image, failure);
}

/* ---- Reading --------------------------------------------------------------------------------- */

/* False if there is no such attribute, with this many values. */
static bool read_attribute(hid_t owner, const char *name, hid_t type, int count, void *values) {
    if (H5Aexists(owner, name) <= 0) return false;
    hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    bool read =
        H5Sget_simple_extent_npoints(space) == count && H5Aread(attribute, type, values) >= 0;
    release(space);
    release(attribute);
    return read;
}

static void describe_type(hid_t type, char text[TEXT_SIZE]) {
    const char *kind = H5Tget_class(type) == H5T_OPAQUE ? "" : "foreign ";
    snprintf(text, TEXT_SIZE, "%s%zu-byte elements", kind, H5Tget_size(type));
    for (vs_type known = VS_INT8; known <= VS_DOUBLE; known++)
        if (H5Tequal(type, number_type(known)) > 0)
            snprintf(text, TEXT_SIZE, "%s", vs__type_name(known));
}

static bool read_bounds(hid_t saved, vs_box *bounds) {
    hsize_t shape[H5S_MAX_RANK];
    hid_t space = H5Dget_space(saved);
    bounds->dims = H5Sget_simple_extent_dims(space, shape, NULL);
    release(space);
    if (bounds->dims < 1 || bounds->dims > VS_MAX_DIMS ||
        !read_attribute(saved, ORIGIN_ATTRIBUTE, H5T_NATIVE_INT64, bounds->dims, bounds->lo))
        return false;
    for (int axis = 0; axis < bounds->dims; axis++)
        bounds->hi[axis] = (int64_t)((uint64_t)bounds->lo[axis] + shape[axis]);
    return true;
}

static bool check_match(hid_t saved, const vs_box *bounds, const vs_dataset *wanted,
                        vs_failure *failure) {
    char type[2][TEXT_SIZE];
    const vs_box_text box[2] = {vs__box_text(bounds), vs__box_text(&wanted->bounds)};
    hid_t types[2] = {H5Dget_type(saved), element_type(wanted)};
    for (int side = 0; side < 2; side++) {
        describe_type(types[side], type[side]);
        release(types[side]);
    }
    if (strcmp(type[0], type[1]) == 0 && strcmp(box[0].text, box[1].text) == 0) return true;
    if (!wanted->field)
        return vs__file_failed(failure,
                               "its blob has %" PRId64 " bytes, and the program's has %" PRId64,
                               bounds->hi[0], wanted->bounds.hi[0]);
    return vs__file_failed(failure, "its field '%s' is %s on %s, and the program's is %s on %s",
                           wanted->name, type[0], box[0].text, type[1], box[1].text);
}

static bool find_dataset(hid_t file, vs_catalogue *catalogue, int i, vs_failure *failure) {
    const vs_dataset *wanted = &catalogue->datasets[i];
    if (H5Lexists(file, wanted->name, H5P_DEFAULT) <= 0)
        return wanted->field ? vs__file_failed(failure, "it has no field '%s'", wanted->name)
                             : vs__file_failed(failure, "it has no blob");

    hid_t saved = H5Dopen2(file, wanted->name, H5P_DEFAULT);
    vs_box bounds;
    catalogue->offsets[i] = vs__dataset_bytes(wanted) > 0 ? H5Dget_offset(saved) : 0;
    bool intact =
        read_bounds(saved, &bounds) && check_match(saved, &bounds, wanted, failure) &&
        catalogue->offsets[i] != HADDR_UNDEF &&
        read_attribute(saved, CHECKSUM_ATTRIBUTE, H5T_NATIVE_UINT64, 1, &catalogue->checksums[i]);
    release(saved);
    return intact ||
           vs__file_failed(failure, "another program has rewritten its '%s'", wanted->name);
}

static bool check_version(hid_t file, vs_failure *failure) {
    int64_t version;
    if (!read_attribute(file, VERSION_ATTRIBUTE, H5T_NATIVE_INT64, 1, &version))
        return vs__file_failed(failure, "it is HDF5, but not a checkpoint");
    return version == FORMAT_VERSION ||
           vs__file_failed(failure,
                           "it has format version %" PRId64 ", and this library reads version %d",
                           version, FORMAT_VERSION);
}

bool vs__catalogue_read(vs_catalogue *catalogue, const char *path, vs_failure *failure) {
    vs_failure mismatch = {.status = VS_OK};
    session s;
    begin_session(&s);
    bool is_hdf5 = H5Fis_hdf5(path) != 0;
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    bool found = check_version(file, &mismatch);
    for (int i = 0; found && i < catalogue->count; i++)
        found = find_dataset(file, catalogue, i, &mismatch);
    release(file);
    end_session(&s);

    /* Damage makes things look missing, so it is the cause to report. */
    if (!is_hdf5) return vs__file_failed(failure, "it is not an HDF5 file");
    if (s.complaint[0])
        return vs__file_failed(failure, "it is %s (HDF5: %s)",
                               s.truncated ? "truncated" : "damaged", s.complaint);
    return found || vs__file_failed(failure, "%s", mismatch.message);
}
