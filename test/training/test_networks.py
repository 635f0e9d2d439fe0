import shutil

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="training the networks needs the train extra (PyTorch)")

from hand_tracker import HandTrackerError  # noqa: E402
from hand_tracker.models.archive import SHIPPED, load_archive, save_archive  # noqa: E402
from hand_tracker.models.runtime import StoredNetwork, channels  # noqa: E402
from hand_tracker.training import networks  # noqa: E402
from hand_tracker.training.augment import Warp, any_symmetry, random_warp  # noqa: E402
from hand_tracker.training.everything import steps_for  # noqa: E402
from hand_tracker.training.examples import render_examples  # noqa: E402
from hand_tracker.training.export import export, outputs_of  # noqa: E402
from hand_tracker.training.learner import Learner  # noqa: E402
from hand_tracker.training.replay import Replay  # noqa: E402
from hand_tracker.training.warm_start import restore_weights  # noqa: E402

SMALL_LESSONS = {name: lesson._replace(batch=8, steps_per_render=2) for name, lesson in networks.LESSONS.items()}


@pytest.fixture(scope="module")
def tables():
    return render_examples(SHIPPED, 24, np.random.SeedSequence(0))


def test_an_image_that_is_not_warped_is_what_the_runtime_feeds(tables):
    image = tables["network"]["patch"][:1]
    same = Warp(torch.eye(2)[None], torch.ones(1), torch.zeros(1, 3))
    fed = same.of_images(torch.from_numpy(image), 0.003, 0.0015)
    np.testing.assert_allclose(fed, channels(image[0]), atol=1e-5)


def test_points_move_with_their_images():
    torch.manual_seed(0)
    images = torch.full((50, 96, 96), 255, dtype=torch.uint8)
    images[:, 30:36, 58:64] = 120
    distances = torch.full((50,), 0.5)
    pixel_m = 0.003 * (1 + 0.03 / 0.5)
    points = torch.tensor([13 * pixel_m, -15 * pixel_m, 0.03]).expand(50, 1, 3)
    warp = random_warp(*any_symmetry(distances), 0.5, torch.full((50,), 0.01), 0.003)
    inputs = warp.of_images(images, 0.003, 0.0015)
    for (mask, depth), (x, y, z) in zip(inputs, warp.of_points(points, distances)[:, 0].tolist(), strict=True):
        row, column = (mask.nonzero().float().mean(dim=0) - 47.5).tolist()
        assert (column * pixel_m, row * pixel_m) == pytest.approx((x, y), abs=0.002)
        assert float(depth.sum() / mask.sum()) * 30 * 0.0015 == pytest.approx(z, abs=1e-5)


def test_the_replay_forgets_the_oldest_rows_and_draws_by_priority():
    torch.manual_seed(0)
    replay = Replay({"is_hand": np.zeros(1, np.float32)}, 4 * 4, torch.device("cpu"))
    replay.add({"is_hand": np.float32([1, 2, 3])})
    assert set(replay.draw(200)[1]["is_hand"].tolist()) == {1, 2, 3}
    replay.add({"is_hand": np.float32([4, 5])})
    replay.priorities[0] *= 7
    drawn = replay.draw(5000)[1]["is_hand"].numpy()
    assert [np.mean(drawn == value) for value in range(1, 6)] == pytest.approx([0, 0.1, 0.1, 0.1, 0.7], abs=0.02)


@pytest.mark.parametrize("name", SMALL_LESSONS)
def test_a_network_learns_and_then_runs_the_same_without_pytorch(name, tables, tmp_path):
    torch.manual_seed(0)
    lesson = SMALL_LESSONS[name]._replace(calibrated={})
    table = {column: values[:8] for column, values in tables[name].items()}
    learner = Learner(lesson, table, 1)
    learner.replay.add(table)

    def loss():
        batches = (learner.replay.draw(16)[1] for _ in range(3))
        return np.mean([lesson.loss(learner.network, batch).total.item() for batch in batches])

    before = loss()
    learner.learn(40, 0.002)
    assert loss() < 0.9 * before

    save_archive(tmp_path / "it.npz", lesson.kind, export(lesson, learner.network, table), {})
    expected = outputs_of(lesson, learner.network.eval(), table)
    stored = StoredNetwork(tmp_path / "it.npz", lesson.kind, lesson.inputs, expected.shape[1])
    found = np.array([stored(*(table[column][row] for column in lesson.inputs)) for row in range(8)])
    assert abs(found - expected).mean() < 0.1 * expected.std()


