"""Stand-ins for speech."""

from models.speech.records import Guess, UnheardError


class FakeTranscriber:
    """Takes the bytes of the audio for the words spoken, and keeps the hints that it is given. It knows no kana."""

    def __init__(self):
        self.hints = []

    def listen(self, audio, seconds):
        if not audio:
            raise UnheardError("silent")

        def speech(hint):
            if hint.in_kana:
                return []
            self.hints.append(hint)
            return [Guess(audio.decode())]

        return speech
