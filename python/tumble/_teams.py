"""Running a scene on several devices, or on the processes of an mpi4py communicator."""

import contextlib
import ctypes
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from tumble import c
from tumble._arguments import PathLike, define, file_name, whole
from tumble._devices import device_def
from tumble._errors import Error, InputError, StoppedError
from tumble._interrupts import holding_interrupts
from tumble._progress import Progress, reporting
from tumble._scene import Scene
from tumble._stepping import earlier_results, write_results

MOST_BYTES_A_MESSAGE = 1 << 30  # MPI counts in an int


def _pieces(address: int | None, stretch: Any) -> list[Any]:
    start = (address or 0) + stretch.offset
    return [
        (ctypes.c_char * min(stretch.bytes - done, MOST_BYTES_A_MESSAGE)).from_address(start + done)
        for done in range(0, stretch.bytes, MOST_BYTES_A_MESSAGE)
    ]


class Team:
    """The library's view of a copy of a communicator. It goes through mpi4py, and so works with any MPI."""

    def __init__(self, comm: Any) -> None:
        from mpi4py import MPI  # noqa: PLC0415, since importing it starts MPI

        if not isinstance(comm, MPI.Intracomm):
            raise InputError(f"comm must be an mpi4py communicator, not {type(comm).__name__}")
        self._mpi, self._comm = MPI, comm.Dup()
        machine = self._comm.Split_type(MPI.COMM_TYPE_SHARED)
        self.link = c.tumble_team(
            size=ctypes.sizeof(c.tumble_team),
            rank=comm.rank,
            ranks=comm.size,
            local_rank=machine.rank,
            local_ranks=machine.size,
            maximum=c.tumble_maximum_callback(self._find_maximum),
            swap=c.tumble_swap_callback(self._swap),
        )
        machine.Free()

    def close(self) -> None:
        self._comm.Free()

    @contextlib.contextmanager
    def failing_together(self) -> Iterator[None]:
        """If the block raises in any process it raises in all, so that none is left waiting."""
        try:
            yield
        except BaseException as failure:
            kind = type(failure) if isinstance(failure, Error) else StoppedError
            self._comm.allgather((kind, str(failure) or type(failure).__name__))
            raise
        for rank, told in enumerate(self._comm.allgather(None)):
            if told:
                kind, message = told
                raise kind(f"rank {rank}: {message}")

    def _find_maximum(self, words: Any, count: int, _context: Any) -> bool:
        try:
            self._comm.Allreduce(self._mpi.IN_PLACE, np.ctypeslib.as_array(words, (count,)), self._mpi.MAX)
        except self._mpi.Exception:
            return False
        return True

    def _swap(self, out: int | None, sends: Any, into: int | None, receipts: Any, _context: Any) -> bool:
        ranks, byte = range(self._comm.size), self._mpi.BYTE
        try:
            waits = [self._comm.Irecv([piece, byte], rank) for rank in ranks for piece in _pieces(into, receipts[rank])]
            waits += [self._comm.Isend([piece, byte], rank) for rank in ranks for piece in _pieces(out, sends[rank])]
            self._mpi.Request.Waitall(waits)
        except self._mpi.Exception:
            return False
        return True


def _load(scene: PathLike | Mapping[str, Any], settings: Mapping[str, Any]) -> Scene:
    return Scene.from_dict(scene, None, settings) if isinstance(scene, Mapping) else Scene(scene, None, settings)


def _define_run(devices: Sequence[int], device: c.tumble_device_def, team: Team | None) -> c.tumble_run_def:
    indices = [whole("devices", index, most=2**31 - 1) for index in devices]
    if team and indices:
        device.index = indices[team.link.local_rank % len(indices)]
        indices = []
    definition = c.tumble_default_run(None)
    definition.device = device
    definition.devices, definition.device_count = (ctypes.c_int32 * len(indices))(*indices), len(indices)
    if team:
        definition.team = ctypes.pointer(team.link)
    return definition


def run(
    scene: PathLike | Mapping[str, Any],
    output: PathLike,
    *,
    devices: Sequence[int] = (),
    comm: Any = None,
    backend: str = "auto",
    threads: int | None = None,
    settings: Mapping[str, Any] | None = None,
    pin_split: bool = False,
    shards: bool | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: Progress = None,
) -> None:
    """Runs a scene, from a file or a dictionary, and writes its results into `output` as `tumble run` does.

    It is split among the `devices` of one back end, or among the processes of the mpi4py communicator `comm`, which
    must all call this, and on each machine take the `devices` in turn. A failure then raises in them all.
    `shards` says whether each writes its own share of checkpoints and snapshots; by default they do in a large run.
    """
    with contextlib.ExitStack() as stack:
        team = None if comm is None else stack.enter_context(contextlib.closing(Team(comm)))
        assistant = team if team and team.link.rank else None
        with team.failing_together() if team else contextlib.nullcontext():
            definition = _define_run(devices, device_def(backend, None, threads), team)
            definition.output, definition.pins_split = file_name("output", output), pin_split
            if shards is not None:
                definition.sharding = c.TUMBLE_SHARD_ALWAYS if whole("shards", shards, 0, 1) else c.TUMBLE_SHARD_NEVER
            define(definition, earlier_results=earlier_results(resume, overwrite))
            if not assistant:
                loaded = _load(scene, settings or {})
                report = stack.enter_context(reporting(progress))
        if assistant:
            with holding_interrupts([]):
                c.tumble_assist(assistant.link, definition.device)
        else:
            write_results(loaded, definition, report)
