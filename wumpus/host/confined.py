"""The first program to run in a sandbox. It sets the limits, gives up root, and then becomes the agent's program.

It is run as a script, before anything else is on Python's path, so it imports nothing of this package.
"""

import os
import signal
import sys

MAX_WRITTEN = 32 * 1024**2  # bytes that an isolated agent may add to a folder, or write to one file
MAX_TASKS = 256  # processes and threads that an isolated agent may have at once


def main(user: str, files: str, folder: str, *words: str) -> None:
    """`user` is the id to run as, and `files` is a folder to copy into `folder`. Either may be empty."""
    import resource

    if user:
        os.setgroups([])
        os.setgid(int(user))
        os.setuid(int(user))
    if files:
        import shutil

        for entry in os.scandir(files):
            copy = shutil.copytree if entry.is_dir() else shutil.copy
            copy(entry.path, f"{folder}/{entry.name}")
    os.chdir(folder)

    limits = {resource.RLIMIT_FSIZE: MAX_WRITTEN, resource.RLIMIT_CORE: 0}
    # Before 5.14, Linux counts a user's tasks outside the sandbox too, so the limit suits only a user without others.
    version = tuple(int(part) for part in os.uname().release.partition("-")[0].split(".")[:2])
    if version >= (5, 14) or os.getuid() >= 2**30:
        limits[resource.RLIMIT_NPROC] = MAX_TASKS
    for kind, most in limits.items():
        inherited = resource.getrlimit(kind)[1]
        limit = most if inherited == resource.RLIM_INFINITY else min(most, inherited)
        resource.setrlimit(kind, (limit, limit))

    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores this signal, and the program would inherit that.
    try:
        os.execvp(words[0], words)
    except OSError as error:
        sys.exit(f"{words[0]}: {error.strerror}")


if __name__ == "__main__":
    main(*sys.argv[1:])
