"""Writing documents to a folder under safe names, readable by their owner alone."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

from gradpath.contracts import Document
from gradpath.errors import GradpathError

_RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")
_LONGEST_STEM = 60


def write_documents(documents: Iterable[Document], folder: Path) -> list[Path]:
    taken: set[str] = set()
    paths = []
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for document in documents:
            stem = re.sub(r"^-|[^\w-]", "_", document.stem)[:_LONGEST_STEM]
            # Some file systems ignore case. The hash keeps apart ids that would share a name.
            clashes = (stem + document.suffix).casefold() in taken
            if stem != document.stem or clashes or _RESERVED_ON_WINDOWS.fullmatch(stem):
                stem += f"~{hashlib.sha256(document.stem.encode()).hexdigest()[:10]}"
            taken.add((stem + document.suffix).casefold())
            paths.append(folder / (stem + document.suffix))
            with open(paths[-1], "wb", opener=lambda p, flags: os.open(p, flags, 0o600)) as file:
                file.write(document.content)
    except OSError as error:
        raise GradpathError(f"{error.filename}: {error.strerror}. Name another folder.") from None
    return paths
