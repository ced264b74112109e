"""`make soak`: paid rows are made and posted under the real daemon, through kills, restores and vendor faults.

Half of the rows are in a CSV inside the folder, which a restore takes back with it. The rest are in a Google
Sheet, which stays ahead of a restored folder. Harm comes as the work advances and not by the clock, so a slow
machine gets the same amount of it.
"""

import argparse
import os
import random
import re
import shutil
import signal
import tempfile
import time
from collections import Counter
from contextlib import suppress
from copy import copy
from itertools import cycle, product
from pathlib import Path

from rs_factory.engine.ledger import Ledger
from rs_factory.polling import SystemClock
from rs_factory_tests.guard import sitecustomize
from rs_factory_tests.harness.command import Command, Up
from rs_factory_tests.harness.history import History
from rs_factory_tests.harness.shop import Shop
from rs_factory_tests.posting.destinations.accounts import Accounts
from rs_factory_tests.servers.base import FAULT_KINDS, Fault
from rs_factory_tests.servers.wordpress import WordPressServer

KILLS = ["post's run", "run worker", "whole tree", "run worker", "post's run"]
ACCIDENTS = {
    "csv": ["restored folder", "older sheet", "restored folder", "retyped id", "restored folder"],
    "google": ["restored folder", "copied folder", "older sheet", "lost state", "retyped id"],
}
# A row's name is one word, which every request about it holds.
NAMES = [
    "Zo" + "".join(parts) for parts in product(["ba", "di", "ku", "me", "no", "ra", "ti", "vu"], repeat=3)
]
_NAME = re.compile("|".join(NAMES))
_ROWS_A_KILL = 2
_SHARE_SPOILED = 0.05
_MOST_MENDS = 4


