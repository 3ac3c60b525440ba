"""Speech to text: decoding audio, telling speech from silence and noise, and Whisper."""
