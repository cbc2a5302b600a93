from pathlib import Path
from string import Template


def fill(name: str, **values: str) -> str:
    text = (Path(__file__).parent / "templates" / name).read_text(encoding="utf-8")
    return Template(text).substitute(values)
