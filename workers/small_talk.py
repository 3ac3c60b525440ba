"""How the dialogue hands a line to the generator. Importing this module loads PyTorch."""

from collections.abc import Sequence

from knowledge.domain.pack import Pack
from models.talk.talker import Prompt, Talker
from workers.device import choose_device
from workers.dialogue.records import Exchange, Utterance
from workers.settings import Settings

LINES_NOT_REPEATED = 10


def load_talker(settings: Settings, pack: Pack, device: str = "") -> Talker:
    """The operator's generator, which is told the pack's names so that it asserts nothing of them."""
    return Talker.load(settings.talk_weights, device or choose_device(settings.device), names=pack.names.keys())


def prompt_for(utterance: Utterance, history: Sequence[Exchange]) -> Prompt:
    """The previous line is the bot's last to this user, if that was small talk too."""
    past = history[-LINES_NOT_REPEATED:]
    own = [exchange.reply for exchange in past if exchange.utterance.user == utterance.user]
    previous = own[-1].text if own and own[-1].kind == "chat" else ""
    return Prompt(utterance.text, previous, tuple(exchange.reply.text for exchange in past))
