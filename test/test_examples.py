import runpy
from pathlib import Path


def test_the_python_example_prints_a_fingertip_for_each_frame(capsys):
    runpy.run_path(str(Path(__file__).parents[1] / "examples" / "track_frames.py"))
    assert capsys.readouterr().out.count("right hand 1, index tip at") == 5
