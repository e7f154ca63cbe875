"""Texts as vectors, by a BERT sentence model from Hugging Face or from a folder.

Its layers are applied with numpy. sentence-transformers would bring PyTorch, which is several GB on Linux.
"""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MOST_TOKENS = 128
_BATCH = 32


class Embedder:
    def __init__(self, name: str) -> None:
        """Raises whatever kept the model from being had."""
        from safetensors import safe_open
        from tokenizers import Padding, Tokenizer, Truncation

        config, tokenizer, weights = (_file(name, each) for each in _FILES)
        self._config = json.loads(config.read_bytes())
        if self._config["model_type"] != "bert":
            raise ValueError("it is no BERT model")
        loaded = Tokenizer.from_file(str(tokenizer))
        loaded.truncation, loaded.padding = Truncation(_MOST_TOKENS), Padding()
        self._tokenizer = loaded.compile()
        file = safe_open(weights, "numpy")
        self._words = file.get_slice(words := "embeddings.word_embeddings.weight")  # Most of the file, so left in it
        self._weights = {key: file.get_tensor(key) for key in file.keys() if key != words}  # noqa: SIM118

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row of length 1 for each."""
        vectors = np.zeros((len(texts), self._config["hidden_size"]), np.float32)
        order = sorted(range(len(texts)), key=lambda at: len(texts[at].encode()))  # So that little is padding
        for batch in (order[at : at + _BATCH] for at in range(0, len(order), _BATCH)):
            vectors[batch] = self._embed([texts[at] for at in batch])
        return vectors

    def _embed(self, texts: list[str]) -> Vectors:
        encoded = self._tokenizer.encode_batch(texts)
        mask = np.array([each.attention_mask for each in encoded], np.float32)
        state = np.array([[self._words[id : id + 1][0] for id in each.ids] for each in encoded], np.float32)
        state += self._weights["embeddings.position_embeddings.weight"][: mask.shape[1]]
        state = self._normed("embeddings", state + self._weights["embeddings.token_type_embeddings.weight"][0])
        for layer in (f"encoder.layer.{each}" for each in range(self._config["num_hidden_layers"])):
            attended = self._linear(f"{layer}.attention.output.dense", self._attention(layer, state, mask))
            state = self._normed(f"{layer}.attention.output", state + attended)
            wide = self._linear(f"{layer}.intermediate.dense", state)
            wide *= 0.5 + 0.5 * np.tanh(0.7978846 * wide * (1 + 0.044715 * wide * wide))  # GELU
            state = self._normed(f"{layer}.output", state + self._linear(f"{layer}.output.dense", wide))
        summed = (state * mask[..., None]).sum(axis=1)
        return np.asarray(summed / np.linalg.norm(summed, axis=1, keepdims=True))

    def _attention(self, layer: str, state: Vectors, mask: Vectors) -> Vectors:
        by_head = (*mask.shape, self._config["num_attention_heads"], -1)
        query, key, value = (
            self._linear(f"{layer}.attention.self.{each}", state).reshape(by_head).swapaxes(1, 2)
            for each in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5 + (mask[:, None, None] - 1) * 1e9
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return np.asarray((shares / shares.sum(axis=-1, keepdims=True) @ value).swapaxes(1, 2).reshape(state.shape))

    def _linear(self, name: str, state: Vectors) -> Vectors:
        rows = state.reshape(-1, state.shape[-1]) @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return np.asarray(rows.reshape(*state.shape[:-1], -1))

    def _normed(self, name: str, state: Vectors) -> Vectors:
        spread = np.sqrt(state.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        plain = (state - state.mean(axis=-1, keepdims=True)) / spread
        return np.asarray(plain * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"])


def _file(model: str, name: str) -> Path:
    """The hub is asked only for what is not in its cache."""
    if (folder := Path(model).expanduser()).is_dir():
        return folder / name
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(model, name)
    return Path(cached if isinstance(cached, str) else hf_hub_download(model, name))
