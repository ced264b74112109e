"""Gives a brand an account at a stand-in, through the same files that a shop would write."""

from contextlib import ExitStack

import tomlkit

from rs_factory_tests.servers import line, meta, wordpress, zernio
from rs_factory_tests.servers.google_token import TokenServer
from rs_factory_tests.servers.youtube import YouTubeServer


class Accounts(ExitStack):
    """Each method returns the service, whose `posts` are what the public can see."""

    def __init__(self, home, clock, brand="example"):
        super().__init__()
        self.home, self.clock, self.brand = home, clock, brand

    def youtube(self):
        tokens = self.enter_context(TokenServer())
        tokens.write_login(self.home, f"youtube/{self.brand}.json")
        server = self.enter_context(YouTubeServer(self.clock, tokens))
        self.configure("youtube", base_url=server.url)
        return server

    def meta(self):
        server = self.enter_context(meta.MetaServer(self.clock))
        self.configure("meta", base_url=server.url, page_id=meta.PAGE, instagram_id=meta.INSTAGRAM)
        self.secret("META_PAGE_TOKEN", meta.PAGE_TOKEN)
        return server

    def tiktok(self):
        server = self.enter_context(zernio.ZernioServer(self.clock))
        self.configure("tiktok", base_url=server.url, account_id=zernio.ACCOUNT)
        self.secret("ZERNIO_API_KEY", zernio.KEY)
        return server

    def zernio(self, *networks):
        """By default, with an account at every network."""
        server = self.enter_context(zernio.ZernioServer(self.clock))
        ids = {name: id for name, id in zernio.ACCOUNTS.items() if name in networks or not networks}
        self.configure("zernio", base_url=server.url, accounts=ids, options={"discord": {"channelId": "7"}})
        self.secret("ZERNIO_API_KEY", zernio.KEY)
        return server

    def public_folder(self):
        server = self.enter_context(line.LineServer(self.clock, self.home / "public"))
        self.configure("", public_folder="public", public_url=f"{server.url}/public")

    def line(self):
        server = self.enter_context(line.LineServer(self.clock, self.home / "public"))
        self.configure("line", base_url=server.url, public_folder="public", public_url=f"{server.url}/public")
        self.secret("LINE_CHANNEL_TOKEN", line.TOKEN)
        return server

    def wordpress(self, install, user="editor", **options):
        """`install` is the `wordpress` fixture."""
        site = self.enter_context(install.site(**options))
        self.configure("wordpress", url=site.url, user=user)
        self.secret("WORDPRESS_PASSWORD", wordpress.PASSWORD)
        return site

    def configure(self, section, **keys):
        """None removes a key. A blank section is [post]."""
        file = self.home / "brands" / self.brand / "brand.toml"
        file.parent.mkdir(parents=True, exist_ok=True)
        brand = tomlkit.parse(file.read_text() if file.exists() else "").unwrap()
        table = (
            brand.setdefault("post", {}).setdefault(section, {}) if section else brand.setdefault("post", {})
        )
        table |= keys
        for key in [key for key, value in keys.items() if value is None]:
            del table[key]
        file.write_text(tomlkit.dumps(brand))

    def secret(self, name, value):
        with (self.home / ".env").open("a") as file:
            file.write(f"\n{name}={value}\n")
