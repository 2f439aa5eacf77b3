"""Recording the forward and backward pass as a CUDA graph, and replaying it.

At the papers' batch sizes, a GPU runs each kernel in less time than Python takes to start it.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_flatten, tree_map_only

Loss = Callable[[Any, float], Tensor]
_MAX_RECORDINGS = 500


@dataclass(frozen=True)
class _Recording:
    graph: torch.cuda.CUDAGraph
    inputs: list[Tensor]
    loss: Tensor
    reached: list[int]  # the parameters that get a gradient


class Replayer:
    """A batch runs as usual the first time that its shapes are met, and is recorded the second."""

    def __init__(self, loss: Loss, parameters: Sequence[Tensor]) -> None:
        self._loss, self._parameters = loss, parameters
        self._met: set[Hashable] = set()
        self._recordings: dict[Hashable, _Recording] = {}
        # The recordings run one at a time, so they share their memory and these gradients.
        self._gradients: list[Tensor] = []
        self._pool, self._stream = torch.cuda.graph_pool_handle(), torch.cuda.Stream()

    def __call__(self, batch: Any, progress: float) -> Tensor | None:
        """Set the gradients and give the loss; or None, if the caller has to."""
        leaves, nesting = tree_flatten(batch)
        shapes = [leaf.shape if isinstance(leaf, Tensor) else leaf for leaf in leaves]
        key = (repr(nesting), progress, *shapes)
        if key not in self._recordings:
            if key not in self._met or not self._has_room():
                self._met.add(key)
                return None
            self._recordings[key] = self._record(batch, progress)
        recording = self._recordings[key]
        torch._foreach_copy_(recording.inputs, _tensors(batch))
        recording.graph.replay()
        for number in recording.reached:
            self._parameters[number].grad = self._gradients[number]
        return recording.loss.clone()

    def _has_room(self) -> bool:
        """Recordings keep memory of their own. A step that fills the GPU gains nothing by them."""
        free = torch.cuda.mem_get_info()[0]
        return len(self._recordings) < _MAX_RECORDINGS and free > torch.cuda.max_memory_allocated()

    def _record(self, batch: Any, progress: float) -> _Recording:
        self._gradients = self._gradients or [*map(torch.empty_like, self._parameters)]
        batch, graph = tree_map_only(Tensor, torch.clone, batch), torch.cuda.CUDAGraph()
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            # Not torch.cuda.graph, which empties the allocator's cache each time. Meanwhile
            # another thread pins batches, which only this mode allows.
            graph.capture_begin(self._pool, capture_error_mode="thread_local")
            loss = self._loss(batch, progress)
            found = torch.autograd.grad(loss, self._parameters, allow_unused=True)
            reached = [number for number, own in enumerate(found) if own is not None]
            torch._foreach_copy_([self._gradients[n] for n in reached], [found[n] for n in reached])
            graph.capture_end()
        torch.cuda.current_stream().wait_stream(self._stream)
        return _Recording(graph, _tensors(batch), loss.detach(), reached)


def _tensors(batch: Any) -> list[Tensor]:
    return [leaf for leaf in tree_flatten(batch)[0] if isinstance(leaf, Tensor)]


def side_by_side(first: Callable[[], Tensor], second: Callable[[], Tensor]) -> list[Tensor]:
    """Two independent results. In a recording, the GPU works on both at once, so a tensor that
    `second` needs for its gradient must be made within it, or outlive the step."""
    if not (torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing()):
        return [first(), second()]
    main = torch.cuda.current_stream()
    side = _beside(main)
    side.wait_stream(main)
    with torch.cuda.stream(side):
        other = second()
    own = first()
    main.wait_stream(side)
    return [own, other]


@cache
def _beside(main: torch.cuda.Stream) -> torch.cuda.Stream:
    return torch.cuda.Stream(main.device)
