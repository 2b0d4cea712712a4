"""An answer that was typed into a platform's editor, which saves HTML."""

from html.parser import HTMLParser

from packcore.exchange.submissions.archives import Files
from packcore.files import decode

_BREAKS = {"br", "p", "div", "li", "tr", "pre", "h2", "h3", "h4", "h5", "h6"}


class _Text(HTMLParser):
    def __init__(self, skipped: tuple[str, ...]) -> None:
        super().__init__()
        self.skipped = skipped
        self.pieces: list[str] = []
        self.is_shown = True

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.is_shown &= tag not in self.skipped
        if tag == "br" or (tag in _BREAKS and self.pieces and not self.pieces[-1].endswith("\n")):
            self.pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        self.is_shown |= tag in self.skipped
        if tag != "br" and tag in _BREAKS:
            self.handle_starttag(tag, ())

    def handle_data(self, data: str) -> None:
        if self.is_shown:
            self.pieces.append(data.replace("\u00a0", " "))


def typed_in(page: bytes, *skipped: str) -> Files:
    r"""As a text file, if anything was typed. `skipped` are the tags that hold the platform's own words.

    >>> typed_in(b"<title>x</title><p>-- 1</p><p>SELECT&nbsp;1<br>WHERE 1 &lt; 2</p>")
    {'online text.txt': b'-- 1\nSELECT 1\nWHERE 1 < 2\n'}
    """
    parser = _Text(("title", "style", "script", *skipped))
    parser.feed(decode(page))
    parser.close()
    text = "".join(parser.pieces).strip()
    return {"online text.txt": f"{text}\n".encode()} if text else {}
