import pytest

from hand_tracker import HandTrackerError
from hand_tracker.training.resuming import train


class Steps:
    """Two steps, of which the second is interrupted the first time."""

    def __init__(self):
        self.calls = []
        self.steps = {name: self._step(name) for name in ("first", "second")}

    def _step(self, name):
        def step(folder, _scale, _seed):
            self.calls.append(name)
            if self.calls == ["first", "second"]:
                (folder / "half.pt").touch()
                raise KeyboardInterrupt
            (folder / f"{name}.npz").write_text(name)

        return step


@pytest.fixture
def stopped(tmp_path):
    steps = Steps()
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "models", steps.steps, 1.0, 0)
    return steps


def test_the_same_command_takes_only_the_steps_that_are_left(stopped, tmp_path):
    assert not (tmp_path / "models").exists()
    train(tmp_path / "models", stopped.steps, 1.0, 0)
    assert stopped.calls == ["first", "second", "second"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["first.npz", "models", "second.npz"]


def test_other_options_are_refused_and_the_checkpoint_stays(stopped, tmp_path):
    with pytest.raises(HandTrackerError, match="give the same options"):
        train(tmp_path / "models", stopped.steps, 1.0, 1)
    assert (tmp_path / "models.checkpoint/first.npz").read_text() == "first"


def test_someone_elses_folder_of_that_name_is_left_alone(tmp_path):
    (tmp_path / "models.checkpoint").mkdir()
    (tmp_path / "models.checkpoint/notes").write_text("mine")
    with pytest.raises(HandTrackerError, match="is no checkpoint"):
        train(tmp_path / "models", Steps().steps, 1.0, 0)
    assert (tmp_path / "models.checkpoint/notes").read_text() == "mine"
