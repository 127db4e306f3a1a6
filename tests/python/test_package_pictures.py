"""`World.picture`."""

import io
import math

import numpy as np
import pytest
from PIL import Image

tumble = pytest.importorskip("tumble", reason="`make test` installs the package")

BALLS = {
    "time": {"step": 0.01, "steps": 1},
    "bodies": [
        {"name": "near", "shape": {"sphere": 1}, "position": [1, -1, 0], "mass": 1},
        {"name": "far", "shape": {"sphere": 2}, "position": [50, 0, 0], "mass": 1},
    ],
    "output": {"pictures": {"size": [96, 64], "legend": False, "time": False, "background": [0, 0, 0]}},
}
PLAN = {"position": [0, 0, 3.2 / math.tan(0.2)], "orthographic": True, "samples": 1}


@pytest.fixture
def world():
    return tumble.World.from_dict(BALLS, backend="cpu")


def patch(picture):
    rows, columns = np.nonzero(np.asarray(picture).any(axis=2))
    return len(rows), columns.mean() + 0.5, rows.mean() + 0.5


def test_a_picture_starts_from_the_scene_and_shows_what_it_is_aimed_at(world):
    assert patch(world.picture(target=[0, 0, 0], **PLAN)) == pytest.approx((100 * math.pi, 58, 42), rel=0.01)
    for far in ("far", world.body("far"), world.body("far").id):
        assert patch(world.picture((80, 64), follow=far, **PLAN)) == pytest.approx((400 * math.pi, 40, 32), rel=0.01)
    assert not world.picture(target=[0, 0, 0], cut=[[0, 0, 0], [1, 0, 0]], **PLAN).pixels.any()


def test_a_notebook_and_a_file_get_the_same_pixels(world, tmp_path):
    picture = world.picture(colour="radius", walls="cutaway", legend=True)
    picture.save(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes() == picture._repr_png_()
    assert np.array_equal(Image.open(io.BytesIO(picture.png())), picture.pixels)
    assert picture.pixels.shape == (64, 96, 3)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"size": 5}, "size"),
        ({"size": (10**6, 10**6)}, "sides must be"),
        ({"colour": "heat"}, "colour must be one of"),
        ({"follow": "ghost"}, "ghost"),
        ({"follow": "far", "target": [0, 0, 0]}, "not both"),
        ({"zoom": math.nan}, "zoom"),
        ({"world_index": 1}, "world"),
        ({"colour": "group", "range": (0, 1)}, "range has no effect"),
        ({"cut": ([0, 0, 1], [0, 0, 0])}, "normal must not be zero"),
    ],
)
def test_wrong_arguments_are_named(world, arguments, words):
    with pytest.raises(tumble.InputError, match=words):
        world.picture(**arguments)
