import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from synthtext_kit.core.geometry import signed_area
from synthtext_kit.formats.polygons import as_quad, is_sound_quad, repair
from tests.formats.annotated import BOX

FRAME = shapely.box(0, 0, 200, 100)
coordinates = st.integers(-6, 24).map(lambda n: n * 10) | st.floats(-60, 240, width=32)
ARCH = [[10, 50], [50, 20], [90, 50], [80, 60], [50, 40], [20, 60]]


def polygons(fewest, most):
    pairs = st.lists(st.tuples(coordinates, coordinates), min_size=fewest, max_size=most)
    return pairs.map(lambda points: np.array(points, np.float64))


@settings(max_examples=300)
@given(polygons(3, 8))
def test_any_polygon_with_area_in_the_image_is_kept_simple_clockwise_and_inside(polygon):
    inside = shapely.make_valid(shapely.Polygon(polygon)).buffer(0) & FRAME
    repaired = repair(polygon, 200, 100)
    if repaired is None:
        assert inside.area < 0.01
        return
    shape = shapely.Polygon(repaired.astype(np.float32))
    assert shape.is_valid and FRAME.covers(shape) and signed_area(repaired) > 0
    assert (shape & inside).area >= 0.8 * inside.area - 0.01


def test_the_quick_check_passes_a_clockwise_box():
    assert is_sound_quad(np.array(BOX, float), 200, 100)


@given(polygons(4, 4))
def test_the_quick_check_passes_only_what_shapely_does(polygon):
    hull = shapely.get_coordinates(shapely.MultiPoint(polygon.clip(0, 100)).convex_hull)[:0:-1]
    for quad in (polygon, hull):
        if is_sound_quad(quad, 200, 100):
            shape = shapely.Polygon(quad)
            assert shape.is_valid and shape.exterior.is_ccw and FRAME.covers(shape)


@pytest.mark.parametrize(
    "order", [[0, 3, 2, 1], [3, 2, 1, 0], [0, 1, 3, 2], [0, 2], [0, 1, 2, 3, 0]]
)
def test_a_box_in_the_wrong_order_starts_at_its_top_left_again(order):
    assert repair(np.array(BOX, float)[order], 200, 100).tolist() == BOX


@pytest.mark.parametrize("order", [[0, 5, 4, 3, 2, 1], [5, 4, 3, 2, 1, 0]])
def test_a_counter_clockwise_arch_runs_along_its_top_again(order):
    arch = np.array([[10, 30], [50, 20], [90, 30], [88, 50], [50, 40], [12, 50]], float)
    assert repair(arch[order], 200, 100).tolist() == arch.tolist()


def test_a_box_that_is_partly_outside_keeps_its_four_corners():
    assert repair(np.array(BOX, float), 100, 100).tolist() == [
        [20, 10],
        [100, 10],
        [100, 40],
        [20, 40],
    ]
    assert repair(np.array(BOX, float), 20, 100) is None


def test_the_quad_of_an_arch_holds_it_and_reads_the_same_way():
    quad = as_quad(np.array(ARCH, float), 200, 100)
    assert shapely.Polygon(quad).buffer(1e-6).covers(shapely.Polygon(ARCH))
    assert signed_area(quad) > 0 and quad[1, 0] - quad[0, 0] > 40
