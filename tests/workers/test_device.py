import pytest
import torch

from knowledge.errors import GaiyaError
from workers.device import choose_device


def broken_gpu(*_, **__):
    raise RuntimeError("no kernel image is available\nfor execution")


@pytest.mark.parametrize(("listed", "cause"), [(False, "finds no GPU"), (True, "no kernel image")])
def test_without_a_usable_gpu_the_cpu_is_used_unless_cuda_was_demanded(monkeypatch, caplog, listed, cause):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: listed)
    monkeypatch.setattr(torch, "ones", broken_gpu)
    with caplog.at_level("INFO"):
        assert choose_device("auto") == "cpu"
    assert cause in caplog.text
    with pytest.raises(GaiyaError, match=cause):
        choose_device("cuda")


def test_a_process_computes_on_one_core():
    torch.set_num_threads(2)
    choose_device("cpu")
    assert torch.get_num_threads() == 1
