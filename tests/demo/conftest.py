import pytest

from mvad_names.demo.draw import draw_demo


@pytest.fixture(scope="session")
def drawn(tmp_path_factory):
    """One movie of each layout, with a bare SOMEONE in each."""
    folder = tmp_path_factory.mktemp("demo")
    draw_demo(folder, seed=5, movies=3, clips=4)
    return folder
