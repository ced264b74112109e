import subprocess
import sys

SCRIPT = """
import os, shutil, sys
from multiprocessing import util
from rs_factory.execution import forking

forking.PRELOAD.clear()
for word in (b"first ", b"second"):
    run = forking.forked(os.write, (2, word))
    run.start()
    run.join()
    shutil.rmtree(util.get_temp_dir())
os._exit(run.exitcode)
"""


def test_a_run_starts_and_is_heard_even_after_the_temporary_files_were_cleaned():
    ended = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, "first second")
