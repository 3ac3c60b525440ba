import pytest


def cases(frame, wanted=("ガ", "ヲ", "ニ")):
    return " ".join(sorted(argument.case + argument.head for argument in frame.arguments if argument.case in wanted))


def test_figure_4_of_the_paper(analyser):
    text = "延長十回、２死三塁から鳥谷が右中間へ決勝適時二塁打を放った。先発・能見は９回を２安打無失点の好投。"
    found = [(a.text, a.case, f.predicate) for s in analyser.analyse(text) for f in s.frames for a in f.arguments]
    assert found == [
        ("延長十回", "修飾", "放つ"),
        ("2死三塁", "カラ", "放つ"),
        ("鳥谷", "ガ", "放つ"),
        ("右中間", "ヘ", "放つ"),
        ("決勝適時二塁打", "ヲ", "放つ"),
        ("先発・能見", "ガ", "好投"),
        ("9回", "ヲ", "好投"),
        ("2安打無失点", "ノ", "好投"),
    ]


@pytest.mark.parametrize(
    ("text", "predicate", "expected"),
    [
        # Verbless endings and headlines.
        ("大竹が1軍に復帰、26日に先発する。", "復帰", "ガ大竹 ニ軍"),
        ("七回は栗原が右越えに21号ソロ。", "ソロ", "ガ栗原 ニ右越え"),
        ("巨人、延長戦制し首位浮上", "制する", "ガ巨人 ヲ戦"),
        ("巨人、延長戦制し首位浮上", "浮上", "ガ巨人 ニ首位"),
        ("阪神・下村は5回2失点 中野4安打", "安打", "ガ中野"),
        ("【広島】終盤に逆転", "逆転", "ガ広島"),
        ("西武は外崎の一発で先制も、追いつかれた。", "先制", "ガ西武"),
        # は, も and dropped particles.
        ("適時打は大山も打てなかった。", "打つ", "ガ大山 ヲ適時打"),
        ("下村は勝敗は付かなかった。", "付く", "ガ勝敗"),
        ("中日は五回にも2点追加した。", "追加", "ガ中日 ヲ2点"),
        ("試合は三回、ロッテが先制した。", "先制", "ガロッテ"),
        # Coordination.
        ("近本と中野が出塁した。", "出塁", "ガ中野 ガ近本"),
        ("七回は桐敷、八回は石井が抑えた。", "抑える", "ガ石井"),
        # Relative clauses and clefts.
        ("九回を抑えた岩崎が笑った。", "抑える", "ガ岩崎 ヲ九回"),
        ("森下の放った打球が伸びた。", "放つ", "ガ森下 ヲ打球"),
        ("森下が三遊間を破る適時打を放った。", "放つ", "ガ森下 ヲ適時打"),
        ("決勝点を挙げたのは植田だった。", "挙げる", "ガ植田 ヲ点"),
        ("田中の好投で楽天が勝った。", "好投", "ガ田中"),
        # Voice.
        ("才木は岡本に本塁打を打たれた。", "打つ", "ガ岡本 ヲ本塁打"),
        ("阪神打線は戸郷に封じられた。", "封じる", "ガ戸郷 ヲ阪神"),
        ("最優秀選手には近藤が選ばれた。", "選ぶ", "ニ選手 ヲ近藤"),
        ("監督は才木を続投させた。", "続投", "ガ才木"),
        ("中日は流れを止められなかった。", "止める", "ガ中日 ヲ流れ"),
        # Subjects shared across clauses and sentences.
        ("ロッテは小島が踏ん張れず、逆転負けした。", "逆転負け", "ガロッテ"),
        ("阪神は好機を作ったが戸郷が抑えて得点を許さなかった。", "許す", "ガ戸郷 ヲ得点"),
        ("才木が先発した。七回に降板した。", "降板", "ガ才木"),
        ("加藤が8勝の北山に並んだ。勝った北山に続いた。九回も締めた。", "締める", "ガ加藤"),
        ("西武が敗れた。平良が崩れた。打線も沈黙した。また落とした。", "落とす", "ガ西武"),
        ("阪神は初回に先制。才木が好投した。そのまま逃げ切った。", "逃げ切る", "ガ阪神"),
    ],
)
def test_arguments(frame, text, predicate, expected):
    assert cases(frame(text, predicate)) == expected


def test_a_gapped_clause_keeps_each_player_with_his_inning(analyser):
    (sentence,) = analyser.analyse("七回は桐敷、八回は石井が抑えた。")
    assert [[a.text for a in f.arguments] for f in sentence.frames] == [["七回", "桐敷"], ["八回", "石井"]]


def test_the_pitcher_of_a_passive_is_not_the_hitter(frame):
    hit = frame("才木は岡本に本塁打を打たれた。", "打つ")
    assert (hit.voice, cases(hit, ["カラ"])) == ("passive", "カラ才木")


def test_time_has_a_case_of_its_own(frame):
    assert cases(frame("森下が30日、八回に本塁打を放った。", "放つ"), ["時間", "ニ"]) == "時間30日 時間八回"


@pytest.mark.parametrize(
    ("text", "predicate", "negated", "planned"),
    [
        ("才木が先発した。", "先発", False, False),
        ("才木は先発せず。", "先発", True, False),
        ("才木が先発予定。", "先発", False, True),
        ("才木が先発する見込みだ。", "先発", False, True),
        ("才木は明日先発。", "先発", False, True),
        ("才木は24日に先発する。", "先発", False, True),
        ("大山、復帰へ", "復帰", False, True),
        ("阪神は優勝ならず", "優勝", True, False),
        ("阪神が勝てば優勝", "優勝", False, True),
        ("阪神勝てへんかった", "勝つ", True, False),
        ("森下は打つことができなかった。", "打つ", True, False),
        ("森下は欠場するかもしれない。", "欠場", False, True),
    ],
)
def test_what_did_not_happen_is_marked(frame, text, predicate, negated, planned):
    found = frame(text, predicate)
    assert (found.negated, found.planned) == (negated, planned)


def test_each_frame_spans_its_own_clause(analyser):
    (sentence,) = analyser.analyse("森下が本塁打を放ち、才木が完封した。")
    assert [sentence.text[f.start : f.end] for f in sentence.frames] == ["森下が本塁打を放ち", "才木が完封した"]


def test_a_subject_from_an_earlier_sentence_is_marked_as_carried(frame):
    (subject,) = frame("才木が先発した。七回に降板した。", "降板").filling("ガ")
    assert (subject.carried, subject.start, subject.end) == (True, 0, 0)


@pytest.mark.parametrize(
    ("question", "predicate", "case", "wh"),
    [
        ("才木は誰に打たれた？", "打つ", "ガ", "who"),
        ("ホームラン打ったの誰", "打つ", "ガ", "who"),
        ("先発誰", "先発", "ガ", "who"),
        ("なんで負けたん", "負ける", "修飾", "why"),
        ("森下はいつ打った", "打つ", "時間", "when"),
        ("サトテル何本打った", "打つ", "ヲ", "amount"),
        ("巨人どうやった", "どう", "修飾", "how"),
    ],
)
def test_question_words_are_arguments(analyser, question, predicate, case, wh):
    found = [(f.predicate, a.case, a.wh) for f in analyser.question(question).frames for a in f.arguments]
    assert (predicate, case, wh) in found


def test_nobody_is_not_a_question(frame):
    assert not any(argument.wh for argument in frame("誰も打てなかった。", "打つ").arguments)
