#include "formats/mesh_assimp.h"

#include "core/memory.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

// A small file can place one part very many times.
enum { MOST_PLACED_VERTICES = 1 << 27 };

// Assimp's C API keeps its error text in a global, so one thread uses it at a time.
static pthread_mutex_t assimp_lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    __typeof__(aiImportFileFromMemoryWithProperties) *ImportFileFromMemoryWithProperties;
    __typeof__(aiCreatePropertyStore) *CreatePropertyStore;
    __typeof__(aiSetImportPropertyInteger) *SetImportPropertyInteger;
    __typeof__(aiReleasePropertyStore) *ReleasePropertyStore;
    __typeof__(aiApplyPostProcessing) *ApplyPostProcessing;
    __typeof__(aiGetErrorString) *GetErrorString;
    __typeof__(aiReleaseImport) *ReleaseImport;
    bool is_loaded;
} assimp;

static tumble_status load_assimp(void) {
    if (assimp.is_loaded)
        return TUMBLE_OK;
    void *library = dlopen(TUMBLE_ASSIMP_NAME, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        library = dlopen(TUMBLE_ASSIMP_FOLDER "/" TUMBLE_ASSIMP_NAME, RTLD_NOW | RTLD_LOCAL);
#define LOAD(name) ((assimp.name = (__typeof__(assimp.name))dlsym(library, "ai" #name)) != NULL)
    assimp.is_loaded = library && LOAD(ImportFileFromMemoryWithProperties) && LOAD(CreatePropertyStore) &&
                       LOAD(SetImportPropertyInteger) && LOAD(ReleasePropertyStore) && LOAD(ApplyPostProcessing) &&
                       LOAD(GetErrorString) && LOAD(ReleaseImport);
#undef LOAD
    REQUIRE(assimp.is_loaded, "reading a mesh needs the Assimp library, which cannot be loaded: %s", dlerror());
    return TUMBLE_OK;
}

// Assimp trusts a file's indices when it cuts polygons.
static tumble_status check_faces(const struct aiScene *scene) {
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *part = scene->mMeshes[i];
        for (unsigned j = 0; j < part->mNumFaces; j++) {
            const struct aiFace *face = &part->mFaces[j];
            REQUIRE(face->mNumIndices > 0, "face %u has no vertices; is the file cut short?", j);
            for (unsigned k = 0; k < face->mNumIndices; k++)
                REQUIRE(face->mIndices[k] < part->mNumVertices, "face %u names vertex %u, but there are only %u", j,
                        face->mIndices[k], part->mNumVertices);
        }
    }
    return TUMBLE_OK;
}

// Points and lines are left out.
static void append_part(const struct aiMesh *part, mesh_arrays *arrays) {
    for (unsigned i = 0; i < part->mNumFaces; i++) {
        if (part->mFaces[i].mNumIndices != 3)
            continue;
        uint32_t *corners = arrays->indices + 3 * arrays->triangle_count++;
        for (int corner = 0; corner < 3; corner++)
            corners[corner] = (uint32_t)arrays->vertex_count + part->mFaces[i].mIndices[corner];
    }
    for (unsigned i = 0; i < part->mNumVertices; i++) {
        double *vertex = arrays->vertices + 3 * arrays->vertex_count++;
        vertex[0] = part->mVertices[i].x;
        vertex[1] = part->mVertices[i].y;
        vertex[2] = part->mVertices[i].z;
    }
}

static void count_part(const struct aiMesh *part, mesh_arrays *room) {
    room->vertex_count += part->mNumVertices;
    room->triangle_count += part->mNumFaces;
}

static void count_node(const struct aiScene *scene, const struct aiNode *node, mesh_arrays *room) {
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        count_part(scene->mMeshes[node->mMeshes[i]], room);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count_node(scene, node->mChildren[i], room);
}

// In the axes of its parent. The root's transform holds the file's unit.
static void append_node(const struct aiScene *scene, const struct aiNode *node, mesh_arrays *arrays) {
    size_t first = arrays->vertex_count;
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        append_part(scene->mMeshes[node->mMeshes[i]], arrays);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        append_node(scene, node->mChildren[i], arrays);
    const struct aiMatrix4x4 *matrix = &node->mTransformation;
    for (size_t i = first; i < arrays->vertex_count; i++) {
        double *vertex = arrays->vertices + 3 * i, x = vertex[0], y = vertex[1], z = vertex[2];
        vertex[0] = matrix->a1 * x + matrix->a2 * y + matrix->a3 * z + matrix->a4;
        vertex[1] = matrix->b1 * x + matrix->b2 * y + matrix->b3 * z + matrix->b4;
        vertex[2] = matrix->c1 * x + matrix->c2 * y + matrix->c3 * z + matrix->c4;
    }
}

static tumble_status copy_scene(const struct aiScene *scene, bool is_placed_by_nodes, mesh_arrays *arrays) {
    mesh_arrays room = {0};
    if (is_placed_by_nodes)
        count_node(scene, scene->mRootNode, &room);
    for (unsigned i = 0; i < scene->mNumMeshes && !is_placed_by_nodes; i++)
        count_part(scene->mMeshes[i], &room);
    REQUIRE(!is_placed_by_nodes || room.vertex_count <= MOST_PLACED_VERTICES,
            "its nodes place %zu vertices, more than the limit of %d", room.vertex_count, MOST_PLACED_VERTICES);
    REQUIRE(room.vertex_count <= INT32_MAX, "it has %zu vertices, more than the limit of %d", room.vertex_count,
            INT32_MAX);
    TRY(ALLOCATE(arrays->vertices, 3 * room.vertex_count, "a mesh's vertices"));
    TRY(ALLOCATE(arrays->indices, 3 * room.triangle_count, "a mesh's triangles"));
    if (is_placed_by_nodes)
        append_node(scene, scene->mRootNode, arrays);
    for (unsigned i = 0; i < scene->mNumMeshes && !is_placed_by_nodes; i++)
        append_part(scene->mMeshes[i], arrays);
    return TUMBLE_OK;
}

static tumble_status read_while_locked(const char *bytes, size_t length, const char *extension, mesh_arrays *arrays) {
    TRY(load_assimp());
    // Left alone, it turns a Collada file to have y up, and makes a mesh of the skeleton of one that has none.
    struct aiPropertyStore *options = assimp.CreatePropertyStore();
    assimp.SetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, 1);
    assimp.SetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *scene =
        assimp.ImportFileFromMemoryWithProperties(bytes, (unsigned)length, 0, extension, options);
    assimp.ReleasePropertyStore(options);
    REQUIRE(scene, "it is not a valid .%s mesh (%.200s)", extension, assimp.GetErrorString());
    tumble_status status = check_faces(scene);
    if (!status) {
        scene = assimp.ApplyPostProcessing(scene, aiProcess_Triangulate); // which releases the scene if it fails
        REQUIRE(scene, "its polygons cannot be cut into triangles");
        status = copy_scene(scene, strcmp(extension, "dae") == 0, arrays);
    }
    assimp.ReleaseImport(scene);
    return status;
}

tumble_status assimp_read(const char *bytes, size_t length, const char *extension, mesh_arrays *arrays) {
    pthread_mutex_lock(&assimp_lock);
    tumble_status status = read_while_locked(bytes, length, extension, arrays);
    pthread_mutex_unlock(&assimp_lock);
    return status;
}
