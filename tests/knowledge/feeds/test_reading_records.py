import gzip
import json
from pathlib import Path

import pytest

from knowledge.articles import Article
from knowledge.errors import GaiyaError
from knowledge.feeds.sources import read_file
from tests.publisher import EVENING, NOW, TIGERS

RECORD = {"id": "1", "title": TIGERS[0], "body": TIGERS[1], "published": "2026-08-01T21:00:00+09:00"}


def line(**changes):
    return json.dumps(RECORD | changes, ensure_ascii=False)


def read(text, encoding="utf-8"):
    Path("news.jsonl").write_bytes(text.encode(encoding))
    return read_file(Path("news.jsonl"), NOW)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (line(), "utf-8-sig"),
        (line(title=TIGERS[0] + "\0"), "utf-8"),
        (line() + "\r\n", "utf-16"),
        (f"\r\n  \r\n{line()}\r\n\r\n", "utf-8"),
        (line(id=1, published="2026/08/01 21:00", url=None, extra=[]), "utf-8"),
        (line().replace('"id"', '"ID"').replace('"title"', '"Title"'), "utf-8"),
    ],
)
def test_ordinary_savings_read_alike(text, encoding):
    assert read(text, encoding) == ([Article("1", *TIGERS, EVENING)], [])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("{oops", "JSON"),
        ("[1]", "object"),
        ('{"id": "2"}', "title"),
        (line(published="01/02/2026"), "published"),
        (line(id=" "), "id"),
        (line(title="", body=None), "empty"),
        ('{"id":' + "[" * 50_000, ""),
    ],
    ids=range(7),
)
def test_a_bad_line_is_named_and_the_rest_kept(bad, cause):
    articles, (problem,) = read(f"{line()}\n\n{bad}\n{line(id='3')}")
    assert [article.id for article in articles] == ["1", "3"]
    assert problem.startswith("news.jsonl: line 3: ")
    assert cause in problem


def test_every_record_is_kept_even_under_a_repeated_id():
    articles, _ = read("\n".join([line(), line(id="2"), line(body="別の\u2028記事")]))
    assert [article.id for article in articles] == ["1", "2", "1#3"]


@pytest.mark.parametrize(("text", "encoding", "advice"), [(line(), "cp932", "UTF-8"), ("a,b", "ascii", "JSON Lines")])
def test_a_file_with_nothing_readable_is_refused(text, encoding, advice):
    with pytest.raises(GaiyaError, match=advice):
        read(text, encoding)


def test_a_gzipped_file_is_read_unless_it_is_cut_short():
    path, data = Path("news.jsonl.gz"), gzip.compress(line().encode())
    path.write_bytes(data)
    assert read_file(path, NOW).articles == [Article("1", *TIGERS, EVENING)]
    path.write_bytes(data[:-10])
    with pytest.raises(GaiyaError, match="cut short"):
        read_file(path, NOW)
