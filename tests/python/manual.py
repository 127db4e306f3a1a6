"""The fenced code in the README and the manual."""

import re

from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks_of(page):
    """Each block's language and text."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)


def snippets(language):
    """By names such as `api_2`, for a page's second in that language. The tutorials are left to run as a whole."""
    return {
        f"{page.stem.lower().replace('-', '_')}_{number}": text
        for page in PAGES
        if page.stem != "tutorials"
        for number, text in enumerate((text for kind, text in blocks_of(page) if kind == language), 1)
    }
