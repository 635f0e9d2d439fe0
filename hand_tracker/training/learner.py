"""One network in training, on a GPU if there is one."""

from typing import Any

import torch
from torch import nn

from hand_tracker.training.examples import Table
from hand_tracker.training.lesson import Lesson
from hand_tracker.training.muon import Muon
from hand_tracker.training.replay import Replay

_ADAM_BETAS = (0.9, 0.98)
_ADAM_RATE_SHARE = 0.5  # Of Muon's rate.
_GPU_MEMORY_SHARE = 0.8  # For examples.
_CPU_MEMORY_BYTES = 5 * 2**30  # The same.
_STEPS_BEFORE_CAPTURE = 3  # These choose cuDNN's kernels and create the optimisers' state.
_LOSS_MEMORY = 0.02  # The weight of the newest step in the running mean of the loss.


class Learner:
    """A network with its optimisers and its examples."""

    def __init__(self, lesson: Lesson, like: Table, batches: int) -> None:
        """Makes room for up to `batches` tables `like` this one."""
        self.lesson = lesson
        self._is_on_gpu = torch.cuda.is_available()
        device = torch.device("cuda" if self._is_on_gpu else "cpu")
        memory = _CPU_MEMORY_BYTES
        if self._is_on_gpu:
            torch.backends.cudnn.benchmark = True
            memory = _GPU_MEMORY_SHARE * torch.cuda.get_device_properties(device).total_memory
        needed = 2 * batches * sum(column.nbytes for column in like.values())
        self.replay = Replay(like, int(min(lesson.memory_share * memory, needed)), device)
        self.network = lesson.build().to(device, memory_format=torch.channels_last)
        self.mean_loss = torch.zeros((), device=device)

        self._rate = torch.zeros((), device=device)
        self._adam_rate = torch.zeros((), device=device)
        muon_weights, adam_weights = _split_weights(self.network)
        self._muon = Muon(muon_weights)
        self._adam = torch.optim.Adam(
            adam_weights, self._adam_rate, _ADAM_BETAS, fused=True, capturable=self._is_on_gpu
        )
        # bfloat16 is twice as fast where a CPU has it, and far slower where it is emulated.
        has_bfloat16 = self._is_on_gpu or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        self._autocast = torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16, cache_enabled=False)
        self._graph: torch.cuda.CUDAGraph | None = None

    def learn(self, steps: int, rate: float) -> None:
        """Takes steps at this learning rate."""
        self._rate.fill_(rate)
        self._adam_rate.fill_(_ADAM_RATE_SHARE * rate)
        if self._is_on_gpu and self._graph is None:
            self._graph = self._captured_step()
        for _ in range(steps):
            if self._graph:
                self._graph.replay()
            else:
                self._step()

    def state(self) -> dict[str, Any]:
        """Returns what a checkpoint holds. The examples are rendered again instead."""
        return {
            "network": self.network.state_dict(),
            "muon": self._muon.momenta,
            "adam": self._adam.state_dict()["state"],
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Takes up the `state` of an earlier learner, before the first step."""
        self.network.load_state_dict(state["network"])
        for momentum, saved in zip(self._muon.momenta, state["muon"], strict=True):
            momentum.copy_(saved)
        self._adam.load_state_dict(self._adam.state_dict() | {"state": state["adam"]})
        self._adam.param_groups[0]["lr"] = self._adam_rate  # Loading has made a copy.

    def _step(self) -> None:
        self.network.zero_grad()
        rows, batch = self.replay.draw(self.lesson.batch)
        with self._autocast:
            loss = self.lesson.loss(self.network, batch)
        loss.total.backward()
        with self._autocast:
            self._muon.step(self._rate)
        self._adam.step()
        self.replay.priorities[rows] = loss.priorities
        self.mean_loss.lerp_(loss.total.detach(), _LOSS_MEMORY)

    def _captured_step(self) -> torch.cuda.CUDAGraph:
        """Records a step as a CUDA graph, since launching so small a network's kernels would take longest."""
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(_STEPS_BEFORE_CAPTURE):
                self._step()
        torch.cuda.synchronize()
        self.network.zero_grad()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=stream):
            self._step()
        return graph


def _split_weights(network: nn.Module) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
    """Returns the hidden layers' matrices and convolution kernels, which are for Muon, and every other weight."""
    hidden = []
    others = []
    for name, weight in network.named_parameters():
        if weight.ndim > 1 and not name.startswith(("stems", "output")):
            hidden.append(weight)
        else:
            others.append(weight)
    return hidden, others
