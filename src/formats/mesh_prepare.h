// Tidying and checking a mesh file's bytes, where Assimp would misread them, hang or crash.
#pragma once

#include "core/error.h"
#include "tumble/mesh.h"

enum { MESH_SPARE_BYTES = 2 };

typedef struct mesh_bytes {
    char *bytes; // followed by MESH_SPARE_BYTES zeros; preparing may move them
    size_t length;
} mesh_bytes;

tumble_status mesh_prepare(mesh_bytes *content, tumble_mesh_format format);

// These take text that has been tidied, in which every line ends with '\n'.
bool starts_with_word(const char *text, const char *word);

// Assimp passes over a vertex that it cannot read, which would shift every later index.
tumble_status check_vertex(const char *words, size_t line);

// Leaves only an OBJ file's vertices, faces and groups, so that Assimp opens no other file. (mesh_obj.c)
tumble_status obj_check(mesh_bytes *content);

// Refuses a PLY file that holds less than its header says. (mesh_ply.c)
tumble_status ply_check(const mesh_bytes *content, bool is_text);

// Refuses a Collada file that is not XML, or that Assimp would hang or crash on. (mesh_collada.c)
tumble_status collada_check(const mesh_bytes *content);
