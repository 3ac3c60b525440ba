import pytest

from tests.news import account


def parts(body, title="阪神３―２中日"):
    """Each person's concepts: those done, and those undergone."""
    read, found = account(title, body), {}
    for part in (part for fact in read.facts for part in fact.parts):
        did, underwent = found.setdefault(read.people[part.person].name, (set(), set()))
        did |= part.did
        underwent |= part.underwent
    return found


@pytest.mark.parametrize(
    "body",
    [
        "森下が松山から本塁打を放った。",
        "松山は森下に本塁打を浴びた。",
        "松山は森下に本塁打を打たれた。",
        "松山は森下の本塁打を許した。",
        "森下が松山の直球を左翼席へ運んだ。",
    ],
)
def test_a_home_run_is_the_batters_in_any_voice(body):
    found = parts(body)
    assert "=homer" in found["森下"][0]
    assert "=homer" in found["松山"][1] - found["松山"][0]


def test_plays_in_one_clause_stay_with_their_own_players():
    found = parts("松山は森下のソロと大山の二塁打を浴びた。")
    assert ("=homer" in found["森下"][0], "=homer" in found["大山"][0]) == (True, False)


def test_a_pitchers_hits_are_not_his_own():
    did, underwent = parts("才木は６回４安打無失点。")["才木"]
    assert ("=hit" in did, "=hit" in underwent, "=scoreless" in did) == (False, True, True)


def test_a_play_of_another_day_or_a_negated_one_is_not_done():
    assert "=go_ahead" not in set.union(*parts("前日に決勝打を浴びた松山が無失点に抑えた。")["松山"])
    assert "=steal" not in parts("近本は盗塁できなかった。")["近本"][0]


@pytest.mark.parametrize(
    ("title", "body", "unsaid"),
    [
        ("森下翔太が決めた", "◆阪神３―２中日\n十回に左翼へ１９号ソロを放った。", "森下翔太"),
        ("阪神３―２中日", "森下が先制打を放った。打線も１０安打と好調だった。", ""),
        ("阪神３―２中日", "才木は７回を投げた。八回を抑えた岩崎に２勝目がついた。", ""),
    ],
)
def test_a_dropped_subject_is_restored_only_where_it_is_sure(title, body, unsaid):
    assert account(title, body).facts[-1].unsaid == unsaid


@pytest.mark.parametrize(
    ("clause", "polite"),
    [
        ("森下が本塁打を放った。", "森下が本塁打を放ちました"),
        ("打線は援護できなかった。", "打線は援護できませんでした"),
        ("あと一本が出ず。", "あと一本が出ませんでした"),
        ("才木は八回に降板。", "才木は八回に降板しました"),
        ("才木は７回の好投。", "才木は7回の好投でした"),
        ("森下が左へ19号ソロ。", "森下が左へ19号ソロを放ちました"),
        ("大竹は6敗目(3勝)。", "大竹は6敗目を喫しました"),
        ("大竹は適時打を許した。", "大竹は適時打を許しました"),
        ("森下は試合を休んだ。", "森下は試合を休みました"),
        ("監督は森下をたたえている。", "監督は森下をたたえています"),
        ("才木は次戦に先発する予定。", "才木は次戦に先発する予定です"),
        ("才木は立ち上がりに２被弾。", "才木は立ち上がりに2被弾しました"),
        ("才木は指名を受けて入団。", "才木は指名を受けて入団しました"),
        ("球場は暑かった。", "球場は暑かったです"),
    ],
)
def test_a_clause_ends_politely_with_its_tense_and_negation(clause, polite):
    fact = account("記事", clause).facts[-1]
    assert fact.text[: fact.ending[0]] + fact.ending[1] == polite


def test_a_manager_is_not_the_opposing_player_with_his_surname():
    read = account("巨人５―１中日", "巨人が快勝した。阿部監督は「頼もしいね」と話した。")
    assert "dragons" not in {person.team for person in read.people}


def test_a_source_named_in_mid_sentence_costs_nothing_before_it():
    read = account(
        "代表校が決まる", "朝日によると、関西学院は70年ぶりの出場となったが毎日によると、優勝経験校は13校ある。"
    )
    assert any("70年ぶり" in fact.text for fact in read.facts)


