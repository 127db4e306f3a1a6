"""The clock: stepping a world, and running it to its scene's end."""

import ctypes
import time
from typing import Any

from tumble import c
from tumble._arguments import PathLike, define, file_name, number, whole
from tumble._errors import InputError, StoppedError
from tumble._handle import Handle
from tumble._progress import Progress, Report, reporting
from tumble._scene import Scene, warn

# Steps go in batches, between which Ctrl-C is noticed. How they are split changes no bit of the result.
BATCH_SECONDS = 0.1
MOST_BATCH = 4096  # since a pour or a first contact can make steps far slower at a stroke


def _now() -> float:
    return time.monotonic()


def earlier_results(resume: bool, overwrite: bool) -> int | None:
    if resume and overwrite:
        raise InputError("give resume or overwrite, not both")
    return c.TUMBLE_EARLIER_RESUME if resume else c.TUMBLE_EARLIER_OVERWRITE if overwrite else None


def write_results(scene: Scene, definition: c.tumble_run_def, report: Report) -> None:
    failures: list[BaseException] = []

    def goes_on(_world: Any, state: Any, _context: Any) -> bool:
        try:
            scene.pass_notices()
            report(state.contents.step, state.contents.last_step)
        except BaseException as failure:  # it cannot pass through C
            failures.append(failure)
        return not (failures or scene.interrupts)

    definition.progress = c.tumble_run_callback(goes_on)
    with scene.listening():
        try:
            c.tumble_run(scene.scene, definition, None)
        except StoppedError:
            if not failures:
                raise
    if failures:
        raise failures.pop()


class Stepping(Handle):
    _scene: Scene | None = None
    _device: c.tumble_device_def
    _batch = 1
    _batch_is_for = (0, 0)  # counts of grains and bodies
    _checked_for = (0.0, 0, 0)  # the time step, and those counts
    _unstable_step = 0.0  # that was warned of

    @property
    def time(self) -> float:
        """The simulated time."""
        with self.handle() as world:
            return c.tumble_time(world)

    @property
    def steps_taken(self) -> int:
        """Since the world was made, across saves too."""
        with self.handle() as world:
            return c.tumble_steps_taken(world)

    @property
    def time_step(self) -> float:
        """It may be set, except in a world made from a scene, whose events are counted in steps."""
        with self.handle() as world:
            return c.tumble_time_step(world)

    @time_step.setter
    def time_step(self, time_step: float) -> None:
        with self.handle() as world:
            if self._scene:
                raise InputError("time_step is the scene's; change it with settings={'time.step': ...}")
            c.tumble_set_time_step(world, number("time_step", time_step))

    def step(self, n: int = 1, *, progress: Progress = None) -> None:
        """Takes `n` steps, with the events and pours of the world's scene.

        Other threads run meanwhile. Ctrl-C stops it at a whole step, from which it can go on.
        `progress` is True for a bar, False for none, or a function of the steps done and the steps in all. By default
        a bar appears after a second, in a terminal or a notebook.
        """
        total, done = whole("n", n), 0
        with self.handle() as world, reporting(progress) as report:
            if not self._scene and total:
                self._check_time_step(world)
            report(done, total)
            while done < total:
                done += self._take_batch(total - done)
                report(done, total)

    def _check_time_step(self, world: Any) -> None:
        step, limit = c.tumble_time_step(world), ctypes.c_double()
        now = (step, c.tumble_count(world), c.tumble_body_count(world))
        if now == self._checked_for or step == self._unstable_step:
            return
        c.tumble_stable_time_step(world, limit)
        self._checked_for = now
        if step > limit.value:
            self._unstable_step = step
            warn(f"time_step: {step:g} is above the grains' stable limit of {limit.value:.3g}; see suggest_time_step()")

    def _take_batch(self, most: int) -> int:
        with self.handle() as world:
            if self._batch_is_for != (c.tumble_count(world), c.tumble_body_count(world)):
                self._batch = 1
            steps, started = min(self._batch, most), _now()
            if self._scene:
                with self._scene.listening():
                    c.tumble_scene_step(self._scene.scene, world, steps)
            else:
                c.tumble_step(world, steps)
            fitting = int(steps * BATCH_SECONDS / max(_now() - started, 1e-9))
            self._batch = max(1, min(fitting, 8 * steps, MOST_BATCH))
            self._batch_is_for = (c.tumble_count(world), c.tumble_body_count(world))
        return steps

    def run(
        self,
        output: PathLike | None = None,
        *,
        until: float | None = None,
        resume: bool = False,
        overwrite: bool = False,
        progress: Progress = None,
    ) -> None:
        """Steps to the end of the world's scene, or to the step nearest the time `until`.

        With `output`, it writes the scene's results into that folder as `tumble run` does, and Ctrl-C leaves a
        checkpoint there. The world must then be at step 0, with nothing added or removed, unless it is to `resume` from
        the folder's checkpoint. Earlier results are kept unless it may `overwrite` them. `progress` is as for `step`.
        """
        with self.handle() as world:
            if output is None:
                if resume or overwrite:
                    raise InputError("resume and overwrite need an output folder")
                return self.step(self._steps_until(until), progress=progress)
            if not self._scene:
                raise InputError("output needs a world made from a scene, which says what to write")
            if until is not None:
                raise InputError("give output or until, not both; the scene's end is settings={'time.end': ...}")
            earlier = earlier_results(resume, overwrite)
            definition = c.tumble_default_run(None)
            definition.output = file_name("output", output)
            define(definition, device=self._device, earlier_results=earlier, world=world.place)
            with reporting(progress) as report:
                self._is_lent = True
                try:
                    write_results(self._scene, definition, report)
                finally:
                    self._is_lent = False

    def _steps_until(self, until: float | None) -> int:
        if until is not None:
            steps = (number("until", until) - self.time) / self.time_step
            if not -0.5 <= steps < 2**63:
                raise InputError(f"until is {until}, which cannot be reached from the time {self.time}")
            return round(steps)
        if not self._scene:
            raise InputError("until is needed, since the world has no scene to give it an end")
        return max(0, c.tumble_scene_steps(self._scene.scene) - self.steps_taken)
