"""Servers, and what their fans say."""

import random

TEAMS = (
    "阪神",
    "巨人",
    "広島",
    "中日",
    "ヤクルト",
    "DeNA",
    "ソフトバンク",
    "日本ハム",
    "ロッテ",
    "楽天",
    "西武",
    "オリックス",
)
DAYS = ("", "昨日の", "今日の", "おとといの", "この前の")
QUESTIONS = ("どうだった？", "勝った？", "何点取った？", "先発誰？", "誰がホームラン打った？", "負けたん？")
THINGS = (
    "カレー",
    "映画",
    "温泉",
    "ラーメン",
    "猫",
    "キャンプ",
    "将棋",
    "コーヒー",
    "散歩",
    "水族館",
    "餃子",
    "ギター",
)
REMARKS = ("が好きなんだよね", "って苦手かも", "にハマってる", "が気になるなあ", "いいよね")
CHANNELS_PER_SERVER = 5


def layout(channels: int) -> dict[int, list[int]]:
    ids = list(range(10_000, 10_000 + channels))
    return {
        5_000 + start: ids[start : start + CHANNELS_PER_SERVER] for start in range(0, channels, CHANNELS_PER_SERVER)
    }


def question(chance: random.Random) -> str:
    return chance.choice(DAYS) + chance.choice(TEAMS) + chance.choice(QUESTIONS)


def remark(chance: random.Random) -> str:
    return chance.choice(THINGS) + chance.choice(REMARKS)


def line(chance: random.Random) -> str:
    """Four questions about the news to each line of small talk."""
    return remark(chance) if chance.random() < 0.2 else question(chance)
