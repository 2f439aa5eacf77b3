"""A batch padded to a mould. The new units lie in a new document, and none of them is a gap."""

import torch

from topicloom.segmentation.batch import Batch, Tokens
from topicloom.segmentation.network import Network
from topicloom.training.moulds import Mould, Moulds, grown, grown_mask, regridded


def moulded(batch: Batch, network: Network, moulds: Moulds) -> Batch:
    (documents, positions), settings = batch.mask.shape, network.settings
    axes = {name: network.extra_axes.get(name, ("units",)) for name in batch.extra}
    needs = {"documents": documents + 1, "positions": positions, "units": len(batch.opens)}
    for name, tensor in batch.extra.items():
        needs = dict(zip(axes[name], tensor.shape, strict=False)) | needs
    for name, tokens in batch.tokens.items():
        for group, ids in enumerate(tokens.ids):
            needs[f"{name} {group} rows"], needs[f"{name} {group} tokens"] = ids.shape[:2]
    mould = moulds.fit(needs)
    units, width = mould["units"], min(mould["positions"], settings.max_units)
    return Batch(
        {name: _grown(own, name, mould, settings.max_tokens) for name, own in batch.tokens.items()},
        {name: grown(vectors, units) for name, vectors in batch.vectors.items()},
        (),
        grown_mask(batch.mask, mould["documents"], width),
        grown(regridded(batch.cells, positions, width), units, filler=documents * width),
        grown(batch.is_gap, units),
        grown(batch.opens, units),
        grown(batch.real, units),
        {
            name: grown(own, *map(mould.__getitem__, axes[name]))
            for name, own in batch.extra.items()
        },
    )


def _grown(tokens: Tokens, name: str, mould: Mould, max_tokens: int) -> Tokens:
    shapes = [
        (mould[f"{name} {group} rows"], min(mould[f"{name} {group} tokens"], max_tokens))
        for group in range(len(tokens.ids))
    ]
    rows = torch.arange(sum(shape[0] for shape in shapes), device=tokens.order.device)
    groups = zip(rows.split([shape[0] for shape in shapes]), tokens.ids, strict=True)
    new_row = torch.cat([own[: len(ids)] for own, ids in groups])
    return Tokens(
        [grown(ids, *shape) for ids, shape in zip(tokens.ids, shapes, strict=True)],
        [grown_mask(mask, *shape) for mask, shape in zip(tokens.masks, shapes, strict=True)],
        grown(new_row[tokens.order], mould["units"]),
    )
