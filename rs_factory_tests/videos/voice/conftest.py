import pytest

from rs_factory.videos.values import Script
from rs_factory.videos.voice import Narrator
from rs_factory_tests.support import KEYS, MemoryTakes, make_product, make_settings


@pytest.fixture
def takes():
    return MemoryTakes()


@pytest.fixture
def voice():
    """The [voice] section, which a test may change before it narrates."""
    return {}


@pytest.fixture
def narrator(voice, tmp_path):
    return lambda keys=KEYS, **sections: Narrator(make_settings(tmp_path, voice=voice, keys=keys, **sections))


@pytest.fixture
def narrate(narrator, takes, tmp_path):
    def narrate(*lines, by=None, **fields):
        script = Script(
            lines=lines or ("A fine cup for the winner of the year.",), post_text="", author="test"
        )
        return (by or narrator()).narrate(script, make_product(**fields), takes, tmp_path / "scratch")

    return narrate
