import pytest


def named(sentences, kind):
    return [entity for sentence in sentences for entity in sentence.entities if entity.kind == kind]


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("近本、才木、佐藤輝が活躍した。", ["近本", "才木", "佐藤輝"]),
        ("中日大島が安打", ["大島"]),
        ("広島・魚見投手が好投した。", ["魚見"]),
        ("スタンリッジ選手が降板した。", ["スタンリッジ"]),
        ("宮出隆自外野手が打った。", ["宮出隆自"]),
        ("中村勝広元監督が訪れた。", ["中村勝広"]),
        ("マイク・ブラウン氏が就任した。", ["マイク・ブラウン"]),
        ("稲葉の適時打で先制した。", ["稲葉"]),
        ("東が完封した。", ["東"]),
        ("阪神先発井川慶が好投した。", ["井川慶"]),
        ("福島出身で元ロイヤルズの右腕が右翼ポール際へ運んだ。", []),
        ("フジテレビが如水館を取材した。", []),
        ("東地区で首位に立った。", []),
        ("その前の日に内野安打が出た。", []),
        ("大勢の観客が沢村賞の発表を待った。", []),
        ("同選手は全国高校野球選手権で活躍した。", []),
    ],
)
def test_people(analyser, text, people):
    assert [entity.text for entity in named(analyser.analyse(text), "person")] == people


@pytest.mark.parametrize(
    ("text", "teams"),
    [
        ("虎がハムに勝った", ["tigers", "fighters"]),
        ("神３―２中", ["tigers", "dragons"]),
        ("楽天4-1日本ハム", ["eagles", "fighters"]),
        ("はんしん、おりっくすに勝った？", ["tigers", "buffaloes"]),
        ("晩ごはんハムカツにしよかな", []),
        ("横浜高校が広島県で勝った", []),
        ("楽天市場で買った", []),
    ],
)
def test_teams(analyser, text, teams):
    assert [entity.ids[0] for entity in named([analyser.question(text)], "team")] == teams


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("延長十一回に決めた", "inning", "延長11回"),
        ("初回に先制", "inning", "1回"),
        ("１０回裏に逆転", "inning", "10回裏"),
        ("３対２で勝った", "score", "3-2"),
        ("３―２で勝った", "score", "3-2"),
        ("二十一号を放った", "record", "21号"),
        ("二死一、三塁から打った", "situation", "2死一、三塁"),
        ("３回戦に進んだ", "number", "3回戦"),
        ("７月４日に勝った", "date", "7月4日"),
        ("エスコンフィールドで勝った", "place", "エスコンフィールド"),
    ],
)
def test_quantities_and_places(analyser, text, kind, value):
    assert [entity.value for entity in named(analyser.analyse(text), kind)] == [value]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("広島の森下が投げた。", ("carp/森下暢仁",)),
        ("阪神が勝った。森下が打った。", ("tigers/森下翔太",)),
        ("森下翔太が打った。森下は笑った。", ("tigers/森下翔太",)),
        ("ロッテ・森下が投げた。", ()),
    ],
)
def test_context_tells_namesakes_apart(analyser, text, ids):
    assert named(analyser.analyse(text), "person")[-1].ids == ids


def test_a_surname_alone_keeps_every_candidate(analyser):
    assert {"carp/森下暢仁", "tigers/森下翔太"} <= set(named(analyser.analyse("森下が笑った。"), "person")[0].ids)


@pytest.mark.parametrize(("question", "player"), [("ちかもと打った？", "近本光司"), ("テル今日何安打", "佐藤輝明")])
def test_fans_spellings(analyser, question, player):
    assert named([analyser.question(question)], "person")[0].ids == (f"tigers/{player}",)


@pytest.mark.parametrize("question", ["ファン何人来た？", "いまいちだった"])
def test_ordinary_words_that_sound_like_players(analyser, question):
    assert named([analyser.question(question)], "person") == []


@pytest.mark.parametrize(
    "text",
    [
        "{}戦で完封した。",
        "1日の{}戦で完封した。",
        "対{}打線に投げた。",
        "{}ファンが喜んだ。",
        "古巣{}から打った。",
        "{}入りが決まった。",
    ],
)
def test_every_team_is_found_in_its_usual_compounds(analyser, text):
    for team in analyser.pack.teams:
        assert [entity.ids for entity in named(analyser.analyse(text.format(team.name)), "team")] == [(team.id,)]


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("{}ホームラン打った？", "丸"),
        ("{}ホームラン打った？", "伏見"),
        ("{}打った？", "万波"),
        ("今日{}どうだった", "吉村"),
    ],
)
def test_a_name_with_no_particle_is_not_lost_in_its_neighbour(analyser, question, name):
    assert [entity.text for entity in named([analyser.question(question.format(name))], "person")] == [name]
