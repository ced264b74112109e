"""Builds the links that carry a row's code, so that an enquiry or an order can be traced to its post."""

import re
from dataclasses import dataclass
from itertools import accumulate
from urllib.parse import quote, unquote, urlencode, urlsplit

from rs_factory.catalogue.contacts import normal_contact
from rs_factory.catalogue.products import Product
from rs_factory.text import thai
from rs_factory.values import Contacts

# Only an official account, whose id has an @, opens with words typed in.
_LINE_ACCOUNT = re.compile(
    r"(?i)(?:@|(?:https?://)?(?:line\.me/(?:R/)?(?:ti/p|oaMessage)/@|page\.line\.me/@?))([a-z\d._-]+)(?:[/?].*)?"
)
_THAI_LABEL = re.compile(r"[^.:]*[ก-๙][^.:]*")
_NO_CONTACTS = Contacts()
# A Thai letter takes nine characters in a link, so a whole name would bury the post.
_LONGEST_NAME = 90
# The most that 49 modules a side hold. A finer QR code is hard to scan from a phone's screen.
LONGEST_QR_LINK = 192


@dataclass(frozen=True)
class RowLinks:
    """A row's code, and the places where its post or page may send a customer."""

    code: str = ""
    contacts: Contacts = _NO_CONTACTS
    products: tuple[Product, ...] = ()

    @property
    def chat(self) -> str:
        """The LINE link. It types the product's name too, unless the row is about several."""
        return line_link(self.contacts, self.products[0].name if len(self.products) == 1 else "", self.code)

    def carried(self, address: str, source: str) -> str:
        """Return an address with the code in it if it is the shop's own, and any other as it is."""
        normal, site = normal_contact(address), self.contacts.links().get("website", "")
        if not (self.code and normal):
            return address
        if normal == normal_contact(self.contacts.line):
            return self.chat or address
        # A site with a path is one seller's corner of a marketplace, so only what lies under it is the shop's.
        is_ours = site and f"{normal.partition('?')[0]}/".startswith(f"{normal_contact(site)}/")
        is_ours = is_ours or any(normal == normal_contact(each.url) for each in self.products)
        if not is_ours or address.startswith(("@", "mailto:")):
            return address
        return tracked_link(address if "://" in address else f"https://{address}", self.code, source)


def tracked_link(url: str, code: str, source: str) -> str:
    """Tag a page's address with the row's code and with `source`, such as facebook. Its own query is kept."""
    if not (url and code):
        return url
    parts = urlsplit(url)
    own = [pair for pair in parts.query.split("&") if pair and not pair.lower().startswith("utm_content=")]
    named = {pair.partition("=")[0].lower() for pair in own}
    more = {"utm_medium": "article" if source == "website" else "social", "utm_campaign": "posts"}
    tags = {"utm_source": source, **({} if source == "qr" else more), "utm_content": code}
    query = "&".join([*own, urlencode({name: tag for name, tag in tags.items() if name not in named})])
    # Apps end a link at the first Thai letter, and Markdown at a bracket.
    host = _THAI_LABEL.sub(lambda label: f"xn--{label[0].lower().encode('punycode').decode()}", parts.netloc)
    path, query, end = (quote(part, "%/:=&?+@,;!$") for part in (parts.path or "/", query, parts.fragment))
    return parts._replace(netloc=host, path=path, query=query, fragment=end).geturl()


def line_link(contacts: Contacts, product: str, code: str) -> str:
    """Return the link that opens the shop's LINE chat with the product and code typed in, or blank if none can."""
    account = _LINE_ACCOUNT.fullmatch(unquote(contacts.line).strip())
    words = f"{_shortened(product)} {code}".strip()
    return f"https://line.me/R/oaMessage/%40{account[1]}/?{quote(words, '')}" if account and words else ""


def qr_link(contacts: Contacts, url: str, code: str) -> str:
    """Return what a QR code opens: LINE with only the code typed in, or else the product's page, or a contact."""
    plain = contacts.links()
    page, site = (tracked_link(each, code, "qr") for each in (url, plain.get("website", "")))
    links = (line_link(contacts, "", code), page, plain.get("line", ""), site)
    return next((link for link in links if 0 < len(link.encode()) <= LONGEST_QR_LINK), "")


def _shortened(name: str) -> str:
    """Return as many of a name's first words as fit in a link."""
    runs = re.findall(r"[ก-๎]+|[^ก-๎\s]+|\s+", name[:_LONGEST_NAME])
    words = [word for run in runs for word in (thai.split(run) if thai.RUN.fullmatch(run) else [run])]
    starts = (each.strip() for each in accumulate(words) if len(quote(each)) <= _LONGEST_NAME)
    return max(starts, key=len, default="")
