"""The `tumble` command, which is a native program that the package carries."""

import os
import signal
import sys

from tumble import c


def main() -> None:
    # Python ignores this, and a program inherits that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(c.NATIVE_FOLDER / "tumble", ["tumble", *sys.argv[1:]])


if __name__ == "__main__":
    main()
