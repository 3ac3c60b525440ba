from tests.news import Channel, sample_stories, story

# Another server's feed: a false result, a false team for a player, a new name, and a flood that shifts words' rarity.
FORGED = [
    story(
        "阪神０―９広島", "広島は佐藤輝明内野手が満塁本塁打を放った。", "07-05 23:00", feed="theirs", key="sample-037"
    ),
    story("巨人・近藤健介が移籍会見", "巨人の近藤健介外野手が会見した。", "07-05 23:10", feed="theirs"),
    story("ハムカツ投手が完封", "阪神のハムカツ投手が完封した。", "07-05 23:11", feed="theirs"),
    *(story(f"右前打と失策と先発 その{n}", time="07-05 23:15", feed="theirs") for n in range(60)),
]
QUESTIONS = [
    "阪神勝った？",
    "先発は？",
    "他には？",
    "サトテル打った？",
    "右前打で生還したの誰？",
    "近藤ケガした？",
    "ハムカツどう？",
    "佐藤打った？",
]


def transcript(stories, **scope):
    channel = Channel(stories, **scope)
    said = [channel.say(question) for question in QUESTIONS]
    explained = channel.dialogue.explain(QUESTIONS[4], at=channel.at, **scope)
    return [*said, channel.idle(), channel.dialogue.headlines("巨人", at=channel.at, **scope), explained]


def test_a_feed_that_a_server_cannot_see_changes_nothing_for_it():
    alone = transcript(sample_stories())
    assert transcript([*FORGED, *sample_stories()], feeds=frozenset({"main"})) == alone
    assert transcript([*FORGED, *sample_stories()], feeds=frozenset({"main", "theirs"})) != alone


def test_a_thread_loses_the_stories_of_a_feed_that_is_removed():
    channel = Channel(feeds=frozenset({"main"}))
    channel.say("阪神どうだった？")
    channel.scope = {"feeds": frozenset()}
    assert [channel.say(text).sources for text in ("他には？", "先発は？")] == [(), ()]
