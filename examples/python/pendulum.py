"""Times a rod that swings on a hinge, against the exact period for each amplitude."""

import math

import tumble

GRAVITY, LENGTH = 9.81, 1.0


def exact_period(amplitude: float) -> float:
    """That of small swings, over the arithmetic-geometric mean of 1 and cos(amplitude / 2)."""
    upper, lower = 1.0, math.cos(amplitude / 2)
    for _ in range(8):
        upper, lower = (upper + lower) / 2, math.sqrt(upper * lower)
    return 2 * math.pi * math.sqrt(2 * LENGTH / (3 * GRAVITY)) / upper


def measured_period(amplitude: float) -> float:
    world = tumble.World(time_step=0.001, gravity=[0, 0, -GRAVITY], backend="cpu")
    rod = world.add_body(
        tumble.Shape.box([0.01, 0.01, LENGTH]).at([0, 0, -LENGTH / 2]),
        orientation=[math.cos(amplitude / 2), 0, math.sin(amplitude / 2), 0],
        mass=1,
    )
    hinge = world.add_joint("hinge", None, rod, axis=[0, 1, 0], coordinate=tumble.Coordinate(start=amplitude))
    while hinge.position > 0:
        world.step()
    return 4 * (world.time - hinge.position / hinge.speed)


if __name__ == "__main__":
    print("amplitude  measured  exact")
    for amplitude in (0.1, 1.0, 2.0):
        print(f"{amplitude:9.1f}  {measured_period(amplitude):8.4f}  {exact_period(amplitude):.4f}")
