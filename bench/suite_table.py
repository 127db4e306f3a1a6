"""Sets figures beside their peers and targets, as a Markdown table."""

from dataclasses import dataclass
from typing import NamedTuple

from suite_figures import Figures
from suite_jobs import Job, Result

HEADINGS = ["Work", "Tumble", "Check", "Peer", "Peer's figure", "Ratio", "Target", "Result", "Seconds", "Command"]
CHECKS = {
    "median_error": "median error",
    "error_90": "90th-percentile error",
    "bytes": "bytes each",
    "bytes_per_body": "bytes each",
    "contacts": "contacts each",
    "kinetic": "kinetic energy each",
    "residual": "residual",
    "max_overlap": "greatest overlap",
    "speed": "speed",
    "rms_speed": "rms speed",
    "upright": "upright",
    "advance": "advance",
}


class Unit(NamedTuple):
    name: str
    size: float
    is_time: bool = False

    @property
    def key(self) -> str:
        return "seconds_per_step" if self.is_time else "rate"


class Goal(NamedTuple):
    """Bounds one of Tumble's figures, or `ratio`, by a number or by the name of one of the peer's figures."""

    text: str
    key: str
    bound: float | str
    is_most: bool = False


class Peer(NamedTuple):
    name: str
    job: Job
    key: str = ""  # where its figure is not the unit's usual one


@dataclass(frozen=True)
class Row:
    name: str
    group: str
    work: str
    job: Job
    unit: Unit | None  # a row without one is not timed
    goals: tuple[Goal, ...] = ()
    peer: Peer | None = None
    is_cost: bool = False  # the ratio is of Tumble's time to the peer's, not of speeds

    @property
    def jobs(self) -> list[Job]:
        own = [self.job, *([self.peer.job] if self.peer else [])]
        return list(dict.fromkeys(each for job in own for each in (job.needs, job) if each))


def written(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}" if abs(value) >= 0.01 else f"{value:.2e}"


def meets(goal: Goal, own: Figures, peer: Figures) -> bool | None:
    value, bound = own.get(goal.key), peer.get(goal.bound) if isinstance(goal.bound, str) else goal.bound
    if value is None or bound is None:
        return None
    return value <= bound if goal.is_most else value >= bound


def verdict(goals: tuple[Goal, ...], own: Figures, peer: Figures) -> str:
    outcomes = [(goal.text, meets(goal, own, peer)) for goal in goals]
    if missed := [text for text, outcome in outcomes if outcome is False]:
        return f"**missed**: {'; '.join(missed)}"
    if unknown := [text for text, outcome in outcomes if outcome is None]:
        return f"not known: {'; '.join(unknown)}"
    return "met" if goals else ""


def figures_of(job: Job, results: dict[str, Result]) -> Figures:
    return dict(results[job.name].figures) if job.name in results else {}


def shown(job: Job, unit: Unit | None, value: float | None, results: dict[str, Result]) -> str:
    if job.name not in results:
        return f"not run: no {job.lacks}" if job.lacks else "not run"
    if results[job.name].failure:
        return f"failed: {results[job.name].failure}"
    return f"{written(value / unit.size)} {unit.name}" if unit and value else "ran, untimed"


def checks(figures: Figures) -> str:
    return ", ".join(f"{label} {written(figures[key])}" for key, label in CHECKS.items() if key in figures)


def cells(row: Row, results: dict[str, Result]) -> list[str]:
    own, key = figures_of(row.job, results), row.unit.key if row.unit else ""
    peer: Figures = {}
    peer_cells = ["", ""]
    if row.peer:
        peer = figures_of(row.peer.job, results)
        theirs = peer.get(row.peer.key or key)
        if row.unit and theirs and own.get(key):
            own["ratio"] = theirs / own[key] if row.unit.is_time and not row.is_cost else own[key] / theirs
        # With a key of its own, the job's checks are Tumble's and not the peer's.
        notes = "" if row.peer.key else checks(peer)
        peer_cells = [row.peer.name, shown(row.peer.job, row.unit, theirs, results) + (notes and f" ({notes})")]
    ran = [results[job.name] for job in row.jobs if job.name in results]
    commands = [job.command for job in row.jobs if job.name not in results and not job.lacks]
    return [
        row.work,
        shown(row.job, row.unit, own.get(key), results),
        checks(own),
        *peer_cells,
        written(own["ratio"]) if "ratio" in own else "",
        "; ".join(goal.text for goal in row.goals),
        verdict(row.goals, own, peer),
        f"{sum(result.seconds for result in ran):.0f}" if ran else "",
        "; ".join(f"`{command}`" for command in [*(result.command for result in ran), *commands]),
    ]


def table(rows: list[Row], results: dict[str, Result]) -> str:
    lines = [HEADINGS, ["---"] * len(HEADINGS), *(cells(row, results) for row in rows)]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)
