"""The exceptions. Those that come from the library carry its message."""


class Error(Exception):
    """The base of Tumble's exceptions."""


class InputError(Error, ValueError):
    """An argument, scene or file is wrong, missing or past a limit. The call changed nothing."""


class NoDeviceError(Error, RuntimeError):
    """The back end or device that was asked for is absent or unusable."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device has too little memory."""


class WriteError(Error, OSError):
    """The system refused a write, as on a full disk."""


class DeviceError(Error, RuntimeError):
    """A driver call failed."""


class NonFiniteError(Error, FloatingPointError):
    """The simulation reached infinity or NaN."""


class StoppedError(Error):
    """The library was asked to stop: by Ctrl-C, where its handler raises nothing, or by a callback."""


class StateError(Error, RuntimeError):
    """The world is closed, or another thread is using it."""


class SceneWarning(UserWarning):
    """Something in a scene that may spoil its results."""


BY_STATUS: dict[str, type[Error]] = {
    "TUMBLE_BAD_INPUT": InputError,
    "TUMBLE_NO_DEVICE": NoDeviceError,
    "TUMBLE_NO_MEMORY": OutOfMemoryError,
    "TUMBLE_IO_ERROR": WriteError,
    "TUMBLE_DEVICE_ERROR": DeviceError,
    "TUMBLE_NON_FINITE": NonFiniteError,
    "TUMBLE_INTERRUPTED": StoppedError,
}

# Tracebacks name them as users do.
for _kind in (Error, *Error.__subclasses__(), SceneWarning):
    _kind.__module__ = "tumble"
