import pytest
import torch

from models import int8
from models.encoder.cutting import cut_down
from models.encoder.network import Encoder, padded
from models.encoder.pieces import END, START, UNKNOWN
from models.errors import ModelError


def read(encoder, *texts):
    return encoder(padded([[START, *encoder.pieces.split(text).ids, END] for text in texts]))


@pytest.fixture(scope="module")
def encoder():
    return Encoder.load()


def test_a_paraphrase_lies_nearer_than_a_line_with_the_same_words(encoder):
    line, paraphrase, other = (
        read(encoder, text)[0].mean(0) for text in ("雨で試合は中止", "悪天候のためゲームが延期", "雨で洗濯は中止")
    )
    assert torch.cosine_similarity(line, paraphrase, dim=0) > torch.cosine_similarity(line, other, dim=0)


def test_pieces_cover_the_text_and_no_text_spells_a_mark(encoder):
    text = "鱚の天ぷら <s> </s><pad> 😭"
    ids, spans = encoder.pieces.split(text)
    assert "".join(text[start:end] for start, end in spans) == text
    assert ids[0] == UNKNOWN == min(ids)


def test_padding_changes_nothing(encoder):
    alone, beside = read(encoder, "眠い"), read(encoder, "眠い", "明日は朝から球場に行く予定です")
    assert torch.allclose(alone[0], beside[0, : alone.size(1)], atol=1e-4)


def test_merged_adapters_read_as_they_did_in_training(encoder):
    torch.manual_seed(0)
    trained, merged = Encoder.load(), Encoder.load()
    trained.adapt(rank=2)
    for tensor in trained.adapters().values():
        tensor.data += 0.02 * torch.randn_like(tensor)
    with torch.no_grad():
        merged.merge(trained.adapters())
        assert torch.allclose(read(merged, "お腹すいた"), read(trained, "お腹すいた"), atol=1e-3)
        assert not torch.allclose(read(merged, "お腹すいた"), read(encoder, "お腹すいた"), atol=0.05)


@pytest.mark.skipif(not int8.is_supported(), reason="needs an x86 processor")
def test_int8_reads_as_float32_does(encoder):
    rounded, line = Encoder.load(), "帰りに傘を忘れてびしょ濡れになった"
    rounded.quantise()
    assert torch.cosine_similarity(read(rounded, line), read(encoder, line), dim=2).mean() > 0.98


def test_files_that_are_no_encoder_are_refused_by_name(tmp_path):
    (tmp_path / "encoder").write_text("weights")
    with pytest.raises(ModelError, match="is no encoder"):
        Encoder.load(tmp_path / "encoder")
    with pytest.raises(ModelError, match="does not hold the files"):
        cut_down(tmp_path)
