"""Reads figures from what Tumble and its peers print. Each reader raises ValueError if they are not there."""

import json
import math
import re
import statistics

NUMBER = r"\b(?:\d+\.?\d*(?:e[-+]?\d+)?|nan|inf)"

Figures = dict[str, float]


def medians(runs: list[Figures]) -> Figures:
    """Leaves out what is not finite in every run, so that no target is met by it."""
    sound = [key for key in runs[0] if all(math.isfinite(run.get(key, math.nan)) for run in runs)]
    return {key: statistics.median(run[key] for run in runs) for key in sound}


def every(pattern: str, text: str) -> list[Figures]:
    """In the pattern, `<name>` stands for a number."""
    matches = re.finditer(re.sub(r"<(\w+)>", lambda name: f"(?P<{name[1]}>{NUMBER})", pattern), text)
    found = [{key: float(value) for key, value in match.groupdict().items()} for match in matches]
    if not found:
        raise ValueError(f"nothing like '{pattern}' was printed")
    return found


def read_tumble(text: str) -> Figures:
    result = json.loads(text)["results"][-1]
    figures = {key: float(value) for key, value in result.items() if isinstance(value, int | float)}
    alone = [state for state in ("pressed", "loose") if f"over_{state}" in figures]
    return figures | {f"{state}_seconds": figures["seconds_per_step"] / figures[f"over_{state}"] for state in alone}


def read_nbody(text: str) -> Figures:
    return {"rate": 1e9 * every("= <billions> billion interactions per second", text)[0]["billions"]}


def read_particles(text: str) -> Figures:
    return {"rate": 1e3 * every("Throughput = <thousands> KParticles/s", text)[0]["thousands"]}


def read_rebound_pairs(text: str) -> Figures:
    return {"rate": 1e9 * every("<billions> G/s", text)[0]["billions"]}


def read_tree(text: str) -> Figures:
    """REBOUND's or jz-fmm's."""
    return every("angle <angle>, median error <median_error>, 90th percentile <error_90>, .* <rate> bodies/s", text)[0]


def read_mujoco(text: str) -> Figures:
    return every("<rate> world-steps/s, speed <speed> m/s, .* upright <upright>", text)[0]


def read_deme(text: str) -> Figures:
    return every("<rate> grain-steps/s, rms speed <rms_speed> m/s", text)[0]


def read_lammps(text: str) -> Figures:
    """The inputs print `timed runs` once warm, and `check NAME VALUE`."""
    runs = every("Loop time of <seconds> on .* for <steps> steps with <grains> atoms", text.partition("timed runs")[2])
    rates = [run["grains"] * run["steps"] / run["seconds"] for run in runs if run["steps"]]
    checks = {key: float(value) for key, value in re.findall(rf"^check (\w+) ({NUMBER})", text, re.MULTILINE)}
    return {"rate": statistics.median(rates), "grains": runs[0]["grains"], **checks}


def read_ode(text: str) -> Figures:
    """ODE's own figures have the prefix `ode_`."""
    figures: Figures = {}
    for engine, prefix in (("Tumble", ""), ("ODE", "ode_")):
        line = every(rf"(?m)^{engine} +<step> +\S+ +\S+ +\S+ +<depth>", text)[0]
        figures |= {f"{prefix}seconds_per_step": 1e-3 * line["step"], f"{prefix}max_overlap": line["depth"]}
    return figures


def read_rover(text: str) -> Figures:
    runs = every("<whole> steps/s, and <alone> for the grains alone", text)
    times = medians([{"seconds_per_step": 1 / run["whole"], "alone_seconds": 1 / run["alone"]} for run in runs])
    advance = re.search(r"it advanced (\S+),", text)
    return times | {"runs": len(runs)} | ({"advance": float(advance[1])} if advance else {})


def read_nothing(text: str) -> Figures:
    return {}
