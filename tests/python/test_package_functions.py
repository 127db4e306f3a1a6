"""What needs no world: gravity, the constraint solver, generators and snapshots."""

import ctypes
import struct

import numpy as np
import pytest

tumble = pytest.importorskip("tumble", reason="`make test` installs the package")


def direct_sum(positions, masses, G, softenings):
    offsets = positions - positions[:, None]
    squares = np.sum(offsets**2, axis=2) + np.maximum(softenings, softenings[:, None]) ** 2
    return G * np.einsum("ijk,ij->ik", offsets, masses / squares**1.5)


@pytest.mark.parametrize(
    ("options", "error"),
    [({"method": "direct"}, 1e-5), ({"precision": "double"}, 1e-12), ({"method": "fmm", "tolerance": 1e-4}, 1e-4)],
)
@pytest.mark.parametrize("softening", [0.01, np.linspace(0.01, 0.1, 600)], ids=["one", "each"])
def test_accelerations_match_a_direct_sum(options, error, softening):
    random = np.random.default_rng(2)
    positions, masses = random.normal(size=(600, 3)), random.uniform(size=600)
    expected = direct_sum(positions, masses, 3, np.broadcast_to(softening, 600))
    found = tumble.accelerations(positions, masses, G=3, softening=softening, backend="cpu", **options)
    assert np.percentile(np.linalg.norm(found - expected, axis=1) / np.linalg.norm(expected, axis=1), 90) < error


def test_accelerations_default_to_si_and_take_no_bodies():
    assert tumble.accelerations([[0, 0, 0], [2, 0, 0]], 1, backend="cpu")[0, 0] == pytest.approx(6.6743e-11 / 4, abs=0)
    assert tumble.accelerations([], [], backend="cpu").shape == (0, 3)


@pytest.mark.parametrize(("reals", "error"), [("double", 1e-9), ("float", 1e-3)])
def test_unbounded_rows_solve_the_linear_system(reals, error):
    random = np.random.default_rng(3)
    inverse_mass, jacobian, rhs = random.uniform(1, 2, 4), random.normal(size=(6, 12)), random.normal(size=6)
    bodies = [[0, 1], [1, 2], [2, 3], [3, -1], [0, 2], [1, -1]]
    dense = np.zeros((6, 5, 6))
    for row, pair in enumerate(bodies):
        dense[row, pair] = jacobian[row].reshape(2, 6)
    dense = dense[:, :4].reshape(6, 24)
    weights = np.column_stack([inverse_mass] * 3 + [np.full(4, 2)] * 3).ravel()
    expected = np.linalg.solve(dense * weights @ dense.T + 0.1 * np.eye(6), rhs)
    problem = (inverse_mass, 2 * np.eye(3), bodies, jacobian, rhs)
    found = tumble.solve_lcp(*problem, cfm=0.1, iterations=300, reals=reals, backend="cpu")
    assert found.multipliers == pytest.approx(expected, abs=error)
    assert found.velocities.ravel() == pytest.approx(weights * (expected @ dense), abs=error)
    assert found.forces.ravel() == pytest.approx(expected @ dense, abs=error)
    warm = tumble.solve_lcp(*problem, cfm=0.1, iterations=1, multipliers=expected, reals=reals, backend="cpu")
    assert warm.iterations == 1 and warm.residual < error


def test_bounds_and_contacts():
    body, up = ([0.5], np.zeros((3, 3))), np.eye(12)[2]
    for rhs, hi, impulse in [(3, np.inf, 6), (-3, np.inf, 0), (3, 4, 4)]:
        assert tumble.solve_lcp(*body, [[0, -1]], up, rhs, lo=0, hi=hi, backend="cpu").multipliers == [impulse]
    contact = {"contact_normal": [0, 0, 1], "contact_tangent": [1, 0, 0], "contact_arms": np.zeros(6)}
    found = tumble.solve_lcp(
        *body, contact_bodies=[[0, -1]], contact_rhs=[3, 9, 0], contact_friction=[0.5, 0.5], backend="cpu", **contact
    )
    assert found.contact_multipliers[0] == pytest.approx([6, 3, 0])
    with pytest.raises(tumble.InputError, match="row 0: lo is above hi"):
        tumble.solve_lcp(*body, [[0, -1]], up, 3, lo=1, hi=0, backend="cpu")


def test_a_plummer_sphere_has_its_radius_and_energy():
    positions, velocities, masses = tumble.generate("plummer", 5000, G=1, scale_radius=3 * np.pi / 16, seed=1)
    assert np.median(np.linalg.norm(positions, axis=1)) == pytest.approx(0.76857, rel=0.04)
    assert masses @ np.sum(velocities**2, axis=1) / 2 == pytest.approx(1 / 4, rel=0.04)


def test_a_csv_file_is_read_with_what_it_has(tmp_path):
    (tmp_path / "few.csv").write_text("group,x,y,z,m,heat\nsand,1,2,3,4,5\nmüll,6,7,8,9,10\n", encoding="utf-8")
    snapshot = tumble.read(tmp_path / "few.csv")
    assert (snapshot.format, snapshot.count, snapshot.groups.tolist()) == ("csv", 2, ["sand", "müll"])
    assert (snapshot.positions.tolist(), snapshot.masses.tolist()) == ([[1, 2, 3], [6, 7, 8]], [4, 9])
    assert snapshot.extras["heat"].tolist() == [5, 10]
    assert snapshot.velocities is None
    with pytest.raises(tumble.InputError, match="few.csv"):
        tumble.read(tmp_path / "few.csv", format="tipsy")


def test_a_file_of_many_chunks_is_read_whole(tmp_path):
    rows = np.random.default_rng(4).uniform(size=(150_000, 9)).astype(">f4")
    (tmp_path / "dark.bin").write_bytes(struct.pack(">d6i", 2.5, len(rows), 3, 0, len(rows), 0, 0) + rows.tobytes())
    snapshot = tumble.read(tmp_path / "dark.bin")
    assert (snapshot.format, snapshot.time) == ("tipsy", 2.5)
    found = np.column_stack([snapshot.masses, snapshot.positions, snapshot.velocities, snapshot.softenings])
    assert np.array_equal(found, rows[:, :8])


def test_a_public_gadget_file(shared):
    snapshot = tumble.read(shared("data/snapshots/lcdm_gas_littleendian.dat"))
    assert (snapshot.count, snapshot.source_ids[0]) == (65536, 1)
    assert snapshot.masses.sum() == pytest.approx(1040812.37)
    assert snapshot.positions[0] == pytest.approx([395.23444, 395.7521, 1244.3115])
    assert snapshot.header.redshift == pytest.approx(1 / snapshot.time - 1)


def test_every_column_of_a_chunk_has_a_place_in_a_snapshot():
    arrays = {name for name, kind in tumble.c.tumble_chunk._fields_ if kind is not ctypes.c_size_t}
    assert arrays <= set(tumble.Snapshot.__annotations__)


def test_the_cpu_is_among_the_devices():
    assert [device.unusable for device in tumble.devices() if device.backend == "cpu"] == [""]
