from tests.news import Channel, story


def test_a_post_fits_the_channels_talk_says_why_and_can_be_followed_up():
    channel = Channel(time="07-05 18:00")
    channel.say("カープ勝ってほしいな")
    channel.at = channel.at.replace(hour=23)
    assert channel.idle().text.startswith("話題に出ていた広島のニュースです。広島は阪神に4-6で敗れました。")
    assert "ファビアン" in channel.say("誰がホームラン打ったの？").text
    assert channel.say("他には？").kind == "answer"


def test_a_followed_team_is_not_drowned_by_talk_of_another():
    channel = Channel(teams=["lions"])
    for _ in range(6):
        channel.say("阪神勝った？")
    assert channel.idle().text.startswith("西武のニュースです。")


def test_a_game_is_told_once_however_many_outlets_report_it():
    channel = Channel(teams=["tigers"])
    first = channel.idle()
    assert channel.idle().why == "All fresh news about 阪神 has been told."
    assert Channel(teams=["carp"]).idle(told=set(first.events)).text == ""


def test_other_news_is_grouped_by_its_person_and_kind():
    news = [
        story("阪神・才木が登録抹消　右肘の張り", feed="a"),
        story("才木浩人、右肘痛で抹消", "阪神は才木浩人投手の登録を抹消した。", feed="b"),
    ]
    channel = Channel(news, "07-01 23:00", teams=["tigers"])
    assert [bool(channel.idle().text) for _ in range(2)] == [True, False]


def test_a_result_is_news_after_a_play_of_the_same_game():
    channel = Channel([story("阪神・森下が先制ソロ", time="07-01 19:00"), story("阪神３―２中日")], "07-01 19:30")
    assert "先制ソロ" in channel.idle().text
    channel.at = channel.at.replace(hour=23)
    assert "3-2で勝ちました" in channel.idle().text


def test_nothing_comes_from_a_backlog_from_stale_news_or_about_other_teams():
    assert (
        Channel([story("阪神３―２中日", announce=False)], "07-01 23:00").idle().why
        == "There is no fresh news about any team."
    )
    assert Channel([story("阪神３―２中日")], "07-02 20:00").idle().kind == "none"
    assert Channel([story("阪神３―２中日")], "07-01 23:00", teams=["hawks"]).idle().text == ""
