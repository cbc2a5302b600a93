"""Code that was pasted into an LMS's text box, which comes back as a web page."""

import re
from html.parser import HTMLParser

from autograder.text import decode

TEXT_ENTRY = re.compile(r"(^|[/_])(online)?text\.html\Z")
_BLOCKS = ("p", "div", "pre", "li", "tr")
_NOT_TYPED = ("head", "h1", "script", "style")  # Canvas puts the assignment's title in an h1


def typed_text(page: bytes) -> bytes:
    parser = _Text()
    parser.feed(decode(page))
    parser.close()
    return "".join(parser.pieces).replace("\xa0", " ").encode()


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces = ["\n"]
        self.inside: set[str] = set()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.inside.add(tag)
        if tag == "br" or (tag in _BLOCKS and not self.pieces[-1].endswith("\n")):
            self.pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        self.inside.discard(tag)
        if tag in _BLOCKS:
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        is_between_blocks = self.inside.isdisjoint(["p", "pre"]) and self.pieces[-1] == "\n"
        if self.inside.isdisjoint(_NOT_TYPED):
            self.pieces.append(data.lstrip(" \n") if is_between_blocks and "\n" in data else data)
