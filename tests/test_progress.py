import time

from mvad_names import progress


def test_a_log_gets_whole_lines_and_quick_work_prints_nothing(capsys, monkeypatch):
    assert list(progress.progress("quick", range(3))) == [0, 1, 2]
    assert not capsys.readouterr().err

    monkeypatch.setattr(progress, "LOG_SECONDS", 0.001)
    for _ in progress.progress("slow", range(4)):
        time.sleep(0.01)
    lines = [line for line in capsys.readouterr().err.split("\n") if line.strip()]
    assert all(line.count("slow:") == 1 for line in lines)
    assert len(lines) > 1
    assert "100%" in lines[-1]
