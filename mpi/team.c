#include "tumble_mpi.h"

#include <stdlib.h>

#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

enum { MOST_BYTES_A_MESSAGE = 1 << 30 }; // MPI counts in an int

typedef struct channel {
    MPI_Comm communicator;
    int ranks, request_count;
    bool overlaps;
    MPI_Request requests[]; // two for each rank
} channel;

static bool find_maximum(uint64_t *words, int32_t count, void *context) {
    const channel *own = context;
    return MPI_Allreduce(MPI_IN_PLACE, words, count, MPI_UINT64_T, MPI_MAX, own->communicator) == MPI_SUCCESS;
}

static int piece_of(tumble_stretch stretch, uint64_t done) {
    uint64_t left = stretch.bytes > done ? stretch.bytes - done : 0;
    return left < MOST_BYTES_A_MESSAGE ? (int)left : MOST_BYTES_A_MESSAGE;
}

static bool finish_swap(void *context) {
    channel *own = context;
    int count = own->request_count;
    own->request_count = 0;
    return MPI_Waitall(count, own->requests, MPI_STATUSES_IGNORE) == MPI_SUCCESS;
}

// Only ranks that have something for each other exchange a message. The last pieces are left under way.
static bool start_swap(const void *out, const tumble_stretch *sends, void *in, const tumble_stretch *receipts,
                       void *context) {
    channel *own = context;
    for (uint64_t done = 0;; done += MOST_BYTES_A_MESSAGE) {
        int faults = 0, bytes;
        bool has_more = false;
        for (int rank = 0; rank < own->ranks; rank++) {
            if ((bytes = piece_of(receipts[rank], done)))
                faults |= MPI_Irecv((char *)in + receipts[rank].offset + done, bytes, MPI_BYTE, rank, 0,
                                    own->communicator, own->requests + own->request_count++);
            has_more |= bytes == MOST_BYTES_A_MESSAGE;
        }
        for (int rank = 0; rank < own->ranks; rank++) {
            if ((bytes = piece_of(sends[rank], done)))
                faults |= MPI_Isend((const char *)out + sends[rank].offset + done, bytes, MPI_BYTE, rank, 0,
                                    own->communicator, own->requests + own->request_count++);
            has_more |= bytes == MOST_BYTES_A_MESSAGE;
        }
        if (faults || ((has_more || !own->overlaps) && !finish_swap(context)))
            return false;
        if (!has_more)
            return true;
    }
}

static bool swap(const void *out, const tumble_stretch *sends, void *in, const tumble_stretch *receipts,
                 void *context) {
    return start_swap(out, sends, in, receipts, context) && finish_swap(context);
}

static bool takes_cuda_memory(void) {
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
    return MPIX_Query_cuda_support();
#else
    return false;
#endif
}

static bool find_places(MPI_Comm communicator, tumble_team *team) {
    MPI_Comm machine;
    if (MPI_Comm_rank(communicator, &team->rank) || MPI_Comm_size(communicator, &team->ranks) ||
        MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine))
        return false;
    bool is_found = !MPI_Comm_rank(machine, &team->local_rank) && !MPI_Comm_size(machine, &team->local_ranks);
    return !MPI_Comm_free(&machine) && is_found;
}

bool tumble_mpi_open(MPI_Comm communicator, tumble_team *team) {
    *team = (tumble_team){sizeof *team,
                          .swaps_cuda_memory = takes_cuda_memory(),
                          .maximum = find_maximum,
                          .swap = swap,
                          .start_swap = start_swap,
                          .finish_swap = finish_swap};
    if (!find_places(communicator, team))
        return false;
    channel *own = malloc(sizeof *own + 2 * (size_t)team->ranks * sizeof(MPI_Request));
    if (!own || MPI_Comm_dup(communicator, &own->communicator)) {
        free(own);
        return false;
    }
    own->ranks = team->ranks, own->request_count = 0, team->context = own;
    // Within a machine, MPI copies host memory only while both ends are in a call, so each would wait for the other's
    // work.
    own->overlaps = team->local_ranks < team->ranks || team->swaps_cuda_memory;
    return true;
}

void tumble_mpi_close(tumble_team *team) {
    channel *own = team->context;
    if (own)
        MPI_Comm_free(&own->communicator);
    free(own);
    team->context = NULL;
}

bool tumble_mpi_start(tumble_team *team) {
    int threading;
    return !MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading) && tumble_mpi_open(MPI_COMM_WORLD, team);
}

void tumble_mpi_finish(tumble_team *team) {
    tumble_mpi_close(team);
    MPI_Finalize();
}
