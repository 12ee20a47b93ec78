"""A MkDocs hook for links from the manual to the repository's other files.

Those files are not part of the built site, so such a link becomes its text and the file's path.
"""

import logging
import re
from pathlib import Path
from typing import Any

LINK = re.compile(r"(?<!!)\[([^\]]+)\]\((\.\./[^)#]+)[^)]*\)")


def on_page_markdown(markdown: str, page: Any, config: Any, **_: Any) -> str:
    docs = Path(config.docs_dir).resolve()

    def as_text(link: re.Match[str]) -> str:
        target = (Path(page.file.abs_src_path).parent / link[2]).resolve()
        if target.is_relative_to(docs):
            return link[0]
        if not target.exists():
            logging.getLogger("mkdocs.hooks").warning(f"{page.file.src_uri}: no file {link[2]}")
        path = target.relative_to(docs.parent).as_posix()
        return f"`{path}`" if link[1].strip("`/") == path else f"{link[1]} (`{path}`)"

    return LINK.sub(as_text, markdown)
