"""Choosing the device and the precision to compute in."""

import platform
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils._pytree import tree_map_only

from topicloom.errors import UserError
from topicloom.provenance import processor
from topicloom.training.settings import Device


def choose_device(name: Device) -> torch.device:
    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    if available["cuda"]:
        torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every shape of batch
    if name == "auto":
        return torch.device(next(kind for kind, present in available.items() if present))
    if not available[name]:
        raise UserError(
            f"device is '{name}', but torch {torch.__version__} finds no such GPU on "
            f"{platform.node()}. Check the driver and CUDA_VISIBLE_DEVICES, or set device=cpu."
        )
    return torch.device(name)


def quickest_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware computes in it, and float32 elsewhere."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    native = quickest_dtype(device) == torch.bfloat16
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def attention_kernel(device: torch.device) -> AbstractContextManager[object]:
    """On short sequences, the CPU's fused attention is several times slower than the plain one."""
    return sdpa_kernel(SDPBackend.MATH) if device.type == "cpu" else nullcontext()


def recur(cell: nn.Module, inputs: Tensor, state: Tensor | None = None) -> Tensor:
    # Autocast would run cuDNN in float16, whose gradients underflow; this way it uses TF32.
    with torch.autocast("cuda", enabled=False):
        return cell(inputs.float(), state if state is None else state.float())[0]


def moved(batch: Any, device: torch.device) -> Any:
    """Tensors, in any nest of tuples, lists and dicts. The host doesn't wait for the copies."""
    return tree_map_only(Tensor, lambda t: t.to(device, non_blocking=device.type == "cuda"), batch)


def describe_device(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else processor()
