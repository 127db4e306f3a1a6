"""Listing and choosing devices."""

from types import SimpleNamespace

from tumble import c
from tumble._arguments import blank, choice, define, fields_of, whole, word_for


def device_def(backend: str, device: int | None, threads: int | None) -> c.tumble_device_def:
    return define(
        c.tumble_default_device(),
        backend=choice("backend", backend, c.tumble_backend),
        index=None if device is None else whole("device", device, most=2**31 - 1),
        threads=threads,
    )


def describe_device(info: c.tumble_device_info) -> SimpleNamespace:
    described = fields_of(info)
    described.backend = word_for(info.backend, c.tumble_backend)
    return described


def devices() -> list[SimpleNamespace]:
    """The devices of every back end. Each has the fields of `c.tumble_device_info`, such as backend, index and name."""
    infos = [blank(c.tumble_device_info) for _ in range(c.tumble_device_count())]
    for position, info in enumerate(infos):
        c.tumble_get_device(position, info)
    return [describe_device(info) for info in infos]
