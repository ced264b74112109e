"""The real ffmpeg behind a script that makes its encodes go wrong on demand."""

import shlex

import imageio_ffmpeg

_MOODS = {
    "stall": "exec {ffmpeg} -v error -re -f lavfi -i nullsrc=s=16x16:r=1:d=600 -f null -",
    "complain": "exec {ffmpeg} -v error -f lavfi -i nullsrc=s=15x15:d=1 -c:v libx264 -pix_fmt yuv420p -f null -",
    "kill its step": "kill -9 $PPID",
    "behave": ":",
}


def set_ffmpeg_mood(shop, mood):
    ffmpeg, script = shlex.quote(imageio_ffmpeg.get_ffmpeg_exe()), shop.home / "ffmpeg"
    trouble = _MOODS[mood].format(ffmpeg=ffmpeg)
    (unfinished := shop.home / "ffmpeg.part").write_text(
        f'#!/bin/sh\ncase "$*" in *libx264*) {trouble};; esac\nexec {ffmpeg} "$@"\n'
    )
    unfinished.chmod(0o755)
    unfinished.replace(script)
    shop.configure(video={"ffmpeg": str(script)})
