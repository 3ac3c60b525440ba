import pytest

from knowledge.domain.analyser import Analyser
from knowledge.domain.pack import load_pack


@pytest.fixture(scope="session")
def npb():
    return load_pack("npb")


@pytest.fixture(scope="session")
def analyser(npb):
    return Analyser(npb)


@pytest.fixture
def frame(analyser):
    """The last frame of a text with this predicate."""
    return lambda text, predicate: [f for s in analyser.analyse(text) for f in s.frames if f.predicate == predicate][-1]
