import numpy as np
import pytest
from scipy import linalg

from tests.support import analysed
from tests.tools.toolpak.blocks import block, table
from xlreg.tools.toolpak.fourier import complex_text


def numbers(rows):
    return [complex(text.replace("i", "j")) for [text] in rows]


@pytest.mark.parametrize("count", [1, 2, 7, 16, 100])
def test_any_length_goes_there_and_back(count):
    values = np.random.default_rng(count).normal(size=count)
    there = block("fourier", table(Wave=values), input="Wave")
    assert numbers(there) == pytest.approx(linalg.dft(count) @ values)
    assert numbers(block("fourier", there, input=f"A1:A{count}", inverse=True)) == pytest.approx(values)


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (14111, "14111"),
        (0, "0"),
        (-1j, "-i"),
        (2 + 1j, "2+i"),
        (-0.5 + 100j / 3, "-0.5+33.3333333333333i"),
        (7 - 20j, "7-20i"),
        (-0.25j, "-0.25i"),
        (1 / 3 - 0.0339j, "0.333333333333333-3.39E-002i"),
        (8e15, "8E+015"),
    ],
)
def test_complex_numbers_are_written_as_the_toolpak_does(number, text):
    assert complex_text(complex(number)) == text


def test_rounding_noise_is_dropped():
    assert block("fourier", table(Wave=[0.1] * 7), input="Wave") == [["0.7"], *[["0"]] * 6]


def test_a_first_cell_that_is_complex_is_not_a_label():
    assert block("fourier", [["1+2i"], ["3-i"]], input="A1:A2") == [["4+i"], ["-2+3i"]]
    assert block("fourier", [["i"], [1], [2]], input="A1:A3") == [["3"], ["-1"]]


def test_the_strongest_cycles_of_a_long_series():
    time = np.arange(6000)
    wave = 9 + 4 * np.sin(2 * np.pi * time / 12) + np.cos(np.pi * time)
    cycles = analysed("fourier", table(Wave=wave), input="Wave").report.result["cycles"]
    found = np.array([cycles.periods, cycles.amplitudes, cycles.variance_shares])[:, :2]
    assert found == pytest.approx(np.array([[12, 2], [4, 1], [8 / 9, 1 / 9]]))
