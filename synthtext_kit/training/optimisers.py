"""The optimisers that a schedule can name.

They call torch's update functions, because its optimiser classes load its compiler, which takes
about as long as loading torch.
"""

from collections import defaultdict

import torch
from torch.optim.adamw import adamw
from torch.optim.sgd import sgd

from synthtext_kit.models.devices import has_bfloat16
from synthtext_kit.models.network import Network
from synthtext_kit.models.schedule import Schedule

_MOMENTUM = 0.9
"""Of SGD and Muon. Adam's follows the schedule."""


def _orthogonal(matrices: torch.Tensor) -> torch.Tensor:
    """Newton-Schulz steps that bring all singular values of (n, rows, columns) near to 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    x = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    x = x.bfloat16() if has_bfloat16(x.device) else x
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(
            x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return x


class Optimisers:
    """All that updates one network. A weight goes by its number among the network's."""

    def __init__(self, network: Network, schedule: Schedule) -> None:
        self._schedule, self._fused = schedule, network.device.type != "mps"
        self._weights: list[torch.Tensor] = list(network.parameters())
        self._matrices = [n for n, weight in enumerate(self._weights) if weight.ndim > 1]
        self._state: dict[tuple[int, str], torch.Tensor] = {}

    def _slot(self, number: int, name: str) -> torch.Tensor:
        if (number, name) not in self._state:
            # Fused updates need their state laid out in memory as the weight is.
            weight = self._weights[number]
            count = torch.zeros((), device=weight.device if self._fused else "cpu")
            self._state[number, name] = count if name == "step" else torch.zeros_like(weight)
        return self._state[number, name]

    def _columns(self, numbers: list[int], *names: str) -> list[list]:
        """Of those that have a gradient: the weights, the gradients, and each named state."""
        numbers = [n for n in numbers if self._weights[n].grad is not None]
        weights = [self._weights[n] for n in numbers]
        states = ([self._slot(n, name) for n in numbers] for name in names)
        return [weights, [weight.grad for weight in weights], *states]

    def _sgd(self, numbers: list[int], rate: float, decay: float) -> None:
        weights, gradients, means = self._columns(numbers, "mean")
        sgd(
            weights,
            gradients,
            means,
            fused=self._fused,
            lr=rate,
            momentum=_MOMENTUM,
            weight_decay=decay,
            dampening=0,
            nesterov=False,
            maximize=False,
        )

    def _adamw(self, numbers: list[int], rate: float, momentum: float, decay: float) -> None:
        weights, gradients, means, squares, steps = self._columns(numbers, "mean", "square", "step")
        adamw(
            weights,
            gradients,
            means,
            squares,
            [],
            steps,
            fused=self._fused,
            lr=rate,
            beta1=momentum,
            beta2=0.999,
            weight_decay=decay,
            eps=1e-8,
            amsgrad=False,
            maximize=False,
        )

    def _muon(self, numbers: list[int], rate: float, decay: float) -> None:
        """Momentum whose step is made orthogonal (Jordan et al. 2024). torch's takes no filters.

        Steps are scaled to the size of Adam's, so the two share one learning rate.
        """
        alike = defaultdict(list)
        for weight, gradient, mean in zip(*self._columns(numbers, "mean"), strict=True):
            ahead = gradient.lerp(mean.lerp_(gradient, 1 - _MOMENTUM), _MOMENTUM)
            # With the inputs last, a channels-last filter is a matrix without being copied.
            alike[weight.shape].append((weight.movedim(1, -1), ahead.movedim(1, -1)))
        for pairs in alike.values():
            steps = _orthogonal(torch.stack([ahead.flatten(1) for _, ahead in pairs]))
            size = 0.2 * max(steps.shape[1:]) ** 0.5
            for (weight, _), step in zip(pairs, steps, strict=True):
                weight.mul_(1 - rate * decay)
                weight.add_(step.reshape(weight.shape), alpha=-rate * size)

    def _other_than(self, numbers: list[int]) -> list[int]:
        return [n for n in range(len(self._weights)) if n not in numbers]

    @torch.no_grad()
    def step(self, done: float) -> None:
        """Apply and clear the gradients, when the share `done` of the run is over."""
        (rate, momentum), decay = self._schedule.at(done), self._schedule.weight_decay
        if self._schedule.optimiser == "sgd":
            self._sgd(self._matrices, rate, decay)
            self._sgd(self._other_than(self._matrices), 2 * rate, decay)
        elif self._schedule.optimiser == "adamw":
            self._adamw(self._other_than([]), rate, momentum, decay)
        else:
            # The first and last layers, which touch pixels and classes, do better under Adam.
            inner = self._matrices[1:-1]
            self._muon(inner, rate, decay)
            self._adamw(self._other_than(inner), rate, momentum, 0)
        for weight in self._weights:
            weight.grad = None

    def tensors(self) -> dict[str, torch.Tensor]:
        return {f"{n}.{name}": value.cpu().contiguous() for (n, name), value in self._state.items()}

    def restore(self, tensors: dict[str, torch.Tensor]) -> None:
        """They are copied: Windows cannot replace a checkpoint that is still mapped."""
        for key, value in tensors.items():
            number, name = key.split(".")
            self._slot(int(number), name).copy_(value)
