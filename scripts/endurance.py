"""What kill_runs.py and soak.py share."""

import argparse
from pathlib import Path


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--tumble", default="build/bin/tumble", help="the command")
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--scene", default=str(Path(__file__).with_name("stirred_pile.yaml")))
    return parser


def run_command(options: argparse.Namespace, folder: Path, *settings: str) -> list[str]:
    """Starts the run in that folder, or goes on with it."""
    words = [options.tumble, "run", options.scene, "--backend", options.backend, "--output", str(folder)]
    return [*words, "--resume", "--quiet", *(word for setting in settings for word in ("--set", setting))]


def step_reached(folder: Path) -> int:
    """That of the log's last whole row."""
    try:
        with open(folder / "log.csv", "rb") as log:
            log.seek(max(log.seek(0, 2) - 4096, 0))
            return int(log.read().split(b"\n")[-2].split(b",")[0])
    except (FileNotFoundError, IndexError, ValueError):
        return 0
