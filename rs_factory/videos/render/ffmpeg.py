"""Runs ffmpeg, and sees to it that none is left running. No other module starts it."""

import errno
import functools
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias

from rs_factory.errors import PassingError, PauseError, RowError, Text
from rs_factory.media.watchdog import kill_tree, watched
from rs_factory.settings import Settings

# A node of ffmpeg-python, which has no types.
Stream: TypeAlias = Any
Chunks: TypeAlias = Iterable[bytes | memoryview]

_ENCODER = "libx264"
_FOR_HDR = "libzimg"
_STOPPED_BY_A_SIGNAL = 255
_PIPE_BYTES = 2**20
_ADDRESS = re.compile(r" @ (0x)?[0-9a-f]+")
_AFTERMATH = re.compile("Terminating thread|Task finished with|before EOF|Nothing was written|Last message")
_THE_VIDEO = Text("the video", "วิดีโอ")


class Ffmpeg:
    """A runner of ffmpeg graphs. It works inside `folder`, so that filters name files with no path to escape."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        self.folder = folder.absolute()
        self._binary = find_binary(settings)
        self._timeout = settings.video.timeout_seconds
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._abandoned = False

    def run(
        self,
        graph: Stream,
        working_on: Text = _THE_VIDEO,
        *,
        level: str = "error",
        stdin: Chunks | None = None,
    ) -> str:
        """Run a graph and return its log, or raise RowError. The graph reads `stdin` as `pipe:`."""
        succeeded, log = self.attempt(graph, level=level, stdin=stdin)
        if not succeeded:
            raise RowError.to_mend(
                f"ffmpeg failed on {working_on.en}. Check that the row's clips and sounds play to the end",
                f"ffmpeg ประมวลผล{working_on.th}ไม่สำเร็จ กรุณาตรวจว่าคลิปและไฟล์เสียงของแถวนี้เล่นได้จนจบ",
                detail=tail(log),
            )
        return log

    def run_first_that_works(self, ways: Sequence[Stream], working_on: Text) -> None:
        if not any(self.attempt(graph, level="error")[0] for graph in ways[:-1]):
            self.run(ways[-1], working_on)

    def attempt(self, graph: Stream, *, level: str, stdin: Chunks | None = None) -> tuple[bool, str]:
        """Run a graph, and return whether it succeeded and its log. Raise only if the machine is at fault."""
        options = ["-nostdin", "-hide_banner", "-nostats", "-y", "-loglevel", level]
        with self._started([*options, *graph.get_args()], stdin) as process:
            try:
                log = process.communicate(timeout=self._timeout)[1].decode(errors="replace")
            except subprocess.TimeoutExpired as timeout:
                raise PassingError(
                    f"ffmpeg had not finished after {self._timeout:g} seconds and was stopped. "
                    "Use shorter or smaller clips, or raise video.timeout_seconds.",
                    f"ffmpeg ทำงานเกิน {self._timeout:g} วินาทีจึงถูกหยุด "
                    "กรุณาใช้คลิปที่สั้นลงหรือเล็กลง หรือเพิ่มค่า video.timeout_seconds",
                    detail=tail((timeout.stderr or b"").decode(errors="replace")),
                ) from None
        # ffmpeg 5 exits with 0 when only the last write fails.
        if os.strerror(errno.ENOSPC) in log:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.folder))
        # Windows has no exit code that means killed, but an ffmpeg that fails by itself says why.
        if (
            process.returncode < 0
            or process.returncode == _STOPPED_BY_A_SIGNAL
            or (process.returncode and not log)
        ):
            raise PassingError(
                "ffmpeg was stopped from outside. The machine may be short of memory.",
                "ffmpeg ถูกหยุดกลางคัน เครื่องอาจมีหน่วยความจำไม่พอ",
                detail=f"exit status {process.returncode} {tail(log)}".strip(),
            )
        return process.returncode == 0, log

    @contextmanager
    def in_background(self, workers: int) -> Iterator[ThreadPoolExecutor]:
        """Yield threads to call `run` from. An exception in the block kills this runner's processes for good."""
        pool = ThreadPoolExecutor(workers)
        try:
            yield pool
        except BaseException:
            with self._lock:
                self._abandoned = True
                for process in self._running:
                    _kill(process)
            raise
        finally:
            pool.shutdown(cancel_futures=True)

    @contextmanager
    def _started(self, arguments: list[str], stdin: Chunks | None) -> Iterator[subprocess.Popen[bytes]]:
        command = [self._binary, *arguments]
        with self._lock:
            if self._abandoned:
                raise PassingError("The render was stopped.", "การตัดต่อถูกหยุด")
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                stdin=subprocess.DEVNULL if stdin is None else subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pipesize=-1 if stdin is None else _PIPE_BYTES,
            )
            self._running.add(process)
        # Another thread writes, so that the timeout still holds. `communicate` would close the pipe at once.
        pipe, process.stdin = process.stdin, None
        with watched(process.pid), process, ThreadPoolExecutor(1) as pool:
            try:
                writer = pool.submit(_write, pipe, stdin) if pipe and stdin else None
                yield process
            finally:
                _kill(process)
                process.wait()
                with self._lock:
                    self._running.discard(process)
            if writer:
                writer.result()


