import pytest

from benchmarks.glyphs import suite
from benchmarks.glyphs.trials import Subject, run_trials
from benchmarks.running import Options


@pytest.fixture(scope="module")
def trials():
    return run_trials(0, held_out=False)


def test_tuning_never_shows_what_is_held_out(trials):
    missing = set(Subject) - {trial.subject for trial in trials}
    assert missing == {Subject.NEW_CHARACTER, Subject.NEW_PICTURE}


@pytest.mark.parametrize(("least", "short"), [(1.1, "caught"), (0.0, "flagged")])
def test_a_recogniser_that_is_blind_or_jumpy_falls_short(
    least, short, trials, monkeypatch, tmp_path, capsys
):
    monkeypatch.setattr(suite, "over_seeds", lambda *_: [trials])
    monkeypatch.setitem(suite.LEAST_CONFIDENCE_ON_SHEET, "normal", least)
    assert not suite.run(Options(tuning=True, count=1, out=tmp_path))
    lines = capsys.readouterr().out.splitlines()
    assert any(line.startswith(short) and "SHORT" in line for line in lines)
    assert (tmp_path / "glyphs-sheets-misses.png").exists()
    assert len((tmp_path / "glyphs.jsonl").read_text().splitlines()) == len(trials)
