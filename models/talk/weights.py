"""A generator on disk: a folder with the network and the vector table that it was trained on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import msgspec

from models.errors import ModelError
from models.packing import UNREADABLE, pack, unpack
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
            tensors, notes = unpack(folder / NETWORK_FILE)
            blueprint = msgspec.json.decode(notes["blueprint"], type=Blueprint)
            table = VectorTable.load(folder / VECTORS_FILE)
            network = blueprint.build(table.dimensions)
            network.load_state_dict(tensors)
        except UNREADABLE:
            raise ModelError(f"{folder} holds no usable generator; `gaiya train generator` makes one.") from None
        return cls(blueprint, network.eval().requires_grad_(False), table)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        notes = {"blueprint": msgspec.json.encode(self.blueprint).decode()}
        pack(folder / NETWORK_FILE, self.network.state_dict(), notes)
        self.table.save(folder / VECTORS_FILE)
