import pytest

from rs_factory_tests.posting.destinations.accounts import Accounts
from rs_factory_tests.posting.destinations.poster import ALL_KINDS, Inbox, Poster


@pytest.fixture
def accounts(tmp_path, clock):
    (tmp_path / "brands/example").mkdir(parents=True)
    (tmp_path / "factory.toml").touch()
    with Accounts(tmp_path, clock) as accounts:
        yield accounts


@pytest.fixture
def poster_for(accounts, request):
    def make(name, **options):
        kind = ALL_KINDS[name]
        if kind.account == "wordpress":
            service = accounts.wordpress(request.getfixturevalue("wordpress"), **options)
        elif kind.account:
            service = getattr(accounts, kind.account)()
        else:
            service = accounts.enter_context(Inbox(accounts.clock))
            address = service.url.replace("http", "json")
            (accounts.home / "factory.toml").write_text(f'alerts.urls = ["{address}"]')
        if name.startswith("instagram") and kind.slides:
            accounts.public_folder()
        return Poster(accounts, kind.channel, service, kind.post(accounts.home))

    return make
