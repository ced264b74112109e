"""Keeps temporary files in memory. On a disk, the ledger's syncs take as long as the tests' own work."""

import os
import shutil
import tempfile
from pathlib import Path

_FOLDER = str(Path("/dev/shm").absolute())  # under Wine, this adds its drive
_ROOM_BYTES = 2 << 30


def keep_temporary_files_in_memory():
    """Not in a container's small or `noexec` one, nor when TMPDIR already names a place."""
    if "TMPDIR" in os.environ or not os.access(_FOLDER, os.W_OK):
        return
    runs_programs = os.name == "nt" or not os.statvfs(_FOLDER).f_flag & os.ST_NOEXEC
    if runs_programs and shutil.disk_usage(_FOLDER).free > _ROOM_BYTES:
        os.environ["TMPDIR"] = tempfile.tempdir = _FOLDER
