"""The quality of the phone's picture follows its link."""

from tools.remote.streaming import Pace


def test_a_slow_link_gets_less_at_once_and_more_again_in_time():
    pace, levels = Pace(), []
    for round_trip in [0.1, 2, 2, 2, *[0.1] * 30]:
        pace.note(round_trip)
        levels.append(pace.level)
    assert levels[:5] == [0, 1, 2, 2, 2] and levels[-2:] == [1, 0]
