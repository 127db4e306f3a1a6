"""`tumble info` and `tumble convert`."""

import resource

import pytest


@pytest.fixture(autouse=True)
def sample(tmp_path):
    (tmp_path / "in.csv").write_text("x,y,z,m,type\n1,-2,3,0.5,0\n-4,5,6,2,4\n0,0,7,1,4\n")


def test_info_describes_a_snapshot(tumble):
    assert tumble.json("info", "in.csv") == {
        "format": "csv",
        "layout": "separated by commas",
        "count": 3,
        "mass": 3.5,
        "bounds": {"min": [-4, -2, 3], "max": [1, 5, 7]},
        "types": {"gas": 1, "star": 2},
    }
    lines = [" ".join(line.split()) for line in tumble("info", "in.csv").stdout.splitlines()]
    assert {"count 3", "2 star", "mass 3.5", "y -2 to 5"} <= set(lines)


def test_content_decides_the_format_unless_one_is_named(tumble):
    tumble("convert", "in.csv", "misnamed.tipsy", "--format", "gadget2")
    assert tumble.json("info", "misnamed.tipsy")["format"] == "gadget"
    assert "not Gadget" in tumble("info", "in.csv", "--format", "gadget", status=2).stderr


def test_convert_replaces_a_file_only_when_told_to(tumble, tmp_path):
    (tmp_path / "out.vtkhdf").write_text("earlier")
    assert "--overwrite" in tumble("convert", "in.csv", "out.vtkhdf", status=2).stderr
    assert (tmp_path / "out.vtkhdf").read_text() == "earlier"
    tumble("convert", "in.csv", "out.vtkhdf", "--overwrite")
    assert tumble.json("info", "out.vtkhdf")["count"] == 3
    (tmp_path / "out.tipsy.iord").write_text("earlier")
    assert "out.tipsy.iord already exists" in tumble("convert", "in.csv", "out.tipsy", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["in.csv", "out.dat"], "--format"),
        (["in.csv", "out", "--format", "tipsey"], "unknown format 'tipsey'"),
        (["absent.csv", "out.csv"], "absent.csv: No such file"),
    ],
)
def test_convert_explains_bad_usage(tumble, tmp_path, arguments, words):
    assert words in tumble("convert", *arguments, status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


@pytest.mark.parametrize("name", ["out.vtkhdf", "out.hdf5", "out.csv", "out.tipsy", "out.gadget"])
def test_a_full_disk_gives_one_line_and_no_file(tumble, tmp_path, name):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150, 150))

    result = tumble("convert", "in.csv", name, status=1, preexec_fn=fill_disk)
    assert result.stderr == f"tumble: cannot write {name}: File too large\n"
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]
