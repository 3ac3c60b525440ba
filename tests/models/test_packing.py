import torch

from models.packing import pack, unpack


def test_weights_come_back_closely_from_a_quarter_of_the_room(tmp_path):
    torch.manual_seed(0)
    tensors = {"matrix": torch.randn(300, 256) * torch.rand(300, 1), "bias": torch.randn(256)}
    tensors["matrix"][0], tensors["matrix"][1, 0] = 0, 500
    pack(tmp_path / "weights", tensors, {"note": "kept"})
    found, notes = unpack(tmp_path / "weights")
    assert notes == {"note": "kept"}
    assert torch.equal(found["bias"], tensors["bias"])
    assert ((found["matrix"] - tensors["matrix"]).norm(dim=1) <= 0.02 * tensors["matrix"].norm(dim=1)).all()
    assert (tmp_path / "weights").stat().st_size < tensors["matrix"].nbytes / 4
