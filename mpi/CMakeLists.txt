# The command loads this when a launcher has started it, so that it also runs where there is no MPI.
add_library(tumble_mpi SHARED team.c)
target_include_directories(tumble_mpi PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(tumble_mpi PRIVATE MPI::MPI_C)
set_target_properties(tumble_mpi PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1 INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS tumble_mpi)
install(FILES tumble_mpi.h TYPE INCLUDE)
