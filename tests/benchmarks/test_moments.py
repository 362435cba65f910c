from dataclasses import replace

from benchmarks import moments


def test_a_count_above_the_label_is_scored_as_an_accusation():
    episode = next(moments.episodes(1))
    laid = episode.moments[0]
    for count, is_accused in ((laid.count, False), (0, True)):
        notes = moments.score(replace(episode, moments=(replace(laid, count=count),)))
        holds = {name: each for name, each, *_ in notes}
        assert (holds["laid: found"], holds["laid: accused"]) == (True, is_accused)