def test_a_planned_date_half_a_year_off_is_the_coming_one():
    read = account("感謝祭の日程決まる", "日程が決まった。ファン向けの催しは10月3日に開く予定だ。", "04-02 12:00")
    assert read.facts[-1].day.isoformat() == "2026-10-03"


def test_a_teams_totals_are_not_given_to_the_last_batter():
    found = parts("阪神が勝った。森下が３安打を放った。１２安打８得点で４連勝。", "森下が３安打")
    assert "=winning_run" not in found["森下"][0]


def test_a_tournament_is_not_a_player_whose_name_begins_it():
    assert account("高校野球宮城大会が開幕", "宮城大会は１日に開幕した。").people == ()


def test_an_exclamation_mark_in_a_title_ends_no_sentence():
    facts = account("見出し", "番組「すぽると！」（９日放送）では、野村氏が語った。").facts
    assert facts[-1].text.startswith("番組")


@pytest.mark.parametrize(
    ("body", "name", "deed"),
    [
        ("森下が松山の直球を捉え、右中間を破る二塁打。", "森下", "=double"),
        ("才木は７回１失点、９奪三振で開幕４連勝。", "才木", "=strikeout"),
        ("援護をもらった大竹だが、細川にソロを浴び、５回３失点で５敗目。", "大竹", "=pitcher_loss"),
        ("岡本は粘ったが、細川に浴びた２ランが決勝点となり、今季初黒星を喫した。", "岡本", "=pitcher_loss"),
        ("才木が先発した。甲子園は満員だった。９三振を奪った右腕は８勝目。", "才木", "=pitcher_win"),
        ("守護神キハダが３失点。", "キハダ", "=allowed"),
    ],
)
def test_a_deed_finds_its_doer_however_far_back_he_was_named(body, name, deed):
    assert deed in parts(body)[name][0]


def test_a_runner_does_not_suffer_the_home_run():
    assert "=homer" not in parts("安打の近本を一塁に置いて森下が２ランを放った。")["近本"][1]


@pytest.mark.parametrize(
    ("title", "body", "name", "team"),
    [
        ("中日９―５日本ハム", "中日の細川が元中日の福谷浩司投手から本塁打を放った。", "福谷浩司", "fighters"),
        ("ヤクルト５―４巨人", "ヤクルトの山野が代打坂本に同点３ランを浴びた。", "坂本", "giants"),
    ],
)
def test_a_players_team_is_not_his_old_one_nor_his_namesakes(title, body, name, team):
    assert {person.name: person.team for person in account(title, body).people}[name] == team


def test_a_ground_is_not_the_player_who_shares_its_name():
    assert account("記事", "広島は神宮に乗り込んだ。").people == ()


@pytest.mark.parametrize(
    "links",
    [
        "春の大会、直前の日程変更に伴う混乱２００５年春の選抜大会開幕春の大会、組み合わせ決定",
        "関連の記事青葉高校は初戦で敗れる少年野球の新しい大会が仙台で開幕日程と結果東北新聞によると、",
    ],
)
def test_links_that_run_into_a_sentence_are_left_out(links):
    facts = account("少年野球の新しい大会が仙台で開幕", links + "第１回東北少年大会が始まった。").facts
    assert facts[-1].text == "第1回東北少年大会が始まった。"


@pytest.mark.parametrize(
    ("body", "ending"),
    [
        ("計画では、跡地を駐車場として利用。", "します"),
        ("球団は跡地を駐車場として利用。", "しました"),
        ("記念グッズの価格は３８００円。", "です"),
    ],
)
def test_a_closing_noun_takes_the_tense_of_what_it_tells(body, ending):
    assert account("球団が発表", body).facts[-1].ending[1] == ending


def test_an_epithet_that_two_players_fit_is_left_as_it_is():
    read = account("阪神・才木が７勝目", "才木は７回無失点。石井が九回を締めた。右腕は「楽しめた」と笑った。")
    assert (read.facts[-1].text[:3], read.facts[-1].unsaid) == ("右腕は", "")
