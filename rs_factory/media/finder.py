"""Scores which parts of a busy photo are its product, from where a DINOv2 vision transformer looks.

The model is run in numpy, since its publisher gives no ONNX export, and ONNX would not show its attention.
"""

import functools
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from safetensors.numpy import load_file

from rs_factory.media.cutouts.pixels import Floats
from rs_factory.media.images import on_white, open_upright
from rs_factory.media.weights import Weights

# The photo is seen as a square of this many patches a side. The rest is fixed by the model.
_GRID, _PATCH, _HEAD_SIZE = 22, 14, 64
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
# Each patch's place, from -1 to 1 down and across.
_OFFSETS = np.indices((_GRID, _GRID)).reshape(2, -1) / (_GRID - 1) * 2 - 1
_IS_RIM = abs(_OFFSETS).max(axis=0) == 1
_LIKELY = 0.37


class Finder(Weights):
    FILES = ("model.safetensors",)

    def __init__(self, name: str, home: Path) -> None:
        super().__init__(name, home)
        self._seen = functools.cache(self._see)

    def score(self, photo: Path, others: Sequence[Path] = ()) -> Floats:
        """Score each patch of a photo from 0, for backdrop, to 1. What its `others` do not show is a prop."""
        with self._running():
            (attention, features), *rest = map(self._seen, (photo, *others))
        matches = []
        for their_attention, theirs in rest:
            score = _spread(their_attention, theirs)
            # A close-up runs off its photo, and lacks some of the product.
            if score[_IS_RIM].max() < 0.7:
                matches.append((features @ theirs[score > _LIKELY].T).max(axis=1))
        if matches:
            match = np.mean(matches, axis=0)
            best = np.percentile(match[_spread(attention, features) > _LIKELY], 85)
            attention = attention * np.clip(match / best, 0, 1) ** 2
        return _spread(attention, features).reshape(_GRID, _GRID)

    def _see(self, photo: Path) -> tuple[Floats, Floats]:
        """Return each patch's attention, weighted to the middle, and its features as a unit vector."""
        attention, features = self._encoded(on_white(open_upright(photo, longest_side=640)))
        central = np.exp(-0.6 * (_OFFSETS**2).sum(axis=0)) * ~_IS_RIM
        features -= features.mean(axis=0) / 2
        features /= np.linalg.norm(features, axis=1, keepdims=True)
        return np.minimum(attention / np.percentile(attention, 90), 1) * central, features

    @functools.cached_property
    def _tensors(self) -> dict[str, Floats]:
        return load_file(self.files()[0])

    def _encoded(self, picture: Image.Image) -> tuple[Floats, Floats]:
        """Return the attention that the last layer's class token pays to each patch, and each patch's features."""
        tokens, tensors = self._embedded(picture), self._tensors
        for number in range(sum(name.endswith("norm1.weight") for name in tensors)):
            layer = f"encoder.layer.{number}."
            normed = self._normed(tokens, layer + "norm1")
            query, key, value = (
                self._linear(normed, f"{layer}attention.attention.{part}")
                .reshape(len(tokens), -1, _HEAD_SIZE)
                .swapaxes(0, 1)
                for part in ("query", "key", "value")
            )
            attention = _softmax(query @ key.swapaxes(1, 2) / _HEAD_SIZE**0.5)
            mixed = (attention @ value).swapaxes(0, 1).reshape(tokens.shape)
            tokens += (
                self._linear(mixed, layer + "attention.output.dense")
                * tensors[layer + "layer_scale1.lambda1"]
            )
            hidden = _gelu(self._linear(self._normed(tokens, layer + "norm2"), layer + "mlp.fc1"))
            tokens += self._linear(hidden, layer + "mlp.fc2") * tensors[layer + "layer_scale2.lambda1"]
        return attention[:, 0, 1:].mean(axis=0), self._normed(tokens, "layernorm")[1:]

    def _embedded(self, picture: Image.Image) -> Floats:
        small = (np.asarray(picture.resize((_GRID * _PATCH,) * 2)) / 255 - _MEAN) / _DEVIATION
        pixels = np.asarray(small, np.float32).reshape(_GRID, _PATCH, _GRID, _PATCH, 3)
        patches = pixels.transpose(0, 2, 4, 1, 3).reshape(_GRID**2, -1)
        first, *trained = self._tensors["embeddings.position_embeddings"][0]
        side = round(len(trained) ** 0.5)
        planes = np.transpose(trained).reshape(-1, side, side)
        positions = [
            cv2.resize(plane, (_GRID, _GRID), interpolation=cv2.INTER_CUBIC).ravel() for plane in planes
        ]
        tokens = self._linear(patches, "embeddings.patch_embeddings.projection") + np.transpose(positions)
        return np.vstack((self._tensors["embeddings.cls_token"][0] + first, tokens))

    def _linear(self, tokens: Floats, name: str) -> Floats:
        weight = self._tensors[name + ".weight"]
        return tokens @ weight.reshape(len(weight), -1).T + self._tensors[name + ".bias"]

    def _normed(self, tokens: Floats, name: str) -> Floats:
        centred = tokens - tokens.mean(axis=1, keepdims=True)
        spread = np.sqrt((centred**2).mean(axis=1, keepdims=True) + 1e-6)
        return np.asarray(centred / spread * self._tensors[name + ".weight"] + self._tensors[name + ".bias"])


def _spread(attention: Floats, features: Floats) -> Floats:
    """Spread attention, which falls on a few telling spots, to the patches that look like them."""
    likeness = _softmax(features @ features.T / 0.15 - np.eye(len(features), dtype=np.float32) * 99)
    score = likeness @ (likeness @ (likeness @ attention))
    low, high = np.percentile(score, (10, 98))
    return np.asarray(np.clip((score - low) / (high - low), 0, 1), np.float32)


def _softmax(values: Floats) -> Floats:
    powers = np.exp(values - values.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def _gelu(values: Floats) -> Floats:
    return np.asarray(values / 2 * (1 + np.tanh(0.79788 * values * (1 + 0.044715 * values**2))))
