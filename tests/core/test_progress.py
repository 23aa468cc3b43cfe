from funny.core import progress


def test_one_bar_follows_every_stage(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_style", lambda: {"mininterval": 0})
    stages = progress.Stages()
    for stage, fraction in (("Hearing", 0.9), ("Scoring", 0.1)):
        stages.show(stage, fraction)
    stages.close()
    shown = capsys.readouterr()
    assert "Hearing:  90%" in shown.err and "Scoring:  10%" in shown.err and not shown.out
