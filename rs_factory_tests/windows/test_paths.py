"""Names and lengths that Windows refuses. Wine allows long paths, so their length is counted."""

import io
import os

import pytest

from rs_factory.cli.start import LONGEST_INNER_PATH, require_room_for_paths
from rs_factory.engine.storage.files import FolderFiles
from rs_factory.errors import SetupError
from rs_factory.files import WINDOWS_DEVICE


@pytest.mark.parametrize("row_id", ["aux", "x" * 64])
def test_windows_can_hold_every_file_of_a_paid_row(quick_shop, state_directory, row_id):
    quick_shop.use_elevenlabs()
    quick_shop.add(row_id, product="Golden cup " * 25)
    quick_shop.works.run()
    assert quick_shop.row(row_id)["status"] == "done", quick_shop.row(row_id)["error_message"]
    for root in (quick_shop.home, state_directory):
        paths = [path.relative_to(root) for path in root.rglob("*")]
        assert [path for path in paths if any(map(WINDOWS_DEVICE.match, path.parts))] == []
    assert (
        max(len(str(path)) for path in quick_shop.home.rglob("*")) - len(str(quick_shop.home))
        <= LONGEST_INNER_PATH
    )


def test_a_row_named_as_a_device_is_listed_under_its_own_name(tmp_path):
    FolderFiles(tmp_path).put("NUL/a.json", io.BytesIO(b"1"))
    assert (
        list(FolderFiles(tmp_path).listing("NUL/"))
        == list(FolderFiles(tmp_path).listing(""))
        == ["NUL/a.json"]
    )


@pytest.mark.skipif(os.name == "nt", reason="only another system can have made such a folder")
def test_a_row_named_as_a_device_keeps_what_an_earlier_release_stored(tmp_path):
    (tmp_path / "con").mkdir()
    (tmp_path / "con/a.json").write_bytes(b"1")
    assert FolderFiles(tmp_path).read("con/a.json") == b"1"


@pytest.mark.skipif(os.name == "nt", reason="it reaches the limit that POSIX states")
def test_a_folder_too_deep_for_its_files_is_refused_before_any_work(tmp_path):
    (home := tmp_path.joinpath(*["d" * 99] * 3)).mkdir(parents=True)
    require_room_for_paths(home)
    assert not list(home.iterdir())
    while len(str(home)) < os.pathconf(home, "PC_PATH_MAX") - 110:
        (home := home / ("d" * 99)).mkdir()
    with pytest.raises(SetupError, match="too long"):
        require_room_for_paths(home)
