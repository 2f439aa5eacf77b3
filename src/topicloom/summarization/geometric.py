"""What we use of torch-geometric."""

import warnings

# On import it scripts classes that we never use, and torch warns about that.
with warnings.catch_warnings(action="ignore", category=FutureWarning):
    from torch_geometric.data import Batch, Data
    from torch_geometric.nn import GATConv
    from torch_geometric.utils import to_dense_batch

__all__ = ["Batch", "Data", "GATConv", "to_dense_batch"]
