import numpy as np

from synthtext_kit.core.seeding import Draws


def test_a_stage_is_unmoved_by_draws_from_its_parent():
    used = Draws(0, "train", 7)
    used.random()
    assert used.stage("text").random() == Draws(0, "train", 7, "text").random()


def test_neighbouring_keys_give_even_and_unrelated_numbers():
    streams = [Draws(0, index) for index in range(4000)]
    numbers = np.array([[stream.random() for _ in range(20)] for stream in streams])
    assert np.ptp(np.histogram(numbers, 10, (0, 1))[0]) < 500
    assert np.abs(np.corrcoef(numbers.T) - np.eye(20)).max() < 0.07
    assert abs(np.corrcoef(numbers[1:, 0], numbers[:-1, 0])[0, 1]) < 0.05


def test_integers_include_both_ends_and_a_weight_of_zero_never_comes_up():
    draws = Draws("ends")
    assert {draws.integer(-1, 1) for _ in range(99)} == {-1, 0, 1}
    assert {draws.weighted([0, 1, 1, 3]) for _ in range(99)} == {1, 3}
