"""A factory folder with tiny media, and the people and vendors around it."""

import csv
import io
from contextlib import ExitStack
from functools import cache

import imageio_ffmpeg
import tomlkit
from PIL import Image

from rs_factory.settings import load_settings
from rs_factory_tests.servers.airtable import AirtableServer
from rs_factory_tests.servers.anthropic import AnthropicServer
from rs_factory_tests.servers.drive import DriveServer
from rs_factory_tests.servers.elevenlabs import ElevenLabsServer
from rs_factory_tests.servers.fal import FalServer
from rs_factory_tests.servers.google_token import TokenServer
from rs_factory_tests.servers.google_tts import GoogleTtsServer
from rs_factory_tests.servers.sheets import SheetsServer
from rs_factory_tests.servers.telegram import OWNER, TOKEN, TelegramServer
from rs_factory_tests.servers.web import speech_like
from rs_factory_tests.support import KEYS

HEADERS = ["id", "product", "description", "price", "brand", "platform", "language", "photos", "status"]


class Shop(ExitStack):
    """It starts on the free providers, a CSV and a local folder. Each `use_` method brings in a vendor."""

    def __init__(self, home, clock=None):
        super().__init__()
        self.home, self.clock = home, clock
        self.sheets = self.tokens = None
        (home / "photos").mkdir(parents=True)
        self.photo("cup.png")
        self.add_brand("example")
        (home / "voice.mp3").write_bytes(speech_like(2))
        (home / ".env").write_text("".join(f"{name}={key}\n" for name, key in KEYS.items()))
        self._write_csv("products.csv", HEADERS, [])
        self._sections = {}
        self.configure(
            video={"short_side": 72, "ffmpeg": imageio_ffmpeg.get_ffmpeg_exe()},
            cutouts={"model": ""},
            queue={"retry_seconds": 0.1, "poll_seconds": 1},
        )

    @property
    def settings(self):
        return load_settings(self.home)

    def configure(self, **sections):
        for name, keys in sections.items():
            self._sections[name] = self._sections.get(name, {}) | keys
        (unfinished := self.home / "factory.part").write_text(tomlkit.dumps(self._sections))
        unfinished.replace(self.home / "factory.toml")

    def photo(self, name, tint=(230, 180, 60)):
        path = self.home / "photos" / name
        path.write_bytes(_photo(tint, path.suffix))
        return f"photos/{name}"

    def add_brand(self, key, logo="red", **fields):
        folder = self.home / "brands" / key
        (folder / "music").mkdir(parents=True, exist_ok=True)
        (folder / "music/tune.mp3").write_bytes(speech_like(1))
        Image.new("RGBA", (200, 200), logo).save(folder / "logo.png")
        (folder / "brand.toml").write_text(tomlkit.dumps({"name": "Example Trophies"} | fields))

    def use_claude(self):
        self.claude = self.enter_context(AnthropicServer())
        self.configure(script={"provider": "claude", "base_url": self.claude.url})

    def use_elevenlabs(self):
        # A very fast speaker, so that a whole script makes a video of a few seconds.
        self.elevenlabs = self.enter_context(ElevenLabsServer(characters_per_second=200))
        self.configure(voice=self.elevenlabs.settings)

    def use_google_voice(self):
        self.google_voice = self.enter_context(GoogleTtsServer(characters_per_second=200))
        self.configure(voice=self.google_voice.settings)

    def use_kling(self, render_seconds=0):
        self.fal = self.enter_context(FalServer(self.clock, render_seconds))
        self.fal.clip_seconds = 1
        self.configure(footage=self.fal.settings)

    def use_paid_providers(self):
        self.use_claude()
        self.use_elevenlabs()
        self.use_kling()

    def use_google_sheet(self):
        self.sheets = SheetsServer(self._signed_in(), self.clock)
        self.enter_context(self.sheets).set_rows([HEADERS])
        self.configure(
            sheet={"source": self.sheets.link, "base_url": self.sheets.url, "requests_per_minute": 60_000}
        )

    def use_airtable(self):
        self.sheets = self.enter_context(AirtableServer(self.clock))
        self.sheets.set_rows([HEADERS])
        with (self.home / ".env").open("a") as file:
            file.write(f"AIRTABLE_API_KEY={self.sheets.token}\n")
        self.configure(sheet={"source": self.sheets.link}, airtable={"base_url": self.sheets.url})

    def use_drive(self):
        self.drive = self.enter_context(DriveServer(self._signed_in(), self.clock))
        self.configure(delivery=self.drive.settings())

    def use_telegram(self):
        self.telegram = self.enter_context(TelegramServer(self.clock))
        with (self.home / ".env").open("a") as file:
            file.write(f"TELEGRAM_BOT_TOKEN={TOKEN}\n")
        self.configure(telegram={"base_url": self.telegram.url, "people": [OWNER]})
        return self.telegram

    @property
    def charges(self):
        """How many scripts, voices and clips were paid for."""
        return len(self.claude.charges), len(self.elevenlabs.charges), len(self.fal.charges)

    def add(self, id, **cells):
        """A pending row. Give it `voice="voice.mp3"` to spare a test the local voice."""
        self.append(
            **{"id": id, "product": f"Cup {id}", "photos": "photos/cup.png", "status": "pending"} | cells
        )

    def append(self, **cells):
        if self.sheets:
            self.sheets.append(**cells)
        else:
            self._save([*self.rows(), cells])

    def type(self, product_id, /, **cells):
        if self.sheets:
            self.sheets.type(self.sheets.find(id=product_id), **cells)
        else:
            self._save([row | cells if row["id"] == product_id else row for row in self.rows()])

    def delete(self, product_id):
        if self.sheets:
            self.sheets.delete(self.sheets.find(id=product_id))
        else:
            self._save([row for row in self.rows() if row["id"] != product_id])

    def rows(self):
        return [
            _Cells(row) for row in (self.sheets.rows() if self.sheets else self._read_csv("products.csv"))
        ]

    def row(self, product_id):
        (row,) = (row for row in self.rows() if row["id"] == product_id)
        return row

    def published(self):
        return self.sheets.rows("Published") if self.sheets else self._read_csv("published.csv")

    def scratch(self):
        return list(self.home.glob(".state/scratch/*"))

    def _signed_in(self):
        if not self.tokens:
            self.tokens = self.enter_context(TokenServer())
            self.tokens.write_service_account(self.home / "google-key.json")
            self.configure(google={"service_account": "google-key.json"})
        return self.tokens

    def _save(self, rows):
        self._write_csv(
            "products.csv", list(dict.fromkeys([*HEADERS, *(key for row in rows for key in row)])), rows
        )

    def _read_csv(self, name):
        if not (self.home / name).exists():
            return []
        with (self.home / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, restval=""))

    def _write_csv(self, name, headers, rows):
        with (unfinished := self.home / "saving").open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, headers)
            writer.writeheader()
            writer.writerows(rows)
        unfinished.replace(self.home / name)


@cache
def _photo(tint, suffix):
    detail = Image.effect_mandelbrot((400, 400), (-1.5, -1, 0.5, 1), 30).convert("RGB")
    photo, file = Image.blend(detail, Image.new("RGB", detail.size, tint), 0.6), io.BytesIO()
    photo.save(file, Image.registered_extensions()[suffix])
    return file.getvalue()


class _Cells(dict):
    """A column that the factory has not added yet is blank."""

    def __missing__(self, column):
        return ""
