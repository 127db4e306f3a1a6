"""The corners of DLPack that the usual array libraries do not reach."""

import numpy as np
import pytest

tumble = pytest.importorskip("tumble", reason="`make test` installs the package")
_dlpack = tumble._dlpack


class Copier:
    shape = (1, 3)

    def __dlpack__(self, **options):
        return np.zeros(self.shape).__dlpack__(copy=True, **options)


class Managed:
    def __dlpack_device__(self):
        return _dlpack.MANAGED, 0


def test_a_lent_copy_cannot_be_written():
    assert _dlpack.borrow("out", Copier(), None).is_read_only
    assert not _dlpack.borrow("out", np.zeros(3), None).is_read_only


def test_managed_memory_suits_a_world_on_any_cuda_device(monkeypatch):
    monkeypatch.setattr(_dlpack, "cuda_index", lambda world: world)
    assert _dlpack.is_on_device("values", Managed(), 1)
    with pytest.raises(tumble.InputError, match="takes arrays on the host"):
        _dlpack.is_on_device("values", Managed(), None)


def test_an_empty_array_has_null_for_its_data(backend):
    """As dlpack.h asks of a tensor of size zero."""
    with tumble.World(backend=backend) as world:
        empty = world.get_array("joint_positions", on_device=True)
        assert 0 in empty.shape
        assert _dlpack.borrow("empty", empty, None).address == 0
        world.get_array_into("joint_positions", empty)
        if backend != "cuda":
            assert np.from_dlpack(empty).shape == empty.shape
