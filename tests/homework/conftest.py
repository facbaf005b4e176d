import pytest
from classroom import Classroom

collect_ignore = ["stored"]


@pytest.fixture
def room(tmp_path):
    """An ID3 class of three."""
    return Classroom(tmp_path)
