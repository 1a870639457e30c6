import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from mvad_names.models.int8 import Convolution, Linear


def error(found, expected):
    """For each row, as a share of its length."""
    return ((found - expected).flatten(1).norm(dim=1) / expected.flatten(1).norm(dim=1)).max()


@given(st.integers(0, 999), st.sampled_from([None, -0.2]))
def test_a_linear_layer_is_right_to_a_few_percent_on_small_rows_beside_huge_ones(seed, floor):
    torch.manual_seed(seed)
    weight, bias, x = torch.randn(48, 96), torch.randn(48), torch.randn(4, 96) * torch.logspace(-1, 3, 4)[:, None]
    x = x.clamp(min=floor) if floor else x
    assert error(Linear(weight, bias, floor)(x), functional.linear(x, weight, bias)) < 0.03


@pytest.mark.parametrize("value", [0.0, 1.0])
def test_inputs_and_weights_that_are_all_alike_neither_overflow_nor_divide_by_zero(value):
    weight, x = torch.ones(16, 64), torch.full((2, 64), value)
    assert Linear(weight, torch.zeros(16))(x) == pytest.approx(torch.full((2, 16), 64 * value), abs=0.01)
    convolved = Convolution(weight[..., None, None], torch.zeros(16), 1, False)(x[..., None, None])
    assert convolved.flatten(1) == pytest.approx(torch.full((2, 16), 64 * value), abs=0.01)


@given(st.sampled_from([(1, 1), (3, 3), (1, 7)]), st.integers(1, 2), st.booleans())
def test_a_convolution_is_right_to_a_few_percent(kernel, stride, padded):
    torch.manual_seed(0)
    weight, bias, x = torch.randn(24, 16, *kernel), torch.randn(24), torch.rand(2, 16, 9, 11)
    expected = functional.conv2d(x, weight, bias, stride, [side // 2 * padded for side in kernel]).relu()
    assert error(Convolution(weight, bias, stride, padded)(x), expected) < 0.03
