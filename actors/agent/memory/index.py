"""Searching past cycles by meaning and by words. SQLite keeps the vectors, under a digest of each text."""

import contextlib
import hashlib
import re
import sqlite3
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from actors.agent.memory.embedding import Embedder, Vectors
from engine.loop.past_cycles import PastCycle

MOST_RECALLED = 5
_WEIGHT_OF_WORDS = 0.1
"""What the best match by words adds to a likeness of up to 1. Names and error codes mean little to the model."""
_LEAST_LIKENESS = 0.2
_DAMPING = 2.0
"""Of the whitening, so that it does not blow up noise."""
_SHARE_OF_BEST = 0.3
"""By words alone, a cycle must match this well beside the best."""
_CHINESE = r"[\u3400-\u9fff]+"
_COMMON = "a an and are as at be by for from in is it make not of on or so that the this to was when with"


class Index:
    def __init__(self, file: Path, cycles: Sequence[PastCycle], model: str = "") -> None:
        """With no `model`, it goes by words alone. Raises whatever kept the model from being had."""
        self._cycles, self._embedder = cycles, Embedder(model) if model else None
        self._keywords = sqlite3.connect(":memory:")
        self._keywords.execute("create virtual table cycles using fts5(text, tokenize = 'porter unicode61')")
        rows = ((at, " ".join(_terms(" ".join(each.passages)))) for at, each in enumerate(cycles))
        self._keywords.executemany("insert into cycles (rowid, text) values (?, ?)", rows)
        if self._embedder:
            parts = _kept_vectors(file, self._embedder, model, [text for each in cycles for text in each.passages])
            starts = np.cumsum([0, *(len(each.passages) for each in cycles[:-1])])
            self._vectors = _unit(np.add.reduceat(parts, starts))
            self._whitened = _whitening(self._vectors)

    def search(self, query: str) -> list[PastCycle]:
        """The best first, and the later of equals."""
        scores = self._keyword_scores(query)
        bears = scores >= _SHARE_OF_BEST
        if self._embedder:
            asked = self._embedder.embed([query])[0]
            scores = self._whitened(self._vectors) @ self._whitened(asked) + _WEIGHT_OF_WORDS * scores
            bears |= self._vectors @ asked >= _LEAST_LIKENESS
        ranked = (self._cycles[at] for at in np.argsort(scores, kind="stable")[::-1] if bears[at])
        distinct: dict[tuple[str, ...], PastCycle] = {}
        for each in ranked:
            distinct.setdefault(each.passages, each)
        return list(distinct.values())[:MOST_RECALLED]

    def _keyword_scores(self, query: str) -> np.ndarray:
        """From 0 to 1."""
        scores = np.zeros(len(self._cycles))
        if terms := " OR ".join(f'"{each}"' for each in dict.fromkeys(_terms(query[:4000]))):
            for at, rank in self._keywords.execute("select rowid, rank from cycles where cycles match ?", (terms,)):
                scores[at] = -rank
        return scores / (scores.max(initial=0) or 1)


def _whitening(vectors: Vectors) -> Callable[[Vectors], Vectors]:
    """It plays down what many cycles share, such as that they are about software."""
    spreads, axes = np.linalg.eigh(np.cov(vectors.T))
    mean, scaled = vectors.mean(axis=0), axes / np.sqrt(spreads + _DAMPING * spreads.mean() + 1e-9)
    return lambda given: _unit((given - mean) @ scaled)


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


def _terms(text: str) -> list[str]:
    """Chinese has no spaces, so each pair of characters is a word."""
    text = unicodedata.normalize("NFKC", text).casefold()
    pairs = [run[at : at + 2] for run in re.findall(_CHINESE, text) for at in range(max(len(run) - 1, 1))]
    words = re.findall(r"[^\W_]+", re.sub(_CHINESE, " ", text))
    return pairs + [each for each in words if each not in _COMMON.split()]


def _kept_vectors(file: Path, embedder: Embedder, model: str, texts: list[str]) -> Vectors:
    """The file is only a cache, so a damaged one is made anew."""
    try:
        return _updated(file, embedder, model, texts)
    except sqlite3.DatabaseError:
        file.unlink(missing_ok=True)
        return _updated(file, embedder, model, texts)


def _updated(file: Path, embedder: Embedder, model: str, texts: list[str]) -> Vectors:
    digests = [hashlib.sha256(f"{model}\0{each}".encode()).digest() for each in texts]
    with contextlib.closing(sqlite3.connect(file)) as store, store:
        store.execute("pragma secure_delete = on")
        store.execute("create table if not exists vectors (digest blob primary key, vector blob)")
        kept = dict(store.execute("select digest, vector from vectors"))
        missing = {digest: text for digest, text in zip(digests, texts, strict=True) if digest not in kept}
        made = dict(zip(missing, (each.tobytes() for each in embedder.embed([*missing.values()])), strict=True))
        store.executemany("insert or replace into vectors values (?, ?)", made.items())
        store.executemany("delete from vectors where digest = ?", ((each,) for each in kept.keys() - set(digests)))
    kept |= made
    return np.array([np.frombuffer(kept[each], np.float32) for each in digests], np.float32)
