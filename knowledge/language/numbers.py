"""Numbers in digits or kanji."""

import re

NUMBER = r"(?:\d+(?:,\d{3})*(?:\.\d+)?|[一二三四五六七八九十]{1,3})"
SCORE = re.compile(r"(?<![\d.-])(\d\d?)[x×]? ?[-―−–—‐ー対] ?(\d\d?)[x×]?(?![\d.-])")
_DIGITS = "一二三四五六七八九"
_KANJI = re.compile(f"([{_DIGITS}]?十)?([{_DIGITS}])?")


def plain_number(text: str) -> str:
    """12 for 十二, and 2000 for 2,000."""
    kanji = _KANJI.fullmatch(text)
    if not kanji:
        return text.replace(",", "")
    tens, ones = kanji.groups()
    return str((10 * max(1, _DIGITS.find(tens[0]) + 1) if tens else 0) + (_DIGITS.index(ones) + 1 if ones else 0))
