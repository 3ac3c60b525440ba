"""What the parser learned: dependency weights, and each verb's cases."""

import gzip
from functools import cache, cached_property
from pathlib import Path

import msgspec

from models.errors import ModelError
from models.parsing.features import Weights
from models.parsing.valency import Valency

WEIGHTS = Path(__file__).parent / "weights" / "parser.json.gz"
_UNSEEN = Valency(transitive=True)  # As most rare verbs are.


class Model(msgspec.Struct, frozen=True, dict=True):
    dependencies: dict[str, dict[str, int]] = {}
    valencies: dict[str, Valency] = {}

    @cached_property
    def weights(self) -> Weights:
        return Weights(self.dependencies)

    def valency(self, lemma: str) -> Valency:
        return self.valencies.get(lemma, _UNSEEN)

    def save(self, path: Path) -> None:
        path.write_bytes(gzip.compress(msgspec.json.encode(self, order="sorted"), mtime=0))


@cache
def load_model(path: Path = WEIGHTS) -> Model:
    try:
        return msgspec.json.decode(gzip.decompress(path.read_bytes()), type=Model)
    except (OSError, EOFError, msgspec.DecodeError) as error:
        raise ModelError(f"Cannot read the parser's weights at {path} ({error}). Reinstall Gaiya.") from None
