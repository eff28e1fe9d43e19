"""A file's bytes as text: its encoding, and the line at which that encoding fails."""

import codecs
import gzip
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import IO

import gradpath
from gradpath_plugins.sources.files.formats import File

MAX_LINE = 2**20
_SAMPLE = 32 * 2**20
_WORDS_SHOWN = 5
_BETWEEN_WORDS = re.compile(r'[\0- ,;|"]')


@dataclass(frozen=True)
class Encoding:
    """A file's encoding, with what a study should record of it and a person should check."""

    name: str
    file_keys: dict[str, str]
    remarks: list[str]


@contextmanager
def decoding(path: File, stated: str | None) -> Iterator[Encoding]:
    """A file's encoding, for a block in which a failure to decode it becomes a clear error."""
    try:
        codecs.lookup(stated or "utf-8")
    except LookupError:
        raise gradpath.GradpathError(
            f'{path}: there is no encoding {stated!r}. Set one such as "utf-8" or "gb18030".'
        ) from None
    encoding = _settle_encoding(path, stated)
    try:
        yield encoding
    except UnicodeError as error:
        raise _undecodable(path, encoding.name, error) from None


def _settle_encoding(path: File, stated: str | None) -> Encoding:
    """A file's encoding: the stated one, or else the likeliest."""
    if stated and _is_unicode(stated):
        return Encoding(stated, {}, [])
    with _open_bytes(path) as file:
        sample = file.read(_SAMPLE)
    name = stated or _guess(sample, path)
    if _is_unicode(name):
        # Only UTF-8 is worth recording, as it fails on other text. Recorded, cp1252 would
        # misread next year's UTF-8 export without an error.
        return Encoding(name, {"encoding": name} if name == "utf-8" else {}, [])
    words = ", ".join(map(repr, _words_beyond_ascii(sample.decode(name, "ignore"))))
    remark = (
        f"it was read as {name}{'' if stated else ', which is a guess'}, and holds {words}. If "
        "those are misspelt, save it as UTF-8, or set the right encoding beside its path, such "
        'as encoding = "cp1252" (western European) or "gb18030" (Chinese).'
    )
    return Encoding(name, {}, [remark] if words else [])


@contextmanager
def open_text(path: File, encoding: str, errors: str = "strict") -> Iterator[IO[str]]:
    """The file as text, from after its byte-order mark."""
    with _open_bytes(path) as file, io.TextIOWrapper(file, encoding, errors, newline="") as text:
        if text.read(1) != "\ufeff":
            text.seek(0)
        yield text


def lines_of(text: IO[str], path: File) -> Iterator[str]:
    while line := text.readline(MAX_LINE):
        if len(line) == MAX_LINE:
            raise gradpath.GradpathError(
                f"{path} has a line of over {MAX_LINE:,} characters, the limit."
            )
        yield line


def _undecodable(path: File, encoding: str, error: UnicodeError) -> gradpath.GradpathError:
    """The error for a file that is not all in one encoding, which names the first such line."""
    try:
        number, word = _first_undecodable(path, encoding)
        problem = f"line {number}: {word!r}"
    except UnicodeError:  # UTF-16 refuses a file with no byte-order mark outright.
        problem = "line 1: this"
    if re.search("end of data|truncated data|incomplete multibyte", str(error)):
        return gradpath.GradpathError(
            f"{path}, {problem} is not {encoding} text. The file ends inside a character, so it "
            "seems to have been cut off. Export or download it again."
        )
    return gradpath.GradpathError(
        f"{path}, {problem} is not {encoding} text. If the line came from another file, type it "
        "again. If the whole file was saved in another way, save it as UTF-8, or set encoding "
        'beside its path, such as "cp1252", "gb18030" or "utf-16".'
    )


def _first_undecodable(path: File, encoding: str) -> tuple[int, str]:
    # Two readings are compared, since the file may hold replacement marks of its own.
    with (
        open_text(path, encoding, "replace") as marked,
        open_text(path, encoding, "ignore") as bare,
    ):
        for number, line in enumerate(lines_of(marked, path), 1):
            if line != bare.readline(MAX_LINE):
                return number, _word_at(line, line.find("\ufffd"))
    raise UnicodeError


@contextmanager
def _open_bytes(path: File) -> Iterator[IO[bytes] | gzip.GzipFile]:
    with path.open("rb") as file:
        yield gzip.GzipFile(fileobj=file) if path.suffix.lower() == ".gz" else file


def _is_unicode(encoding: str) -> bool:
    return codecs.lookup(encoding).name.startswith("utf-")


def _guess(sample: bytes, path: File) -> str:
    import chardet  # A study mostly states its files' encodings.

    guess = chardet.detect(sample, max_bytes=_SAMPLE, prefer_superset=True)["encoding"]
    if guess is None:
        raise gradpath.GradpathError(
            f"{path} is not text. Give it its format's ending, such as .xlsx."
        )
    name = codecs.lookup(guess).name
    # chardet reports plain ASCII as its superset cp1252, but it is UTF-8 just as well.
    return "utf-8" if name == "utf-8-sig" or (name == "cp1252" and sample.isascii()) else name


def _words_beyond_ascii(text: str) -> list[str]:
    """A few sample words with non-ASCII characters, for a person to check the encoding by.

    Each has a character that the others lack, since only some characters may be misread.
    """
    words: list[str] = []
    for found in islice(re.finditer(r"[^\0-\x7f]", text), 100_000):
        if len(words) < _WORDS_SHOWN and not any(found[0] in word for word in words):
            words.append(_word_at(text, found.start()))
    return words


def _word_at(text: str, position: int) -> str:
    before, after = text[max(position - 20, 0) : position], text[position : position + 20]
    return f"{_BETWEEN_WORDS.split(before)[-1]}{_BETWEEN_WORDS.split(after)[0]}"
