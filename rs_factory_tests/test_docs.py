"""The manual's links lead somewhere, and it names all that the project offers."""

import json
import re
from pathlib import Path

import pytest
import typer

from rs_factory.cli.app import app
from rs_factory.defs.pipelines import PIPELINES

CHECKOUT = Path(__file__).parents[1]
TESTS = CHECKOUT / "rs_factory_tests"
DOCS = CHECKOUT / "docs"
PAGES = sorted(DOCS.rglob("*.md"))


def read(file):
    return file.read_text(encoding="utf-8")


def words_in_code_style(*pages):
    spans = (span for page in pages for span in re.findall(r"`([^`\n]+)`", read(DOCS / page)))
    return {word for span in spans for word in re.findall(r"[\w-]+", span)}


@pytest.mark.parametrize(
    "page", [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *PAGES], ids=lambda page: page.name
)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(file), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_readme_links_to_every_page():
    linked = {CHECKOUT / path for path in re.findall(r"\((docs/[^)#]+)", read(CHECKOUT / "README.md"))}
    assert [page for page in PAGES if page not in linked] == []


def test_every_page_that_a_message_or_a_comment_names_exists():
    patterns = ("rs_factory/**/*.py", "assets/**/*.toml", "deploy/*.yaml")
    text = "".join(read(file) for pattern in patterns for file in CHECKOUT.glob(pattern))
    named = set(re.findall(r"docs/[\w/.-]+\.md", text))
    assert named
    assert [page for page in named if not (CHECKOUT / page).exists()] == []


def test_every_command_and_option_is_documented():
    commands = typer.main.get_command(app).commands
    spellings = (each.opts + each.secondary_opts for command in commands.values() for each in command.params)
    options = {spelling for group in spellings for spelling in group if spelling.startswith("--")}
    assert {*commands, *options} - words_in_code_style("reference/commands.md", "how-to/import.md") == set()


@pytest.mark.parametrize(
    ("pipeline", "page"),
    list(zip(PIPELINES, ["reference/sheet.md", "how-to/articles.md"], strict=True)),
    ids=["products", "topics"],
)
def test_every_column_is_documented(pipeline, page):
    assert {column.name for column in pipeline.columns.all} - words_in_code_style(page) == set()


def test_every_asset_job_sensor_and_schedule_is_documented():
    released = json.loads(read(TESTS / "release/offered.json"))["definitions"]
    names = {line.split()[1].rstrip(",") for line in released}
    for pipeline in PIPELINES:
        posts = pipeline.follow_up.source
        names |= {pipeline.job, posts.job, posts.asset, *(step.name for step in pipeline.steps)}
    assert names - words_in_code_style("reference/commands.md") == set()


def test_every_promise_names_a_test_that_exists():
    promises = read(DOCS / "internals/reliability.md")
    written = set(re.findall(r"def (test_\w+)", "".join(map(read, TESTS.rglob("test_*.py")))))
    assert set(re.findall(r"`(test_\w+)`", promises)) - written == set()
    assert [file for file in re.findall(r"`([\w/]+\.py)`", promises) if not (TESTS / file).exists()] == []


def test_every_file_that_the_architecture_page_names_exists():
    named = re.findall(r"`(\w+/[\w/]*(?:\.py|/))`", read(DOCS / "architecture.md"))
    assert named
    folders = (CHECKOUT, CHECKOUT / "rs_factory", TESTS)
    assert [path for path in named if not any((folder / path).exists() for folder in folders)] == []
