"""Prints each declaration in a folder of rustdoc's pages, with the name of its page."""

import html
import re
import sys
from pathlib import Path

HEADERS = re.compile(r'<(h[34]|span)[^>]* class="(?:code-header|structfield)[^>]*>(.*?)</\1>', re.DOTALL)
ITEM = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)


def plain(markup: str) -> str:
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def declarations(page: Path) -> list[str]:
    # What follows from other crates' blanket implementations is not this project's to promise.
    text = page.read_text().split('<h2 id="blanket-implementations"')[0]
    found = [plain(header) for _, header in HEADERS.findall(text)]
    for item in map(plain, ITEM.findall(text)):
        # Members have headers of their own, and more may be added. A closed list of them may not grow.
        closed = ("enum " in item or "{ pub" in item) and "non_exhaustive" not in item and "private fields" not in item
        found.append(item if closed else item.split("{")[0].strip())
        if "trait " in item:
            found.append("requires " + " ".join(sorted(re.findall(r"fn (\w+)[^;{]*;", item))))
    return found


def main() -> None:
    root = Path(sys.argv[1])
    for page in sorted(root.glob("bitlife_*/**/*.*.html")):
        for declaration in declarations(page):
            # A derived implementation names its type where a written one says `Self`.
            named = re.sub(r"\bSelf\b", page.name.split(".")[1], declaration)
            print(f"{page.relative_to(root)}: {named}")


if __name__ == "__main__":
    main()
