"""Refuses every socket but loopback. On PYTHONPATH, it guards each process that a test starts."""

import os
import sys

# Set only around the download of the local voice.
ALLOW = "TESTS_ALLOW_DOWNLOAD"


def refuse_outside(event, args):
    if event == "socket.getaddrinfo":
        host = args[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host or ""
    local = host in ("", "localhost", "::1") or host.startswith("127.")
    if not local and not os.environ.get(ALLOW):
        raise PermissionError(f"tests may not contact {host}")


sys.addaudithook(refuse_outside)
