import numpy as np
import pytest

from hand_tracker._util.geometry import euler_zyx, rigid
from hand_tracker.workbench.bench import Bench
from hand_tracker.workbench.menu import ITEMS
from hand_tracker.workbench.molecule import read_molecule
from hand_tracker.workbench.shapes import Shapes, labels, molecule_shapes
from hand_tracker.workbench.stereo import WIDTH, side_by_side

UP, FAR = np.array([0.0, -1.0, 0.0]), np.array([1.0, 1.0, 1.0])


@pytest.fixture
def bench(pdb):
    molecule = read_molecule(pdb)
    return Bench([molecule, molecule._replace(name="second")])


def palm(x, roll=0.0):
    return rigid(euler_zyx(roll, 0.0, 0.0), np.array([x, 0.0, 0.8]))


def choose(bench, item, pinch_at=0.5):
    for stamp in np.arange(0, pinch_at, 1 / 30):
        bench.point(1, bench.menu_places[ITEMS.index(item)] - 0.15 * UP, UP, stamp < 0.3, stamp)
    bench.pinch(1, FAR)


def test_the_molecule_follows_a_hand_only_while_it_grabs(bench):
    for x, roll, grabbing in [(0, 0, False), (0.1, 0, True), (0.13, 0.2, True), (0.15, 0.5, False), (0.3, 0, False)]:
        bench.move_hands({1: palm(x, roll)})
        bench.grab(1, grabbing)
    np.testing.assert_allclose(bench.pose, rigid(euler_zyx(0.5, 0.0, 0.0), bench.home + np.array([0.05, 0, 0])))


def test_a_flipped_palm_or_a_hand_that_returns_elsewhere_does_not_throw_it(bench):
    bench.grab(1, True)
    for palms in [{1: palm(0)}, {1: palm(0.02, np.pi)}, {1: palm(0)}, {}, {1: palm(0.3)}]:
        bench.move_hands(palms)
    np.testing.assert_allclose(bench.pose, rigid(np.eye(3), bench.home))


def test_two_hands_zoom_and_do_not_move_it(bench):
    for hand in (1, 2):
        bench.grab(hand, True)
    for x in (0.1, 0.2, 0.3):
        bench.move_hands({1: palm(-0.1), 2: palm(x, x)})
    assert bench.zoom == pytest.approx(2)
    np.testing.assert_allclose(bench.pose, rigid(np.eye(3), bench.home))


def test_a_pinch_picks_the_atom_there_and_one_in_the_air_clears_it(bench):
    bench.pinch(1, bench.atom_places(5) + 0.001)
    assert labels(bench)[-1].text == "helix, spheres, A GLY 2 CA"
    bench.pinch(1, FAR)
    assert bench.picked is None


def test_the_menu(bench):
    choose(bench, "style")
    assert [len(shapes.points) for shapes in molecule_shapes(bench)] == [48, 2 * 47]
    choose(bench, "style")
    assert [len(shapes.points) for shapes in molecule_shapes(bench)] == [12, 2 * 11]
    choose(bench, "next")
    bench.zoom = 3
    choose(bench, "reset")
    assert (bench.molecule.name, bench.style, bench.zoom) == ("second", "backbone", 1)
    choose(bench, "next", pinch_at=2)
    assert bench.molecule.name == "second"


@pytest.mark.parametrize(("toward_user", "sign"), [(0.2, 1), (0, 0), (-0.2, -1)])
def test_in_stereo_what_is_nearer_than_the_screen_is_crossed(bench, toward_user, sign):
    ball = Shapes("ball", np.array([[-0.1, 0.0, toward_user]]) + bench.home, np.ones((1, 3)), 0.02, np.eye(4))
    left, right = (np.nonzero(eye[..., 0] > 50)[1].mean() for eye in np.hsplit(side_by_side([ball], [], bench.home), 2))
    assert np.sign(round(left - right)) == sign
    assert right > WIDTH / 2  # the camera's left is the user's right
