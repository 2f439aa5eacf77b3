"""A linear-chain conditional random field."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_NEVER = -1e9  # a score that no path takes; infinity would spoil the gradients


class Crf(nn.Module):
    """Emissions are batch x steps x tags, and `mask` marks a prefix of each row."""

    def __init__(self, tags: int) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(tags, tags))  # from, to

    def _futures(self, emissions: Tensor, mask: Tensor, combine: Callable[..., Tensor]) -> Tensor:
        """Per step and tag: its emission, plus all continuations combined by sum or by max."""
        # A GPU's time goes on the number of operations, and a CPU's on their size.
        method = self._stepwise if emissions.is_cpu else self._by_doubling
        return method(emissions, mask, combine)

    def _by_doubling(
        self, emissions: Tensor, mask: Tensor, combine: Callable[..., Tensor]
    ) -> Tensor:
        """Each round joins every stretch of moves with the next one as long: log2(steps) rounds."""
        stay = (1 - torch.eye(len(self.transitions), device=emissions.device)) * _NEVER
        moves = (self.transitions + emissions[:, 1:, None]).where(mask[:, 1:, None, None], stay)
        span = 1
        while span < moves.shape[1]:
            joined = combine(moves[:, :-span, :, :, None] + moves[:, span:, None], -2)
            moves, span = torch.cat([joined, moves[:, -span:]], 1), 2 * span
        return emissions + F.pad(combine(moves, -1), (0, 0, 0, 1))

    def _stepwise(self, emissions: Tensor, mask: Tensor, combine: Callable[..., Tensor]) -> Tensor:
        futures = [emissions[:, -1]]
        for step in reversed(range(emissions.shape[1] - 1)):
            onward = combine(self.transitions + futures[-1][:, None], -1)
            futures.append(emissions[:, step] + onward * mask[:, step + 1, None])
        return torch.stack(futures[::-1], 1)

    def log_likelihood(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        emitted = emissions.gather(2, tags[..., None])[..., 0] * mask
        moved = self.transitions[tags[:, :-1], tags[:, 1:]] * mask[:, 1:]
        partition = self._futures(emissions, mask, torch.logsumexp)[:, 0].logsumexp(-1)
        return emitted.sum(1) + moved.sum(1) - partition

    def marginals(self, emissions: Tensor, mask: Tensor) -> Tensor:
        futures = self._futures(emissions, mask, torch.logsumexp)
        moves = (self.transitions + futures[:, :, None]).softmax(-1)
        marginals = [futures[:, :1].softmax(-1)]
        for step in range(1, emissions.shape[1]):
            marginals.append(marginals[-1] @ moves[:, step])
        return torch.cat(marginals, 1)

    def viterbi(self, emissions: Tensor, mask: Tensor) -> Tensor:
        futures = self._futures(emissions, mask, torch.amax)
        tags = [futures[:, 0].argmax(-1)]
        for step in range(1, emissions.shape[1]):
            tags.append((self.transitions[tags[-1]] + futures[:, step]).argmax(-1))
        return torch.stack(tags, 1)
