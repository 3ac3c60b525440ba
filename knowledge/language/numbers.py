"""Numbers in digits or kanji."""

import re

from models.numerals import kanji_value

NUMBER = r"(?:\d+(?:,\d{3})*(?:\.\d+)?|[一二三四五六七八九十]{1,3})"
SCORE = re.compile(r"(?<![\d.-])(\d\d?)[x×]? ?[-―−–—‐ー対] ?(\d\d?)[x×]?(?![\d.-])")
_DIGITS = "一二三四五六七八九"
_KANJI = re.compile(f"([{_DIGITS}]?十)?[{_DIGITS}]?")  # Not 一二 as in 一二塁.


def plain_number(text: str) -> str:
    """12 for 十二, and 2000 for 2,000."""
    return str(kanji_value(text)) if _KANJI.fullmatch(text) else text.replace(",", "")
