"""Random streams that depend on their key and on nothing else."""

import math
import struct
from bisect import bisect
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import TypeVar

import numpy as np

T = TypeVar("T")
_UNPACK = struct.Struct("<16I").unpack


def _numbers(block: bytes) -> Iterator[float]:
    while True:
        block = blake2b(block).digest()
        for number in _UNPACK(block):
            yield number * 2.0**-32


class Draws:
    """The stream of one key, usually (seed, split, index, stage).

    A hash chain starts in a microsecond, a tenth of what a seeded generator needs, so each stage
    of each word image can have its own. It is also the same in every Python and NumPy version.
    """

    __slots__ = ("key", "random")

    def __init__(self, first: int | str, *rest: int | str) -> None:
        # A word image starts ten stages, and a join would add half to their cost.
        self.key = "/".join(map(str, (first, *rest))) if rest else str(first)
        self.random = _numbers(self.key.encode()).__next__

    def stage(self, name: int | str) -> "Draws":
        """A stream of its own, unmoved by what is drawn from this one."""
        return Draws(f"{self.key}/{name}")

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.random()

    def log_uniform(self, low: float, high: float) -> float:
        return low * (high / low) ** self.random()

    def normal(self, deviation: float = 1.0) -> float:
        radius = math.sqrt(-2 * math.log(1 - self.random()))
        return deviation * radius * math.cos(math.tau * self.random())

    def integer(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return low + int((high - low + 1) * self.random())

    def choice(self, items: Sequence[T]) -> T:
        return items[int(len(items) * self.random())]

    def weighted(self, cumulative: Sequence[float]) -> int:
        """An index, given the running totals of the weights."""
        return bisect(cumulative, cumulative[-1] * self.random())

    def generator(self) -> np.random.Generator:
        """A NumPy generator for arrays, seeded from this stream."""
        return np.random.default_rng([int(self.random() * 2**32) for _ in range(2)])
