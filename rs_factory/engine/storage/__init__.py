"""The media store: playable files named by their content, and a JSON manifest for each value.

<row id>/<asset>.json          what each asset is now
<row id>/takes/<take>.json     every result that can be reused
<row id>/media/<hash>.<ext>    the files that both refer to
"""

import os

from rs_factory.engine.storage.files import Files, FolderFiles
from rs_factory.errors import SetupError
from rs_factory.settings import Settings


def open_files(settings: Settings) -> Files:
    if not settings.storage.root.startswith("gs://"):
        return FolderFiles(settings.path(settings.storage.root))
    from google.cloud.storage import Client

    from rs_factory.services.google.bucket import BucketFiles

    return BucketFiles(Client(project=gcs_project(settings)), settings.storage.root)


def gcs_project(settings: Settings) -> str:
    """Point Cloud Storage clients at the shop's key, and return the project that they must be given."""
    if not os.environ.get("STORAGE_EMULATOR_HOST"):
        from rs_factory.services.google.sign_in import credentials

        if not settings.google.service_account:
            raise SetupError("A gs:// media store needs google.service_account in factory.toml.")
        credentials(settings)  # explains a missing or broken key
        # Naming the file keeps the client from searching the machine for some.
        os.environ["GOOGLE_APPLICATION_CREDENTIALS"] = str(settings.path(settings.google.service_account))
    # Objects need no project, but without one the client goes looking for it.
    return "rs-factory"
