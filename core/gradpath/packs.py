"""Language packs: folders that hold the words by which files are read, and letters written."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from gradpath.config import read_text
from gradpath.errors import GradpathError
from gradpath.language_codes import language_code, lineage
from gradpath.plugins import Plugins
from gradpath.registry import WORDS
from gradpath.word_checks import check_words
from gradpath.word_lists import WordList

_ALWAYS = "sensitive"
_UNFILLED = re.compile(r'^msgstr ""\s*+(?!")', re.MULTILINE)


@dataclass(frozen=True)
class Pack:
    """One language's folder, with the tables of its words.toml."""

    code: str
    folder: Path
    words: Mapping[str, Any] = field(repr=False, hash=False)
    enabled: bool = True

    def catalog(self, part: str) -> Path | None:
        """The pack's .po file for "letters", "pages" or "report", if it has one."""
        path = self.folder / f"{part}.po"
        return path if self.enabled and path.is_file() else None

    def substitutions(self) -> dict[str, str]:
        """What a regional pack says in place of some words of its base language."""
        path = self.folder / "substitutions.toml"
        table = read_toml(path) if path.is_file() else {}
        for old, new in table.items():
            if not (old.strip() and isinstance(new, str)) or "%" in old + new:
                raise GradpathError(
                    f"{path}: {old!r}: give words for words, with no per cent sign, as in centre = "
                    '"center".'
                )
        return table


class Lexicon:
    """The words of some language packs together. A key such as "answers.yes" names a list.

    >>> lexicon().words("answers.yes").matches("Sí")
    True
    """

    def __init__(self, packs: Iterable[Pack]) -> None:
        self.packs = tuple(packs)
        self.words, self.table, self.of = cache(self._words), cache(self._table), cache(self._of)

    @property
    def languages(self) -> list[str]:
        """The codes of the packs that are switched on."""
        return list(dict.fromkeys(pack.code for pack in self.packs if pack.enabled))

    @property
    def written(self) -> list[str]:
        """The codes in which letters can be written: English, and each with a filled letters.po."""
        filled = [
            pack.code
            for pack in self.packs
            if (path := pack.catalog("letters")) and not _UNFILLED.search(read_text(path))
        ]
        return list(dict.fromkeys(["en", *filled]))

    def values(self, key: str) -> list[Any]:
        """What each pack that has this key gives for it, such as a text or a table."""
        return [value for pack in self.packs for value in _looked_up(pack.words, key)]

    def first_in(self, key: str, text: str) -> str | None:
        """The name of the first word list in the table `key` that has a phrase in the text."""
        return next(
            (name for name, words in self.table(key).items() if words.occurs_in(text)), None
        )

    def _words(self, *keys: str) -> WordList:
        """The word lists that the keys name, as one, with the phrases of every pack."""
        lists = (entries for key in keys for entries in self.values(key))
        return WordList(tuple(entry for entries in lists for entry in entries))

    def _table(self, key: str) -> dict[str, WordList]:
        """Each list of a table by its name, in the order in which the packs give them."""
        lists: dict[str, WordList] = {}
        for table in self.values(key):
            for name, entries in table.items():
                if isinstance(entries, list):
                    lists[name] = lists.get(name, WordList()) | WordList(tuple(entries))
        return lists

    def _of(self, code: str) -> "Lexicon":
        """The words of one language alone. A regional code has its base language's first."""
        codes = dict.fromkeys([*lineage(language_code(code)), code])
        return Lexicon(p for one in codes for p in self.packs if p.code == one and p.enabled)


def find_packs(plugins: Plugins) -> list[Pack]:
    """The built-in packs, then plugins', then those beside the study. Two of one code add up.

    A pack that is switched off still gives its sensitive topics.
    """
    packs = []
    for code, folder, entry in plugins.language_folders():
        if not entry.built_in:  # Ours are checked by the tests, and not at every start.
            check_pack(folder, plugins)
        pack = read_pack(code, folder)
        kept = {_ALWAYS: pack.words.get(_ALWAYS, {})}
        packs.append(pack if entry.enabled else replace(pack, words=kept, enabled=False))
    return packs


def read_pack(code: str, folder: Path) -> Pack:
    return Pack(code, folder, read_toml(folder / WORDS))


def check_pack(folder: Path, plugins: Plugins) -> None:
    """Refuse a pack's words if they are not laid out as the built-in English pack's are."""
    english = next(path for code, path, _ in plugins.language_folders() if code == "en")
    check_words(read_toml(folder / WORDS), read_toml(english / WORDS), folder / WORDS)


def read_toml(path: Path) -> dict[str, Any]:
    """Parse a pack's TOML file. The result is cached and shared, so it must not be changed."""
    return _parsed(read_text(path), path)


@cache
def _parsed(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise GradpathError(f"{path}: this is not valid TOML: {error}.") from None


def _looked_up(words: Any, key: str) -> Iterator[Any]:
    for part in key.split("."):
        if not isinstance(words, Mapping) or part not in words:
            return
        words = words[part]
    yield words


# One for the process, since the readers' threads and helpers such as `says_yes` get no study.
_in_use: list[Lexicon] = []


def use_packs(plugins: Plugins) -> Lexicon:
    """Read with the packs that a study's folder can see, until another study is read."""
    packs = tuple(find_packs(plugins))
    if not _in_use or _in_use[0].packs != packs:
        _in_use[:] = [Lexicon(packs)]
    return _in_use[0]


def lexicon() -> Lexicon:
    """The words of every language pack that the study being read can see.

    >>> "en" in lexicon().languages
    True
    """
    return _in_use[0] if _in_use else use_packs(Plugins())
