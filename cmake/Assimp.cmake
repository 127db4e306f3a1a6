# Assimp is loaded on demand, so the build takes only its headers and the name of its library.
pkg_check_modules(ASSIMP REQUIRED assimp>=5)
list(GET ASSIMP_LINK_LIBRARIES 0 assimp_library)
file(REAL_PATH ${assimp_library} assimp_library)
cmake_path(GET assimp_library PARENT_PATH assimp_folder)
string(REGEX MATCH "libassimp\\.so(\\.[0-9]+)?" assimp_name ${assimp_library})
set_source_files_properties(src/formats/mesh_assimp.c PROPERTIES
  INCLUDE_DIRECTORIES "${ASSIMP_INCLUDE_DIRS}"
  COMPILE_DEFINITIONS "TUMBLE_ASSIMP_NAME=\"${assimp_name}\";TUMBLE_ASSIMP_FOLDER=\"${assimp_folder}\"")
