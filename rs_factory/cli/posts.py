"""Sends the due posts and counts their results, for `rs-factory run`. It waits for no later slot."""

from collections import Counter

import dagster as dg

from rs_factory.cli.progress import ProgressPrinter
from rs_factory.engine.factory import Factory
from rs_factory.posting.channels import Channel
from rs_factory.posting.post_log import PostLog
from rs_factory.posting.publish.leases import end_pauses
from rs_factory.posting.records import OUT, PostRecord
from rs_factory.posting.source import PostSource

# A row's first run may only learn that an earlier try came to nothing.
_MOST_RUNS_A_MINUTE = 2


class Sending:
    def __init__(
        self, factory: Factory, source: PostSource, instance: dg.DagsterInstance, progress: ProgressPrinter
    ) -> None:
        self.factory, self._source, self._instance, self._progress = factory, source, instance, progress
        self._log = PostLog.of(factory)
        self._jobs: dict[str, dg.JobDefinition] = {}
        self._runs: Counter[tuple[str, float]] = Counter()
        self._counted = not source.results_asset
        self.failed = self.said_something = False
        end_pauses(factory)

    def send(self) -> bool:
        """Run the posting job for each row that is due, and return whether there was any."""
        now = self.factory.clock.now()
        due = [row_id for row_id in self._log.due(now) if self._runs[row_id, now // 60] < _MOST_RUNS_A_MINUTE]
        for row_id in due:
            self._runs[row_id, now // 60] += 1
            before = self._log.row(row_id).posts.get(Channel.WEBSITE)
            self.failed |= not self._execute(self._source.job, row_id)
            self._tell(row_id, since=now, page_was=_written_from(before))
        return bool(due)

    def count_once(self) -> bool:
        counted, self._counted = self._counted, True
        return (
            not counted
            and bool(self._log.to_count(self.factory.clock.now()))
            and self._execute(self._source.results_job)
        )

    def _execute(self, job: str, row_id: str | None = None) -> bool:
        # Late, since most commands have nothing to send.
        from rs_factory.cli.report import QUIET
        from rs_factory.defs.build import job_named

        if job not in self._jobs:
            self._jobs[job] = job_named(job)
        result = self._jobs[job].execute_in_process(QUIET, self._instance, row_id, raise_on_error=False)
        failures = result.get_step_failure_events()
        if not result.success and not any(event.step_failure_data.user_failure_data for event in failures):
            raise KeyboardInterrupt  # the only failure that cannot explain itself
        return result.success

    def _tell(self, row_id: str, since: float, page_was: str) -> None:
        language = self.factory.settings.shop.language
        for post in self._log.row(row_id).posts.values():
            note = post.progress.entry and post.progress.entry.note
            if post.state in OUT and (post.sent_at or 0) >= since:
                word, said = ("posted", post.link) if post.link else ("due", note[language] if note else "")
            elif post.is_own_page and _written_from(post) not in ("", page_was):
                word, said = "updated", post.link
            elif wrong := post.progress.page_is_wrong:
                word, said = "wrong", f"{post.link} {wrong[language]}"
            elif trouble := post.progress.trouble or post.progress.objection:
                word, said = "waiting", trouble[language]
            else:
                continue
            self.said_something = True
            self._progress.say(
                word, f"{row_id}  {post.channel.label}: {said}", "green" if said == post.link else "yellow"
            )


def _written_from(page: PostRecord | None) -> str:
    """Return the fingerprint of what a page shows, or blank for a page that was left alone."""
    return page.progress.entry.fingerprint if page and page.progress.entry else ""
