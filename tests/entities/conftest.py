import io

import numpy as np
import pytest
from PIL import Image

from mvad_names.params.entities import EntitiesParams
from mvad_names.params.section import read_document
from mvad_names.project.template import TEMPLATE


@pytest.fixture(scope="session")
def shipped():
    return EntitiesParams.of(read_document(TEMPLATE / "pipelines/entities/params.yaml"))


@pytest.fixture(scope="session")
def picture():
    """`picture(width, height, {colour: box})` is a grey JPEG with filled boxes."""

    def draw(width, height, boxes):
        pixels = np.full((height, width, 3), 128, np.uint8)
        for colour, (x_min, y_min, x_max, y_max) in boxes.items():
            pixels[y_min:y_max, x_min:x_max] = colour
        Image.fromarray(pixels).save(jpeg := io.BytesIO(), "JPEG")
        return jpeg.getvalue()

    return draw


@pytest.fixture
def serial_map():
    return lambda function, jobs: ((job, function(*job.args)) for job in jobs)