class Soak:
    def __init__(self, shop, wordpress, sheet, names, seed):
        self.shop, self.names, self.random = shop, names, random.Random(seed)
        self.harm, self.mends, self.accidents = Counter(), Counter(), list(ACCIDENTS[sheet])
        self.victims, self.victim = cycle(KILLS), None
        # Each script and voice that a stand-in charged for, each paid call in any ledger, and each id's row.
        self.charged, self.calls, self.name_of = [], {}, {}
        self.backup = shop.home.with_name("backup")
        self._set_up(wordpress, sheet)
        shutil.copytree(shop.home, self.backup)
        self._start()

    def _set_up(self, wordpress, sheet):
        shop = self.shop
        shop.use_paid_providers()
        shop.use_drive()
        if sheet == "google":
            shop.use_google_sheet()
        accounts = shop.enter_context(Accounts(shop.home, SystemClock()))
        self.site, self.youtube = accounts.wordpress(wordpress), accounts.youtube()
        shop.fal.render_seconds, self.youtube.processing_seconds = 3, 0
        sections = ("script", "voice", "footage", "sheet", "delivery")
        shop.configure(**{section: {"timeout_seconds": 15} for section in sections})
        shop.configure(
            budget={"per_day": 1000, "per_month": 1000},
            queue={"lease_seconds": 30, "poll_seconds": 5, "retry_seconds": 1, "pause_seconds": 10},
        )
        for number, name in enumerate(self.names):
            self._add(f"cup{number}" if number % 2 else "", name)
        for server in filter(None, (shop.claude, shop.elevenlabs, shop.fal, shop.sheets, shop.drive)):
            self._spoil_some_requests(server, FAULT_KINDS)
        for server in (self.site, self.youtube):  # a post's own timeouts are minutes long
            self._spoil_some_requests(server, [kind for kind in FAULT_KINDS if kind != "hang"])
        for provider in ("claude", "elevenlabs"):
            self._watch_charges(provider)
        self.site.on_handled = self._kill_a_post_that_has_just_gone_live

    def _add(self, row_id, name):
        cells = {"platform": "website, youtube", "post_at": "now", "footage_prompt": f"The {name} cup turns."}
        self.shop.add(row_id, product=name, **cells)

    def _start(self):
        self.history = History(self.shop)
        self.up = Up(self.shop)

    def run(self, seconds):
        deadline, rows = time.monotonic() + seconds, len(self.names)
        rows_between = rows / (len(self.accidents) + 1)
        next_accident, next_kill, said = rows_between, 1, None
        while time.monotonic() < deadline:
            time.sleep(1)
            assert self.up.process.poll() is None, self.up.output
            self._mend_what_the_sheet_asks()
            ended = sum(map(_has_ended, self.shop.rows()))
            if ended != said:
                print(f"{(said := ended)} of {rows} rows have ended", flush=True)
            if not self.victim and len(self.shop.fal.charges) >= next_kill:
                self.victim, next_kill = next(self.victims), next_kill + _ROWS_A_KILL
            self._kill()
            if self.accidents and ended and ended >= min(next_accident, rows):
                next_accident += rows_between
                self._have_an_accident(self.accidents.pop(0))
            elif ended == rows:
                break
        self.up.press_ctrl_c()
        self.up.wait(600)
        self._note_calls()

    def _spoil_some_requests(self, server, kinds):
        # A 429 is a refusal, so it takes no effect.
        faults = [
            (kind, after) for kind in kinds for after in (False, True) if (kind, after) != ("429", True)
        ]

        def strikes(_request):
            struck = self.random.random() < _SHARE_SPOILED / len(faults)
            self.harm["spoiled request"] += struck
            return struck

        server.faults += [Fault(kind, strikes, after, times=-1) for kind, after in faults]

    def _watch_charges(self, provider):
        server = getattr(self.shop, provider)
        handle = server.handle

        def watched(request):
            before, reply = len(server.charges), handle(request)
            if len(server.charges) > before:
                text = re.sub(r'"data": ?"[^"]*"', "", request.body.decode())  # a photo could spell a name
                self.charged.append((provider, _NAME.search(text)[0], time.time()))
            return reply

        server.handle = watched

    def _kill(self):
        if self.victim == "whole tree":
            self.up.kill()
            self.up = Up(self.shop)
            self._killed()
        elif self.victim == "run worker":
            self._kill_one(self._pids("product_video"))

    def _kill_a_post_that_has_just_gone_live(self, request):
        """WordPress has published it, and its run has not heard so yet."""
        if self.victim == "post's run" and request.method == "POST" and b'"publish"' in request.body:
            self._kill_these(self._pids("send_video_posts"))

    def _pids(self, job):
        running = [run for run in self.history.runs() if (run.job_name, run.status.value) == (job, "STARTED")]
        ours = {process.pid for process in self.up.family()}
        return sorted(ours & {self.history.pid(run) for run in running})

    def _kill_one(self, pids):
        self._kill_these(self.random.sample(pids, min(1, len(pids))))

    def _kill_these(self, pids):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        if pids:
            self._killed()

    def _killed(self):
        self.harm[f"kill -9 of a {self.victim}"] += 1
        self.victim = None

    def _have_an_accident(self, accident):
        shop = self.shop
        print(f"accident: {accident}", flush=True)
        self.harm[accident] += 1
        row = self.random.choice([row for row in shop.rows() if _has_ended(row)] or shop.rows())
        if accident == "older sheet":
            shop.type(row["id"], status="pending", finished_at="", drive_link="", post_status="", script="")
        elif accident == "retyped id":
            shop.type(row["id"], id=f"sku{self.harm[accident]}", status="pending")
        elif accident == "copied folder":
            other = copy(shop)
            other.home = shutil.copytree(self.backup, shop.home.with_name("copy"))
            Command(other, "run").wait(600)
        else:
            self._restore(whole=accident == "restored folder")
        if (
            accident != "restored folder"
        ):  # the next restore goes back to here, and the first to the very start
            self._back_up()

    def _back_up(self):
        """Copies the folder while the factory is frozen, as a snapshot of the disk would."""
        os.killpg(self.up.process.pid, signal.SIGSTOP)
        shutil.rmtree(self.backup)
        with suppress(shutil.Error):  # a socket cannot be copied
            shutil.copytree(self.shop.home, self.backup)
        os.killpg(self.up.process.pid, signal.SIGCONT)

    def _restore(self, *, whole):
        shop = self.shop
        self.up.kill()
        self._note_calls()
        shutil.rmtree(shop.home if whole else shop.home / ".state")
        if whole:
            shutil.copytree(self.backup, shop.home)
        else:  # the sign-in went with the rest, and the rows ask for a new one
            self.youtube.tokens.write_login(shop.home, "youtube/example.json")
        if shop.sheets:
            Command(shop, "run").wait(600)
            assert any(Command(shop, "take-over", "--yes").wait(600) == 0 for _ in range(10))
        self._start()

    def _mend_what_the_sheet_asks(self):
        """Does what a row's message says, except where that would knowingly pay or post again."""
        for row in self.shop.rows():
            self.name_of[row["id"]] = name = row["product"]
            said = row["error_message"] if row["status"] == "error" else row["post_status"]
            if row["status"] not in ("done", "error") or row["redo"] or self.mends[name] >= _MOST_MENDS:
                continue
            if "status to pending" in said:
                self.shop.type(row["id"], status="pending")
            elif ": failed" in said:
                self.shop.type(row["id"], redo="post")
            else:
                continue
            print(f"mended {name}: {said[:90]!r}", flush=True)
            self.mends[name] += 1

    def _note_calls(self):
        for call in Ledger.open(self.shop.settings.ledger_url).purchases.since(0):
            name = self.name_of.get(call.lease.row_id)
            self.calls[call.provider, name, call.made_at] = call.state

    def count(self):
        shop, rows = self.shop, self.shop.rows()
        pages, videos = (
            Counter(_NAME.search(post.title)[0] for post in each.posts) for each in (self.site, self.youtube)
        )
        print(f"harm done: {dict(self.harm)}")
        print(f"rows: {dict(Counter(row['status'] for row in rows))}; mended by hand: {self.mends.total()}")
        for row in rows:
            if row["status"] != "done" or row["post_status"].count(": posted") != 2:
                print(
                    f"  {row['product']} is {row['status']}: {(row['error_message'] or row['post_status'])[:300]!r}"
                )
        print("paid for {} scripts, {} voices and {} clips".format(*shop.charges))
        print(f"live: {pages.total()} on WordPress and {videos.total()} on YouTube")
        told = Counter(
            (label, row["product"])
            for row in rows
            for label in re.findall(r"(\w+): posted", row["post_status"])
        )
        live = {("Website", name) for name in pages} | {("YouTube", name) for name in videos}
        clips = Counter(job.arguments["prompt"] for job in shop.fal.charges)
        return Counter(
            {
                "stranded": len(self.names) - sum(map(_has_ended, rows)),
                "bought twice": _repeats(clips) + _repeats(self._answered_charges()),
                "posted twice": _repeats(pages) + _repeats(videos),
                "said to be posted, and not live": len(told.keys() - live),
                "delivered twice": _repeats(Counter(shop.drive.paths())),
            }
        )

    def _answered_charges(self):
        """Counts the stand-ins' charges, less one for each call whose reply was lost to a fault or a kill."""
        answered, calls = Counter(), dict(self.calls)
        for provider, name, at in self.charged:
            call = max(
                (call for call in self.calls if call[:2] == (provider, name) and call[2] <= at), default=None
            )
            answered[provider, name] += calls.pop(call, None) not in ("intended", "unanswered")
        return +answered


