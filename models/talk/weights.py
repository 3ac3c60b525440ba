"""A generator on disk: a folder with the network and the vector table that it was trained on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import msgspec
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from models.errors import ModelError
from models.talk.examples import Vocabulary
from models.talk.network import ChatNetwork, Network, PaperNetwork
from models.vectors.table import VectorTable

SHIPPED = Path(__file__).parent / "weights"
NETWORK_FILE, VECTORS_FILE = "generator.safetensors", "vectors.safetensors"


class Blueprint(msgspec.Struct, frozen=True):
    preset: Literal["chat", "paper"]
    hidden: int
    vocabulary: Vocabulary
    format: Literal[1] = 1

    def build(self, dimensions: int) -> Network:
        return (ChatNetwork if self.preset == "chat" else PaperNetwork)(self.vocabulary, dimensions, self.hidden)


@dataclass(frozen=True)
class Weights:
    blueprint: Blueprint
    network: Network
    table: VectorTable

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            with safe_open(folder / NETWORK_FILE, "pt") as file:
                blueprint = msgspec.json.decode((file.metadata() or {})["blueprint"], type=Blueprint)
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (it is no dict)
            table = VectorTable.load(folder / VECTORS_FILE)
            network = blueprint.build(table.dimensions)
            network.load_state_dict(tensors)
        except (OSError, SafetensorError, KeyError, RuntimeError, msgspec.DecodeError):
            raise ModelError(f"{folder} holds no usable generator; `gaiya train generator` makes one.") from None
        return cls(blueprint, network.eval().requires_grad_(False), table)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        tensors = {name: tensor.to("cpu", torch.float16) for name, tensor in self.network.state_dict().items()}
        metadata = {"blueprint": msgspec.json.encode(self.blueprint).decode()}
        (folder / NETWORK_FILE).write_bytes(save(tensors, metadata))
        self.table.save(folder / VECTORS_FILE)
