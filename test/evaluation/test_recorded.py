import pytest

from hand_tracker import HandTrackerError
from hand_tracker.evaluation.recorded import read_labels


def test_kinds_of_label(tmp_path):
    near = '{"frame": 2, "near": [0, 0, 1], "straight": "1100"}\n'
    (tmp_path / "labels").write_text('{"frame": 0, "present": false}\n\n' + 2 * near)
    labels = read_labels(tmp_path / "labels")
    assert {frame: [label.straight for label in hands] for frame, hands in labels.items()} == {0: [], 2: ["1100"] * 2}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", 'needs a "frame"'),
        ('{"frame": -1}', 'needs a "frame"'),
        ('{"frame": 0}', 'needs "joints", "near"'),
        ('{"frame": 0, "joints": [[0, 0, 1]]}', "21 by 3 finite"),
        ('{"frame": 0, "near": [0, 0, NaN]}', "3 finite"),
        ('{"frame": 0, "near": [0, 0, 1], "side": "up"}', '"left" or "right"'),
        ('{"frame": 0, "near": [0, 0, 1], "straight": 1100}', "four of 0 and 1"),
    ],
)
def test_bad_lines(tmp_path, line, cause):
    (tmp_path / "labels").write_text(f"\n{line}\n")
    with pytest.raises(HandTrackerError, match=f"line 2 of .*{cause}.*correct or remove it"):
        read_labels(tmp_path / "labels")
