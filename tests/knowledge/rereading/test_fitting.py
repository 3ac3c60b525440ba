from benchmarks.answers_cases import Case
from benchmarks.answers_fit_finder import fit_finder, new_finder
from benchmarks.answers_fit_network import trials_of
from knowledge.rereading.finder import Finder
from knowledge.rereading.windows import windows_of
from tests.news import Channel, story


def test_a_finder_learns_to_point_at_the_expected_words_and_still_does_once_saved(tmp_path):
    channel = Channel(
        [story("瀬戸口の朝食", "楽天の瀬戸口は毎朝、冷や汁を食べる。夜は早く寝る。", key="1")], "07-01 23:00"
    )
    case = Case(channel.at, ("瀬戸口は朝に何を食べてるの？",), articles=("1",), must=(("冷や汁",),))
    [trial] = trials_of(channel.index, [case])
    chances = [0.2] * len(trial.evidence.shortlist)

    fit_finder(finder := new_finder(), [trial], [chances], epochs=96)
    finder.save(tmp_path / "adapter")

    loaded = Finder.load(tmp_path / "adapter")
    [window] = [window for window in windows_of(trial.evidence.shortlist, chances) if "冷や汁" in window.text]
    pair = loaded.pair(trial.evidence.question, "", window)
    logits = loaded.logits(pair)
    assert window.text[pair.spans[logits.index(max(logits))].start] in "冷や汁"
