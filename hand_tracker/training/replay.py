"""The most recent examples, kept where the network is, so that each is learned from many times."""

import torch

from hand_tracker.training.examples import Table

Batch = dict[str, torch.Tensor]

_NEW_PRIORITY = 0.5


class Replay:
    """A ring of rows, each drawn in proportion to its priority. Its tensors never move, as CUDA graphs ask."""

    def __init__(self, like: Table, size_bytes: int, device: torch.device) -> None:
        capacity = size_bytes // sum(column[0].nbytes for column in like.values())
        self._columns = {
            name: torch.zeros((capacity, *column.shape[1:]), dtype=torch.from_numpy(column).dtype, device=device)
            for name, column in like.items()
        }
        self.priorities = torch.zeros(capacity, device=device)
        self._added = 0

    def add(self, table: Table) -> None:
        """Adds rows in place of the oldest."""
        count = len(table["is_hand"])
        device = self.priorities.device
        rows = torch.arange(self._added, self._added + count, device=device) % len(self.priorities)
        for name, column in table.items():
            self._columns[name][rows] = torch.from_numpy(column).to(device)
        self.priorities[rows] = _NEW_PRIORITY
        self._added += count

    def draw(self, count: int) -> tuple[torch.Tensor, Batch]:
        """Returns the numbers of `count` random rows, and those rows."""
        totals = self.priorities.cumsum(dim=0, dtype=torch.float64)
        draws = torch.rand(count, dtype=torch.float64, device=totals.device)
        rows = torch.searchsorted(totals, draws * totals[-1])
        return rows, {name: column[rows] for name, column in self._columns.items()}
