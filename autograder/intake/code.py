"""What Python text defines and imports. Linear-time regexes survive any source; ast does not."""

import re
from collections.abc import Collection, Iterator

MAX_PACKAGE_DEPTH = 6
STRING_OR_COMMENT = (
    r'''"""(?s:.*?)(?:"""|\Z)|\'\'\'(?s:.*?)(?:\'\'\'|\Z)'''
    r"""|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|#.*"""
)
_PROSE = re.compile(STRING_OR_COMMENT)
_DEFINITION = re.compile(r"\n(?:[ \t]*+def[ \t]++(\w++)|(\w++) *+=(?!=))")
_STUB = re.compile(
    r"\s*+def\s++\w++\s*+\((?:[^()]++|\([^()]*+\))*+\)[^:]*+:\s*+(?:r\s++)?"
    r"(?:raise NotImplementedError.*+|pass|\.\.\.)\s*+(?:(?<=\n)|\Z)"
)
_IMPORT = re.compile(
    r"[\n;:][ \t]*+(?:from[ \t]++([\w.]++)[ \t]++)?import\b[ \t]*+(\([^)]*+|(?:\\\n|[^\n;#])*+)"
)


def definitions(text: str, names: Collection[str]) -> Iterator[tuple[str, int, bool]]:
    """Each definition of one of `names`: the name, its offset, and whether it is begun."""
    text = "\n" + text
    found = [match for match in _DEFINITION.finditer(text) if (match[1] or match[2]) in names]
    ends = [match.start() for match in found[1:]] + [len(text)]
    for match, end in zip(found, ends, strict=False):
        block = text[match.start() : end]
        may_be_stub = "NotImplementedError" in block or "return" not in block
        is_stub = may_be_stub and _STUB.match(_PROSE.sub("", block))
        yield match[1] or match[2], match.start(1 if match[1] else 2) - 1, not is_stub


def progress(text: str, names: Collection[str]) -> dict[str, bool]:
    """Whether the last definition of each name is more than a stub."""
    return {name: begun for name, _, begun in definitions(text, names)}


def imports(text: str, package: str = "") -> Iterator[str]:
    """Every dotted name that the text may import, each package before its modules."""
    for origin, listed in dict.fromkeys(_IMPORT.findall("\n" + text)):
        names = re.findall(r"(?:^|[,(])[\s\\]*+([\w.*]++)", re.sub("#.*", "", listed))
        base = origin.lstrip(".")
        if dots := len(origin) - len(base):
            base = package.rsplit(".", dots - 1)[0] + "." + base
        for name in [base, *(f"{base[:200]}.{name}" for name in dict.fromkeys(names))]:
            parts = [part for part in name[:200].split(".") if part][:MAX_PACKAGE_DEPTH]
            yield from (".".join(parts[: end + 1]) for end in range(len(parts)))
