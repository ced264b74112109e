"""Runs the model in its own process, so that all its memory is given back: WEIGHTS CONFIG SIDE < photos > alphas."""

import json
import pickle
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image

_WORK_AT_ANY_SIZE = {"Add", "Concat", "Conv", "MaxPool", "Relu", "Resize", "Sigmoid"}


def alphas_of(
    pictures: list[Image.Image], weights: str, config_file: str, side: int, scratch: str
) -> list[Image.Image]:
    """Run the model at `side` pixels if it allows that, and at its own size if not, or if `side` is 0."""
    config = json.loads(Path(config_file).read_text(encoding="utf-8"))
    size = config["size"]["width"], config["size"]["height"]
    options = onnxruntime.SessionOptions()
    # These two options would cost about 400 MB more.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    if side and _shrink(weights, side / size[0], smaller := Path(scratch, "model.onnx")):
        size, weights = (side, side), str(smaller)
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    alphas = []
    for picture in pictures:
        pixels = np.asarray(picture.resize(size, Image.Resampling.BILINEAR))
        pixels = pixels * config.get("rescale_factor", 1 / 255)
        if config.get("do_normalize"):
            pixels = (pixels - config["image_mean"]) / config["image_std"]
        pixels = pixels.astype(np.float32).transpose(2, 0, 1)[None]
        alpha = session.run(None, {session.get_inputs()[0].name: pixels})[0].squeeze()
        if alpha.min() < -0.01 or alpha.max() > 1.01:
            # Some models stop short of their last step, the sigmoid.
            alpha = 0.5 + 0.5 * np.tanh(alpha / 2)
        alphas.append(Image.fromarray((alpha * 255).round().clip(0, 255).astype(np.uint8)))
    return alphas


def _shrink(weights: str, scale: float, file: Path) -> bool:
    """Save a purely convolutional model with the sizes that its export fixed scaled. Return False for any other."""
    import onnx

    model = onnx.load(weights)
    graph = model.graph
    if any(node.op_type not in _WORK_AT_ANY_SIZE for node in graph.node):
        return False
    sizes = {name for node in graph.node if node.op_type == "Resize" for name in node.input[3:]}
    for tensor in (each for each in graph.initializer if each.name in sizes):
        scaled = onnx.numpy_helper.to_array(tensor) * (1, 1, scale, scale)
        tensor.CopyFrom(onnx.numpy_helper.from_array(scaled.astype(np.int64), tensor.name))
    del graph.value_info[:]
    for end in (*graph.input, *graph.output):
        end.type.tensor_type.ClearField("shape")
    # In one piece, it would be in memory three times over.
    onnx.save(model, file, save_as_external_data=True, location="weights")
    return True


if __name__ == "__main__":
    onnxruntime.disable_telemetry_events()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        found = alphas_of(pickle.load(sys.stdin.buffer), sys.argv[1], sys.argv[2], int(sys.argv[3]), folder)
    pickle.dump(found, sys.stdout.buffer)
