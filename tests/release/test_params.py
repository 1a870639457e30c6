from datetime import date

import pytest

from mvad_names.errors import UserError
from mvad_names.params.release import ReleaseParams


@pytest.mark.parametrize("version", [0.2, 2, "0.2", "v0.2.0", None])
def test_a_version_of_another_form_is_told_the_right_one(defaults, version):
    with pytest.raises(UserError, match=r"`release.version` is .*: it should be three numbers, such as 0\.2\.0"):
        defaults(ReleaseParams, version=version)


@pytest.mark.parametrize("published", [date(2026, 12, 31), "31.12.2026", "20261231", 2026])
def test_a_date_that_dvc_or_croissant_would_refuse_is_told_the_right_form(defaults, published):
    with pytest.raises(UserError, match='a date in quotes, such as "2026-12-31"'):
        defaults(ReleaseParams, published=published)


def test_a_version_may_have_a_suffix(defaults):
    assert defaults(ReleaseParams, version="1.10.0-rc.1").version == "1.10.0-rc.1"