def _write(pipe: IO[bytes], chunks: Chunks) -> None:
    # The pipe breaks when ffmpeg fails, and its own words then say why.
    try:
        with pipe:
            pipe.writelines(chunks)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
            raise


def tail(log: str) -> str:
    """Return the end of a log, less ffmpeg's reports on its own threads, which would push out the cause."""
    lines = [line for line in _ADDRESS.sub("", log).strip().splitlines() if not _AFTERMATH.search(line)]
    return "\n".join(line[:200] for line in list(dict.fromkeys(lines))[-5:])


def find_binary(settings: Settings) -> str:
    """Find ffmpeg: the one in the settings, else the system's if it has every library, else the bundled one."""
    if named := settings.video.ffmpeg:
        if found := shutil.which(settings.path(named)) or shutil.which(named):
            return str(Path(found).absolute())
        raise PauseError(
            f"There is no program at {named}. Correct video.ffmpeg in factory.toml, or remove it.",
            f"ไม่พบโปรแกรม {named} กรุณาแก้หรือลบค่า video.ffmpeg ใน factory.toml",
        )
    system = shutil.which("ffmpeg")
    if system and not _lacking(system, _ENCODER, _FOR_HDR):
        return str(Path(system).absolute())
    import imageio_ffmpeg

    try:
        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except RuntimeError as error:
        raise PauseError(
            "No ffmpeg was found. Install one that has libx264.",
            "ไม่พบ ffmpeg กรุณาติดตั้งรุ่นที่มี libx264",
            detail=str(error),
        ) from None


def check(settings: Settings) -> str:
    binary = find_binary(settings)
    if _lacking(binary, _ENCODER):
        raise PauseError(
            f"{binary} lacks {_ENCODER}. Remove video.ffmpeg from factory.toml to use the bundled one.",
            f"{binary} ไม่มี {_ENCODER} กรุณาลบค่า video.ffmpeg ใน factory.toml เพื่อใช้ตัวที่มากับโปรแกรม",
        )
    version = _version(binary).partition(" Copyright")[0]
    hdr = "no HDR clips" if _lacking(binary, _FOR_HDR) else "HDR clips"
    return f"{version} at {binary}: H.264, {hdr}"


def _lacking(binary: str, *libraries: str) -> list[str]:
    return [name for name in libraries if f"--enable-{name}" not in _version(binary)]


@functools.cache
def _version(binary: str) -> str:
    try:
        said = subprocess.run([binary, "-version"], capture_output=True, timeout=30).stdout
        return said.decode(errors="replace")
    except (OSError, subprocess.TimeoutExpired):
        return ""


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        kill_tree(process.pid)
        process.kill()
