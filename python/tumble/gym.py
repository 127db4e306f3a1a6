"""A Gymnasium vector environment over a batch of worlds. It needs the package `gymnasium`."""

import abc
from types import ModuleType
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space

from tumble._arguments import positive, whole
from tumble._errors import InputError
from tumble._world import World

__all__ = ["VectorEnv"]


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any], abc.ABC):
    """One environment for each world of a batch. A task defines `observe` and `judge`, and may replace the two after.

    Episodes start from the worlds as they stand when this is made. One that ends is reset by the next step, which
    ignores its action. A world that blows up is truncated with no reward, and flagged in the info's "blown_up".
    With `max_speed`, that includes one in which anything is faster at the end of a step.

    The spaces are those of one world. `steps` of the world make one of the environment's. `arrays` is the module whose
    arrays go in and out: `numpy` or, to keep them on the world's device, `torch`, `jax.numpy` or `cupy`.
    """

    metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP, "render_modes": []}

    def __init__(
        self,
        world: World,
        observation_space: gymnasium.Space[Any],
        action_space: gymnasium.Space[Any],
        *,
        steps: int = 1,
        max_episode_steps: int | None = None,
        max_speed: float | None = None,
        arrays: ModuleType = np,
    ) -> None:
        self.world, self.arrays, self.num_envs = world, arrays, world.worlds
        self.steps = whole("steps", steps, 1)
        self.max_speed = None if max_speed is None else positive("max_speed", max_speed)
        # Ages are counted in float32.
        self.max_episode_steps = (
            None if max_episode_steps is None else whole("max_episode_steps", max_episode_steps, 1, 2**24)
        )
        self.single_observation_space, self.single_action_space = observation_space, action_space
        self.observation_space = batch_space(observation_space, self.num_envs)
        self.action_space = batch_space(action_space, self.num_envs)
        world.mark_start()
        self._ages: Any = None
        self._have_ended: Any = None

    @abc.abstractmethod
    def observe(self) -> Any:
        """The observations of all worlds."""

    @abc.abstractmethod
    def judge(self, observations: Any, actions: Any) -> tuple[Any, Any]:
        """Each world's reward for the step just taken, and whether its episode has terminated."""

    def act(self, actions: Any) -> None:
        """By default, actions are the motors' targets."""
        self.world.set_array("motor_targets", actions)

    def randomise(self, mask: Any) -> None:
        """May vary the worlds of `mask`, which have just been reset: draw from `np_random`, and pass on the mask."""

    def get(self, quantity: str) -> Any:
        """As `World.get_array`, in float32 and the environment's kind of array."""
        if self.arrays is np:
            return self.world.get_array(quantity, dtype=np.float32)
        return self.arrays.from_dlpack(self.world.get_array(quantity, dtype=np.float32, on_device=True))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Starts a new episode in every world."""
        if options:
            raise InputError(f"options has {', '.join(options)}, but this environment takes none")
        super().reset(seed=seed)
        self._ages = self.get("blow_ups") * 0
        self._have_ended = self._ages > 0
        self._restart(~self._have_ended)
        return self.observe(), {}

    def _restart(self, mask: Any) -> None:
        self.world.reset_worlds(mask)
        self.randomise(mask)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        """Gives observations, rewards, terminations, truncations and info."""
        if self._ages is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        self.act(actions)
        self.world.step(self.steps, progress=False)
        if self.max_speed is not None:
            self.world.restart_fast_worlds(self.max_speed)
        if self._have_ended.any():
            self._restart(self._have_ended)
        self._ages = (self._ages + 1) * ~self._have_ended
        observations = self.observe()
        rewards, terminated = self.judge(observations, actions)
        blown_up = self.get("blow_ups") > 0
        counts = ~(self._have_ended | blown_up)
        terminated = terminated & counts
        truncated = blown_up if self.max_episode_steps is None else blown_up | (self._ages >= self.max_episode_steps)
        self._have_ended = terminated | truncated
        rewards = self.arrays.where(counts, rewards, self._ages * 0)
        return observations, rewards, terminated, truncated, {"blown_up": blown_up, "_blown_up": blown_up}

    def close_extras(self, **_: Any) -> None:
        """Closes the world."""
        self.world.close()
