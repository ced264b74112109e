"""Which tab of a workbook is which."""

from collections.abc import Callable, Iterable, Sequence

from rs_factory.errors import SetupError
from rs_factory.settings import sections
from rs_factory.sheet.cells import trimmed


def tab_named(wanted: str, titles: Iterable[str]) -> str | None:
    return next((title for title in titles if trimmed(title).casefold() == wanted.casefold()), None)


def products_tab(sheet: sections.Sheet, titles: Sequence[str], fits: Callable[[str], bool]) -> str | None:
    """The tab that the settings name. If they name none, the only one with the right headers serves too."""
    if named := tab_named(sheet.products_tab, titles):
        return named
    if sheet.products_tab != sections.Sheet().products_tab:
        return None
    others = [title for title in titles if title != tab_named(sheet.published_tab, titles)]
    fitting = [title for title in others if fits(title)]
    if len(fitting) > 1:
        raise no_products_tab(sheet, fitting)
    return fitting[0] if fitting else None


def no_products_tab(sheet: sections.Sheet, titles: Sequence[str]) -> SetupError:
    listed = ", ".join(titles)
    return SetupError(
        f'The sheet has no "{sheet.products_tab}" tab. Give that name to the tab with the product and status '
        f"columns, or set sheet.products_tab in factory.toml. Tabs found: {listed}.",
        f'ไม่พบแท็บ "{sheet.products_tab}" กรุณาตั้งชื่อนี้ให้แท็บที่มีคอลัมน์สินค้าและสถานะ '
        f"หรือตั้งค่า sheet.products_tab ใน factory.toml แท็บที่พบ: {listed}",
    )
