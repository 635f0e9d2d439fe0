from pathlib import Path

import pytest
import yaml

from hand_tracker.errors import HandTrackerError
from hand_tracker.ros.parameters import PARAMETERS, STAGES, parse_assignments

ROOT = Path(__file__).parents[2]


def test_the_config_file_holds_every_default():
    in_file = yaml.safe_load((ROOT / "config/hand_tracker.yaml").read_text())["/**"]["ros__parameters"]
    assert in_file == {name: parameter.default for name, parameter in PARAMETERS.items()}


@pytest.mark.parametrize("stage", STAGES)
def test_the_manual_lists_each_nodes_parameters(stage):
    section = (ROOT / "docs/nodes.md").read_text().split(f"\n## {stage}_node\n")[1].split("\n## ")[0]
    for name, parameter in PARAMETERS.items():
        assert (f"| `{name}` |" in section.partition("| Parameter |")[2].partition("\n\n")[0]) == (
            stage in parameter.stages
        ), name


def test_assignments_take_their_parameters_types():
    values = parse_assignments(["max_distance:=2", "use_color:=False", "model:=007", "max_hands:=2"])
    assert repr(values) == repr({"max_distance": 2.0, "use_color": False, "model": "007", "max_hands": 2})


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("camra:=kinect", "no setting 'camra': did you mean camera\\?"),
        ("camera", "sets no parameter"),
        ("max_hands:=1.5", "give a value of type int"),
        ("use_color:=maybe", "give a value of type bool"),
    ],
)
def test_bad_assignments_are_refused(assignment, message):
    with pytest.raises(HandTrackerError, match=message):
        parse_assignments([assignment])
