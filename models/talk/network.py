"""The two encoder-decoders: the paper's, and the one that Gaiya ships.

Shapes: B lines, S words heard, T words of a reply, D vector dimensions, H hidden units, V spoken words.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from models import int8
from models.int8 import State
from models.talk.examples import END, UNKNOWN, Stance, Vocabulary

NEVER = -1e4  # A logit that no softmax revives, and that still fits float16.


class Heard(NamedTuple):
    """A batch of prompts, each after its previous line, padded on the right."""

    vectors: Tensor  # B S D
    ids: Tensor  # B S: places in Vocabulary.heard.
    roles: Tensor  # B S

    def to(self, device: torch.device | str) -> "Heard":
        return Heard(*(tensor.to(device) for tensor in self))


PADDING, PREVIOUS, WORD, NOUN = range(4)  # Roles. Only a NOUN can be repeated.


class Memory(NamedTuple):
    words: Tensor  # B S D
    roles: Tensor  # B S
    state: State  # layers B H, twice
    gist: Tensor  # B H: the prompt as a whole.

    def select(self, lines: Tensor) -> "Memory":
        hidden, cell = self.state
        return Memory(self.words[lines], self.roles[lines], (hidden[:, lines], cell[:, lines]), self.gist[lines])


class PaperNetwork(nn.Module):
    """Section 5.1: three LSTM layers of 256 units a side, which read the prompt backwards."""

    def __init__(self, vocabulary: Vocabulary, dimensions: int, hidden: int = 256, dropout: float = 0.2) -> None:
        super().__init__()
        self.encoder = nn.LSTM(dimensions, hidden, 3, batch_first=True, dropout=dropout)
        self.decoder = nn.LSTM(dimensions, hidden, 3, batch_first=True, dropout=dropout)
        self.spoken = nn.Embedding(len(vocabulary.spoken), dimensions)
        self.output = nn.Linear(hidden, len(vocabulary.spoken))
        self.dropout = nn.Dropout(dropout)

    def encode(self, heard: Heard) -> Memory:
        words = heard.vectors * heard.vectors.size(2) ** 0.5
        _, state = self.encoder(words.flip(1))  # The padding now comes first, and the prompt's first word last.
        return Memory(words, heard.roles, state, state[0][-1])

    def embed(self, said: Tensor, stances: Tensor, memory: Memory) -> Tensor:
        embedded: Tensor = self.spoken(said)
        return embedded

    def predict(self, hidden: Tensor, memory: Memory) -> Tensor:
        logits: Tensor = self.output(self.dropout(hidden))
        return logits


class Encoder(nn.Module):
    """A two-way LSTM over the blended vectors, to which each common word adds a learned embedding."""

    def __init__(self, words: int, dimensions: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.scale: float = dimensions**0.5
        self.heard = nn.Embedding(words, dimensions, padding_idx=0)
        self.role = nn.Embedding(4, dimensions)
        self.forwards = nn.LSTM(dimensions, hidden // 2, batch_first=True)
        self.backwards = nn.LSTM(dimensions, hidden // 2, batch_first=True)

    def read(self, heard: Heard) -> tuple[Tensor, Tensor]:
        """Return B S H+D for the words, and a B H gist of the prompt without the line before it."""
        inputs = self.dropout((heard.vectors + self.heard(heard.ids)) * self.scale + self.role(heard.roles))
        mirror = _mirror(heard.roles != PADDING)
        ahead, behind = self.forwards(inputs)[0], _pick(self.backwards(_pick(inputs, mirror))[0], mirror)
        read = torch.cat([ahead, behind], 2)
        return torch.cat([read, inputs], 2), read.masked_fill(heard.roles[..., None] < WORD, -1).amax(1)


class ChatNetwork(Encoder):
    """The encoder, and a decoder that attends to it. Outputs from V up point at a noun phrase to repeat."""

    HEADS = 4

    def __init__(self, vocabulary: Vocabulary, dimensions: int, hidden: int = 512, dropout: float = 0.15) -> None:
        super().__init__(len(vocabulary.heard), dimensions, hidden, dropout)
        self.remember = nn.Linear(hidden + dimensions, dimensions)
        self.begin = nn.Linear(hidden, hidden)

        self.spoken = nn.Embedding(len(vocabulary.spoken), dimensions)  # Also the output layer's weights.
        self.spoken_bias = nn.Parameter(torch.zeros(len(vocabulary.spoken)))
        self.stance = nn.Embedding(len(Stance), dimensions)
        self.decoder = nn.LSTM(dimensions, hidden, batch_first=True)
        self.query = nn.Linear(hidden, dimensions)
        self.mix = nn.Linear(hidden + dimensions, 2 * hidden)
        self.choose = nn.Linear(2 * hidden, 2 * dimensions)  # One half picks a word, the other a noun phrase.

        self.expect = nn.Linear(hidden, dimensions)
        self.skim = nn.Linear(2 * dimensions, hidden)
        self.summarise = nn.Linear(hidden, dimensions)

        self.output: Callable[[Tensor], Tensor] = self._tied_output
        for table, spread in ((self.heard, 0.002), (self.role, 0.2), (self.spoken, 0.03), (self.stance, 0.3)):
            nn.init.normal_(table.weight, std=spread)

    def encode(self, heard: Heard) -> Memory:
        words, gist = self.read(heard)
        cell = self.begin(gist)[None]
        return Memory(self.remember(words), heard.roles, (cell.tanh(), cell), gist)

    def embed(self, said: Tensor, stances: Tensor, memory: Memory) -> Tensor:
        """Return B T D inputs for the decoder. A repeated noun phrase is fed back as the encoder read it."""
        place = said - self.spoken.num_embeddings
        is_own = place < 0
        own = self.spoken(said * is_own) * self.scale
        embedded = torch.where(is_own[..., None], own, _pick(memory.words, place.clamp(min=0)))
        return self.dropout(embedded + self.stance(stances)[:, None])  # type: ignore[no-any-return]

    def predict(self, hidden: Tensor, memory: Memory) -> Tensor:
        """Return B T V+S logits of the next word."""
        context = attend(self.query(hidden), memory)
        mixed = self.mix(self.dropout(torch.cat([hidden, context], 2))).relu_()
        word, noun = self.choose(mixed).chunk(2, 2)
        return torch.cat([self.output(self.dropout(word)), point(noun, memory)], 2)

    def relevance(self, gist: Tensor, said: Tensor) -> Tensor:
        """Return, for each of B prompts and R replies, log P(reply | prompt) / P(reply).

        The reply is read in pairs of words and apart from the decoder, whose mistakes the search seeks out. A repeated
        noun is hidden from it, since any reply with one would look relevant.
        """
        words = self.spoken(said.where(said < self.spoken.num_embeddings, UNKNOWN)) * self.scale  # R T D
        pairs = self.skim(self.dropout(torch.cat([words, words.roll(-1, 1)], 2))).relu()
        replies = self.summarise((pairs * (said != END)[..., None]).amax(1))
        scores: Tensor = self.expect(self.dropout(gist)) @ replies.T / self.scale
        return scores

    def quantise(self) -> None:
        int8.quantise(self)
        self.output = int8.Linear(self.spoken.weight, self.spoken_bias)

    def _tied_output(self, word: Tensor) -> Tensor:
        return functional.linear(word, self.spoken.weight, self.spoken_bias)


Network = PaperNetwork | ChatNetwork


def follow(network: Network, said: Tensor, stances: Tensor, memory: Memory) -> Tensor:
    """Return the logits of what follows each word of replies that are already known."""
    hidden, _ = network.decoder(network.embed(said, stances, memory), memory.state)
    return network.predict(hidden, memory)


def attend(query: Tensor, memory: Memory) -> Tensor:
    query, words = (x.view(*x.shape[:2], ChatNetwork.HEADS, -1).transpose(1, 2) for x in (query, memory.words))
    scores = query @ words.mT * words.size(3) ** -0.5  # B heads T S
    weights = scores.masked_fill(memory.roles[:, None, None] == PADDING, NEVER).softmax(3)
    context: Tensor = weights.to(words.dtype) @ words
    return context.transpose(1, 2).flatten(2)


def point(query: Tensor, memory: Memory) -> Tensor:
    scores: Tensor = query @ memory.words.mT * query.size(2) ** -0.5  # B T S
    return scores.masked_fill(memory.roles[:, None] != NOUN, NEVER)


def _mirror(present: Tensor) -> Tensor:
    """The order that reverses each line and leaves its padding last; packing would do so too, but slowly on a CPU."""
    places = torch.arange(present.size(1), device=present.device)
    return torch.where(present, present.sum(1, keepdim=True) - 1 - places, places)


def _pick(rows: Tensor, places: Tensor) -> Tensor:
    return rows.flatten(0, 1)[places + torch.arange(len(rows), device=rows.device)[:, None] * rows.size(1)]
