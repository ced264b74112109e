"""Runs the model in its own process, so that all its memory is given back: WEIGHTS CONFIG < photo > alpha."""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image


def alpha_of(picture: Image.Image, weights: str, config_file: str) -> Image.Image:
    config = json.loads(Path(config_file).read_text(encoding="utf-8"))
    size = config["size"]["width"], config["size"]["height"]
    options = onnxruntime.SessionOptions()
    # These two options would cost about 400 MB more.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    pixels = np.asarray(picture.resize(size, Image.Resampling.BILINEAR))
    pixels = pixels * config.get("rescale_factor", 1 / 255)
    if config.get("do_normalize"):
        pixels = (pixels - config["image_mean"]) / config["image_std"]
    pixels = pixels.astype(np.float32).transpose(2, 0, 1)[None]
    alpha = session.run(None, {session.get_inputs()[0].name: pixels})[0].squeeze()
    if alpha.min() < -0.01 or alpha.max() > 1.01:
        # Some models stop short of their last step, the sigmoid.
        alpha = 0.5 + 0.5 * np.tanh(alpha / 2)
    return Image.fromarray((alpha * 255).round().clip(0, 255).astype(np.uint8))


if __name__ == "__main__":
    onnxruntime.disable_telemetry_events()
    pickle.dump(alpha_of(pickle.load(sys.stdin.buffer), sys.argv[1], sys.argv[2]), sys.stdout.buffer)
