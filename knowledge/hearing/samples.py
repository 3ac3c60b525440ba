"""The speech.toml files: the common one and a pack's own, merged."""

from pathlib import Path

import msgspec

from knowledge.domain.pack import Pack
from knowledge.errors import GaiyaError
from knowledge.hearing.grammar import has_unknown_slot
from models.tokens import normalise

_COMMON_SPEECH = Path(__file__).with_name("speech.toml")


class Samples(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """speech.toml describes the fields."""

    examples: str = ""
    inventions: tuple[str, ...] = ()
    sentences: str = ""
    readings: dict[str, str] = {}

    def __post_init__(self) -> None:
        if faulty := next(filter(has_unknown_slot, self.sentences.split()), ""):
            raise ValueError(f"The sentence {faulty!r} has an unknown slot")


def load_samples(pack: Pack) -> Samples:
    path = pack.folder / "speech.toml"
    common, own = _read(_COMMON_SPEECH), _read(path) if path.exists() else Samples()
    return Samples(
        own.examples or common.examples,
        common.inventions + own.inventions,
        f"{common.sentences} {own.sentences}",
        common.readings | own.readings,
    )


def _read(path: Path) -> Samples:
    try:
        return msgspec.toml.decode(normalise(path.read_text("utf-8-sig")), type=Samples)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise GaiyaError(f"{path}: {error}.") from None
