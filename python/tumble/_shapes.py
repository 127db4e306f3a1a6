"""Shapes, for bodies and for regions to fill."""

import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tumble import c
from tumble._arguments import PathLike, array, define, file_name, number
from tumble._errors import InputError
from tumble._native import Owned


def _new_mesh() -> Owned:
    return Owned(c.tumble_mesh, c.tumble_mesh_destroy)


class Shape:
    """Made by the functions below, centred on its own origin. It never changes, so bodies and worlds may share one.

    With `inside`, a shape is a container: the solid is all that lies outside it.
    """

    def __init__(self, kind: int, mesh: Owned | None = None, **fields: Any) -> None:
        self._mesh = mesh
        self._definition = define(c.tumble_default_shape(kind), mesh=mesh.pointer if mesh else None, **fields)

    @staticmethod
    def sphere(radius: float, *, inside: bool = False) -> "Shape":
        """A ball."""
        return Shape(c.TUMBLE_SHAPE_SPHERE, radius=radius, inside=inside)

    @staticmethod
    def box(sides: ArrayLike, *, inside: bool = False) -> "Shape":
        """`sides` are its full sizes along x, y and z."""
        return Shape(c.TUMBLE_SHAPE_BOX, sides=sides, inside=inside)

    @staticmethod
    def capsule(radius: float, length: float, *, inside: bool = False) -> "Shape":
        """`length` is along z, between the centres of its caps."""
        return Shape(c.TUMBLE_SHAPE_CAPSULE, radius=radius, length=length, inside=inside)

    @staticmethod
    def cylinder(radius: float, length: float, *, inside: bool = False, open: bool = False) -> "Shape":
        """Along z. An `open` one is a thin tube."""
        return Shape(c.TUMBLE_SHAPE_CYLINDER, radius=radius, length=length, inside=inside, open=open)

    @staticmethod
    def cone(
        radius: float, length: float, top_radius: float = 0, *, inside: bool = False, open: bool = False
    ) -> "Shape":
        """Along z, with `radius` at the bottom. An `open` one is a thin funnel."""
        return Shape(c.TUMBLE_SHAPE_CONE, radius=radius, length=length, top_radius=top_radius, inside=inside, open=open)

    @staticmethod
    def plane(normal: ArrayLike = (0, 0, 1)) -> "Shape":
        """`normal` points out of the solid."""
        return Shape(c.TUMBLE_SHAPE_PLANE, normal=normal)

    @staticmethod
    def mesh(vertices: ArrayLike, triangles: ArrayLike, *, inside: bool = False) -> "Shape":
        """A thin shell, from vertices (n, 3) and indices into them (m, 3)."""
        points, indices = array("vertices", vertices, (None, 3)), array("triangles", triangles, (None, 3), np.uint32)
        sizes = {"vertex_count": len(points), "triangle_count": len(indices)}
        mesh = _new_mesh()
        c.tumble_mesh_create(define(c.tumble_default_mesh(), vertices=points, indices=indices, **sizes), mesh.place)
        return Shape(c.TUMBLE_SHAPE_MESH, mesh, inside=inside)

    @staticmethod
    def convex(points: ArrayLike) -> "Shape":
        """The solid within the convex hull of points (n, 3)."""
        corners, mesh = array("points", points, (None, 3)), _new_mesh()
        c.tumble_mesh_hull_of_points(corners, len(corners), mesh.place)
        return Shape(c.TUMBLE_SHAPE_CONVEX, mesh)

    @staticmethod
    def heightfield(heights: ArrayLike, size: ArrayLike) -> "Shape":
        """Ground that spans `size` along x and y. In `heights`, x rises with the column and y with the row."""
        grid, mesh = array("heights", heights, (None, None)), _new_mesh()
        spans = np.append(array("size", size, (2,)), 1.0)
        c.tumble_mesh_from_heights(grid, grid.shape[1], grid.shape[0], spans, mesh.place)
        return Shape(c.TUMBLE_SHAPE_HEIGHTFIELD, mesh)

    @staticmethod
    def from_file(path: PathLike, scale: float = 1, *, convex: bool = False, inside: bool = False) -> "Shape":
        """A mesh, or its convex hull, from an OBJ, STL, PLY or Collada file."""
        mesh = _new_mesh()
        c.tumble_mesh_read(file_name("path", path), c.TUMBLE_MESH_AUTO, number("scale", scale), mesh.place)
        return Shape(c.TUMBLE_SHAPE_CONVEX if convex else c.TUMBLE_SHAPE_MESH, mesh, inside=inside)

    def at(self, position: ArrayLike = (0, 0, 0), orientation: ArrayLike = (1, 0, 0, 0)) -> "Shape":
        """The same shape at this pose within its body or, for a fill, in the world."""
        placed = copy.copy(self)
        definition = c.tumble_shape_def.from_buffer_copy(self._definition)
        placed._definition = define(definition, position=position, orientation=orientation)
        return placed


def shape_array(name: str, shapes: list[Shape]) -> Any:
    """A C array, which is good for as long as the caller holds `shapes`."""
    for shape in shapes:
        if not isinstance(shape, Shape):
            raise InputError(f"{name} must be made by tumble.Shape, not {shape!r}")
    return (c.tumble_shape_def * len(shapes))(*(shape._definition for shape in shapes))


def shape_list(shapes: Any) -> list[Shape]:
    """One, or several."""
    return list(shapes) if isinstance(shapes, list | tuple) else [shapes]
