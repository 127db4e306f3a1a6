"""An X server of the test's own, with a mouse and a keyboard that send real input events through XTEST."""

import ctypes
import os
import struct
import subprocess
import time
from ctypes import POINTER, byref, c_char_p, c_int, c_uint, c_ulong, c_void_p

import numpy as np

WIDTH, HEIGHT = 320, 280
LEFT, RIGHT, WHEEL_UP, WHEEL_DOWN = 1, 3, 4, 5
PATIENCE = 120  # seconds; only a failing test waits so long


class Desktop:
    def __init__(self, folder):
        self.x11, self.xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self.x11.XOpenDisplay.restype = c_void_p
        self.x11.XDefaultRootWindow.restype = self.x11.XStringToKeysym.restype = c_ulong
        self.x11.XKeysymToKeycode.restype = ctypes.c_ubyte
        self.screen_file = folder / "Xvfb_screen0"
        reader, writer = os.pipe()
        options = ["-displayfd", str(writer), "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", folder]
        self.server = subprocess.Popen(
            ["Xvfb", *options, "-nolisten", "tcp", "-noreset", "-nocursor"],
            pass_fds=[writer],
            stderr=subprocess.DEVNULL,
        )
        os.close(writer)
        with open(reader) as chosen:
            number = chosen.readline().strip()
        assert number, "Xvfb did not start"
        self.name = f":{number}"
        self.display = c_void_p(self.x11.XOpenDisplay(self.name.encode()))
        assert self.display
        # A window may go between being listed and being asked its name, which by default would end this process.
        self.ignore = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)(lambda *_: 0)
        self.x11.XSetErrorHandler(self.ignore)

    def close(self):
        self.x11.XCloseDisplay(self.display)
        self.server.terminate()
        self.server.wait()

    def title(self):
        """Of the one window that has any."""
        root, spare = c_ulong(self.x11.XDefaultRootWindow(self.display)), c_ulong()
        windows, count, name, title = POINTER(c_ulong)(), c_uint(), c_char_p(), ""
        self.x11.XQueryTree(self.display, root, byref(spare), byref(spare), byref(windows), byref(count))
        for window in windows[: count.value]:
            if self.x11.XFetchName(self.display, c_ulong(window), byref(name)):
                title = name.value.decode("latin-1")
                self.x11.XFree(name)
        self.x11.XFree(windows)
        return title

    def pixels(self):
        """Rows of red, green and blue, from the XWD file that is the server's screen."""
        data = self.screen_file.read_bytes()
        header = struct.unpack(">25I", data[:100])
        start = header[0] + 12 * header[19]
        return np.frombuffer(data, np.uint8, HEIGHT * WIDTH * 4, start).reshape(HEIGHT, WIDTH, 4)[..., 2::-1]

    def send(self, kind, *arguments):
        getattr(self.xtest, f"XTestFake{kind}Event")(self.display, *arguments, c_ulong(0))
        self.x11.XSync(self.display, 0)

    def move(self, place):
        self.send("Motion", 0, round(place[0]), round(place[1]))

    def hold_key(self, name, down):
        self.send(
            "Key", self.x11.XKeysymToKeycode(self.display, c_ulong(self.x11.XStringToKeysym(name.encode()))), down
        )

    def type(self, *names):
        for name in names:
            self.hold_key(name, True)
            self.hold_key(name, False)
            time.sleep(0.025)  # GLFW takes the same key twice in one instant for an echo

    def press(self, place, button=LEFT, key=None):
        self.move(place)
        if key:
            self.hold_key(key, True)
        self.send("Button", button, True)
        if key:
            self.hold_key(key, False)

    def release(self, button=LEFT):
        self.send("Button", button, False)

    def drag(self, start, shift=(0, 0), button=LEFT, key=None):
        self.press(start, button, key)
        self.move(np.add(start, shift))
        self.release(button)


def eventually(check, process):
    """Repeats a function of assertions until they all hold, and returns what it does."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return check()
        except AssertionError:
            assert process.poll() is None, process.stderr.read()
            if time.monotonic() > deadline:
                raise
        time.sleep(0.02)
