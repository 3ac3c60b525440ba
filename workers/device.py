"""Which device a worker's models run on."""

import logging

import torch

from knowledge.errors import GaiyaError

log = logging.getLogger(__name__)


def choose_device(wish: str) -> str:
    """Return "cuda" if it is wished for or allowed, and works; else "cpu", unless CUDA was demanded.

    Either way, the process computes on one core from here on: to use more, run more workers.
    """
    # Torch's threads spin while they wait for each other. On a busy machine, two made a reply take over 15 seconds.
    torch.set_num_threads(1)
    if wish == "cpu":
        return "cpu"
    if (problem := _cuda_problem()) is None:
        return "cuda"
    if wish == "cuda":
        raise GaiyaError(f"GAIYA_DEVICE is cuda, but {problem}; fix the driver or set it to auto.")
    log.info("Using the CPU: %s.", problem)
    return "cpu"


def _cuda_problem() -> str | None:
    if not torch.cuda.is_available():
        return "PyTorch finds no GPU"
    try:
        (torch.ones(1, device="cuda") + 1).item()  # A listed GPU can still be full, or too old for this build.
    except RuntimeError as error:
        return f"the GPU cannot be used ({str(error).splitlines()[0]})"
    return None
