import sys

import pytest

needs_symlinks = pytest.mark.skipif(
    sys.platform == "win32", reason="an ordinary Windows user may make no symlink, and Wine makes none"
)


def is_private(file):
    """Tell whether other users are kept out of a file. Windows' own account, SYSTEM, is not one of them."""
    if sys.platform != "win32":
        return file.stat().st_mode & 0o777 == 0o600
    import win32security as security

    wanted = security.DACL_SECURITY_INFORMATION
    entries = security.GetFileSecurity(str(file), wanted).GetSecurityDescriptorDacl()
    allowed = {security.ConvertSidToStringSid(entries.GetAce(n)[2]) for n in range(entries.GetAceCount())}
    return len(allowed - {"S-1-5-18"}) == 1
