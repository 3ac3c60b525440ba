"""The speech.toml files: the common one and a pack's own, merged."""

from pathlib import Path

import msgspec

from knowledge.domain.pack import Pack
from knowledge.hearing.grammar import has_unknown_slot
from knowledge.language.vocabulary import read_tables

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
    common = read_tables(_COMMON_SPEECH, Samples)
    own = read_tables(path, Samples) if path.exists() else Samples()
    return Samples(
        own.examples or common.examples,
        common.inventions + own.inventions,
        f"{common.sentences} {own.sentences}",
        common.readings | own.readings,
    )
