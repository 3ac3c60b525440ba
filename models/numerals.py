"""Numbers written in kanji."""

_DIGITS = {digit: value for value, digit in enumerate("〇一二三四五六七八九")}
_POWERS = {"十": 10, "百": 100, "千": 1000}


def kanji_value(kanji: str) -> int:
    """120 for both 百二十 and 一二〇."""
    total = digits = 0
    for letter in kanji:
        if letter in _POWERS:
            total, digits = total + (digits or 1) * _POWERS[letter], 0
        else:
            digits = digits * 10 + _DIGITS[letter]
    return total + digits
