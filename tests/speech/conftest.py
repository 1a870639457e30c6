import numpy as np
import pytest

from mvad_names.speech.audio import RATE, Sound, as_bytes


@pytest.fixture(scope="session")
def noise():
    """`noise(seconds, seed)` swells and fades some times a second, as a sound track does, and never repeats."""

    def make(seconds, seed):
        random, count = np.random.default_rng(seed), int(seconds * RATE)
        level = np.interp(np.arange(count), np.arange(0, count, 2000), random.uniform(0.1, 1, -(-count // 2000)) ** 2)
        return np.float32(0.1 * level * np.convolve(random.normal(size=count), np.ones(4) / 2, "same"))

    return make


@pytest.fixture
def sound(tmp_path_factory):
    def store(samples):
        (path := tmp_path_factory.mktemp("sound") / "samples").write_bytes(as_bytes(samples))
        return Sound(path)

    return store