def test_exporting_makes_the_log_odds_true_for_an_even_prior(tables, tmp_path):
    torch.manual_seed(0)
    lesson = SMALL_LESSONS["verifier"]
    table = tables["verifier"]
    learner = Learner(lesson, table, 1)
    learner.replay.add(table)
    learner.learn(2, 0.001)
    network = learner.network
    with torch.no_grad():
        network.output.bias[3] = 6
    save_archive(tmp_path / "it.npz", lesson.kind, export(lesson, network, table), {})
    stored = StoredNetwork(tmp_path / "it.npz", lesson.kind, lesson.inputs, 4)
    chances = [1 / (1 + np.exp(-stored(image)[3])) for image in table["patch"]]
    by_class = [np.mean(chances, where=table["is_hand"] == answer) for answer in (0, 1)]
    assert np.mean(by_class) == pytest.approx(0.5, abs=0.04)


def test_a_stopped_run_goes_on_from_its_checkpoint(tables, tmp_path, monkeypatch):
    lessons = {"verifier": SMALL_LESSONS["verifier"]}
    stop_at = [3]

    def rendered(_folder, _shots, _seed, first_batch):
        for number in range(first_batch, 5):
            if number in stop_at:
                raise KeyboardInterrupt
            yield tables

    monkeypatch.setattr(networks, "_rendered", rendered)
    monkeypatch.setattr(networks, "_CHECKPOINT_S", 0)
    with pytest.raises(KeyboardInterrupt):
        networks.learn(tmp_path, lessons, 2500, 0)
    assert torch.load(tmp_path / networks.CHECKPOINT_NAME)["batches"] == 3

    stop_at.clear()
    finished = networks.learn(tmp_path, lessons, 2500, 0)["verifier"]
    if not torch.cuda.is_available():  # A GPU takes a few more steps to record its graph.
        assert {int(state["step"]) for state in finished.state()["adam"].values()} == {5 * 2}
    reloaded = networks.learn(tmp_path, lessons, 2500, 0)["verifier"]
    torch.testing.assert_close(reloaded.network.state_dict(), finished.network.state_dict())


def test_training_writes_networks_that_the_tracker_loads(tmp_path, monkeypatch):
    from hand_tracker.pose.unified.model import UnifiedModel
    from hand_tracker.segmentation.verifier import Verifier

    monkeypatch.setattr(networks, "LESSONS", SMALL_LESSONS)
    shutil.copy(SHIPPED / "detector.npz", tmp_path)
    networks.train_networks(tmp_path, 0.00001, 0)
    assert {path.stem for path in tmp_path.glob("*.npz")} == {"detector", "verifier", "judge", "network"}
    UnifiedModel(tmp_path)
    Verifier(tmp_path)


@pytest.mark.parametrize("name", SMALL_LESSONS)
def test_a_stored_network_comes_back_as_it_was(name, tables):
    lesson = SMALL_LESSONS[name]
    table = tables[name]
    network = lesson.build()
    restore_weights(network, lesson, load_archive(SHIPPED / lesson.file_name, lesson.kind), table)
    found = outputs_of(lesson, network.eval(), table)
    stored = StoredNetwork(SHIPPED / lesson.file_name, lesson.kind, lesson.inputs, found.shape[1])
    expected = np.array([stored(*(table[column][row] for column in lesson.inputs)) for row in range(len(found))])
    assert abs(found - expected).mean() < 0.05 * expected.std()


def test_training_goes_on_from_other_networks_and_says_so(tables, tmp_path, monkeypatch):
    lesson = SMALL_LESSONS["network"]._replace(batch=64)
    monkeypatch.setattr(networks, "LESSONS", {"network": lesson})
    monkeypatch.setattr(networks, "_rendered", lambda *_: iter([tables]))
    networks.train_networks(tmp_path, 0.00001, 0, SHIPPED)
    before, after = (
        StoredNetwork(folder / lesson.file_name, lesson.kind, lesson.inputs, 86) for folder in (SHIPPED, tmp_path)
    )
    outputs = np.array([(before(image), after(image)) for image in tables["network"]["patch"]])
    assert 0.95 < np.corrcoef(outputs[:, 0].ravel(), outputs[:, 1].ravel())[0, 1] < 1
    assert after.archive.provenance["started_from"] == before.archive.provenance


def test_what_training_cannot_start_from_is_refused_at_once(tmp_path):
    with pytest.raises(HandTrackerError, match=r"has no verifier\.npz"):
        steps_for(["unified"], tmp_path)
    with pytest.raises(HandTrackerError, match="only --method unified"):
        steps_for(["paper"], SHIPPED)
