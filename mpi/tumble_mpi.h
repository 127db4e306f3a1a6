// A team of the processes of an MPI communicator. These are in libtumble_mpi, so that libtumble needs no MPI.
#ifndef TUMBLE_MPI_H
#define TUMBLE_MPI_H

#include <mpi.h>
#include <tumble/team.h>

#ifdef __cplusplus
extern "C" {
#endif

// Collective. The team has a copy of the communicator. Returns false if MPI or an allocation failed.
bool tumble_mpi_open(MPI_Comm communicator, tumble_team *team);
void tumble_mpi_close(tumble_team *team);

// The same for MPI_COMM_WORLD, in a program that makes no other use of MPI: these also start and finish it.
bool tumble_mpi_start(tumble_team *team);
void tumble_mpi_finish(tumble_team *team);

#ifdef __cplusplus
}
#endif
#endif
