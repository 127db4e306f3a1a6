"""Trains a cart to balance a pole by the cross-entropy method. Each world tries a linear policy of its own."""

import math
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import tumble
import tumble.gym

EPISODE_STEPS = 250  # five seconds
MOST_FORCE, MOST_TRAVEL, MOST_ANGLE = 10.0, 2.4, math.radians(12)


class CartPole(tumble.gym.VectorEnv):
    """It observes the cart's travel and the pole's angle, then their speeds. Its action is the force on the cart."""

    def __init__(self, worlds: int) -> None:
        world = tumble.World(time_step=0.02, gravity=[0, 0, -9.81], worlds=worlds)
        cart = world.add_body([], name="cart", mass=1, inertia=[0.1, 0.1, 0.1])
        pole = world.add_body([], name="pole", mass=0.1, inertia=[0.1 / 12] * 3, position=[0, 0, 0.5])
        world.add_joint("slider", None, cart, axis=[1, 0, 0])
        world.add_joint("hinge", cart, pole, axis=[0, 1, 0])
        world.copy_first_world()
        observations = gymnasium.spaces.Box(-np.inf, np.inf, (4,))
        actions = gymnasium.spaces.Box(-MOST_FORCE, MOST_FORCE, (1,))
        super().__init__(world, observations, actions, max_episode_steps=EPISODE_STEPS)

    def randomise(self, mask: NDArray[np.bool_]) -> None:
        """Gives the pole a nudge about its foot."""
        spins = self.np_random.uniform(-0.5, 0.5, (self.num_envs, 1, 1))
        self.world.set_array("body_spins", spins * [[0, 0, 0], [0, 1, 0]], mask)
        self.world.set_array("body_velocities", spins * [[0, 0, 0], [0.5, 0, 0]], mask)

    def act(self, actions: NDArray[np.float32]) -> None:
        forces = actions.clip(-MOST_FORCE, MOST_FORCE)[:, :, None] * [[1, 0, 0], [0, 0, 0]]
        self.world.set_array("body_forces", forces)

    def observe(self) -> NDArray[np.float32]:
        return np.hstack([self.get("joint_positions"), self.get("joint_speeds")])

    def judge(self, observations: NDArray[np.float32], actions: NDArray[np.float32]) -> tuple[Any, Any]:
        has_fallen = (abs(observations[:, 0]) > MOST_TRAVEL) | (abs(observations[:, 1]) > MOST_ANGLE)
        return np.ones(self.num_envs), has_fallen


def first_returns(env: CartPole, gains: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of each world's first episode, under its own row of `gains`."""
    observations, _ = env.reset()
    returns, is_going = np.zeros(env.num_envs), np.ones(env.num_envs, bool)
    while is_going.any():
        actions = np.sum(gains * observations, axis=1, keepdims=True)
        observations, rewards, terminated, truncated, _ = env.step(actions)
        returns += rewards * is_going
        is_going &= ~(terminated | truncated)
    return returns


def main(worlds: int = 64, rounds: int = 3) -> None:
    env, random = CartPole(worlds), np.random.default_rng(0)
    env.reset(seed=0)
    mean, spread = np.zeros(4), np.full(4, 30.0)
    print(f"untrained: {first_returns(env, mean).mean():.0f} steps of {EPISODE_STEPS}")
    for _ in range(rounds):
        gains = random.normal(mean, spread, (worlds, 4))
        best = gains[np.argsort(first_returns(env, gains))[-worlds // 8 :]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 1
    print(f"trained: {first_returns(env, mean).mean():.0f} steps of {EPISODE_STEPS}, with the gains {mean.round(1)}")


if __name__ == "__main__":
    main()