def _has_ended(row):
    """Whether the row is posted, or waits for a decision that only a person may take."""
    if row["status"] == "error":
        return "may have been charged" in row["error_message"]
    return row["status"] == "done" and len(re.findall(r": (posted|unclear)", row["post_status"])) == 2


def _repeats(counts):
    return counts.total() - len(counts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sheets", nargs="+", choices=ACCIDENTS, default=list(ACCIDENTS))
    parser.add_argument(
        "--minutes", type=float, default=45, help="for each sheet; what is left then is stranded"
    )
    options = parser.parse_args()
    os.environ |= {"PYTHONPATH": str(Path(sitecustomize.__file__).parent), "NO_GCE_CHECK": "true"}
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it, and so would `up`
    counts = Counter()
    with WordPressServer() as wordpress:
        for number, sheet in enumerate(options.sheets):
            names = NAMES[: options.rows][number :: len(options.sheets)]
            print(f"== {len(names)} rows in a {sheet} sheet", flush=True)
            with tempfile.TemporaryDirectory() as folder, Shop(Path(folder) / "shop") as shop:
                soak = Soak(shop, wordpress, sheet, names, options.seed)
                soak.run(options.minutes * 60)
                counts.update(soak.count())
    for name, count in counts.items():
        print(f"{name}: {count}")
    raise SystemExit(any(counts.values()))


if __name__ == "__main__":
    main()
