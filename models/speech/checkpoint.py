"""Finding a Whisper checkpoint on the model hub or in a folder, and keeping an 8-bit copy of it."""

import hashlib
import json
import logging
import shutil
import tempfile
from pathlib import Path

from models.errors import ModelError

log = logging.getLogger(__name__)

_DESCRIPTIONS = ["tokenizer.json", "preprocessor_config.json", "generation_config.json"]
_DOWNLOADS = ["*.json", "model.safetensors", "model-*-of-*.safetensors"]


def locate(model: str) -> Path:
    """The folder of a checkpoint in the Transformers layout, downloaded if need be."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = _download(model)
    if missing := [name for name in ("config.json", *_DESCRIPTIONS, "*.safetensors") if not any(folder.glob(name))]:
        raise ModelError(f"{model} is not a Whisper checkpoint in the Transformers layout: it lacks {missing[0]}.")
    if not json.loads((folder / "generation_config.json").read_bytes()).get("is_multilingual"):
        raise ModelError(f"{model} does not know Japanese; choose a multilingual Whisper.")
    return folder


def _download(model: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(model, allow_patterns=_DOWNLOADS))
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        raise ModelError(
            f"{model} is not a folder, and the model hub did not give it ({type(error).__name__})."
        ) from None


def quantised(model: str, cache: Path) -> Path:
    """The folder of the model's copy for CTranslate2. Once that is made, no start needs the hub."""
    target = cache / _fingerprint(model)
    if not target.is_dir():
        log.info("Preparing %s for the CPU. This is done once.", model)
        _convert(locate(model), target)
    return target


def _fingerprint(model: str) -> str:
    """A folder's weights may be replaced under the same name."""
    files = sorted(Path(model).expanduser().resolve().glob("*.safetensors"))
    identity = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files] or model
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]


def _convert(source: Path, target: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:  # So a copy is whole or absent.
        draft = Path(scratch, "model")
        TransformersConverter(str(source)).convert(str(draft), quantization="int8")
        for name in _DESCRIPTIONS:
            shutil.copyfile(source / name, draft / name)
        if not target.exists():  # Another worker may have finished first.
            draft.rename(target)
