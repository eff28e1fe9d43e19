"""A list of words from the language packs, and the ways to look for them in a text."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from gradpath.text import plain_words

# Chinese has no spaces, so a word can begin anywhere but between two letters of an alphabet.
# The ranges are short because `re` visits each character of a range as it compiles.
_LETTER = r"[a-z\u00df-\u0dff\u10a0-\u10ff]"
_NOTHING = r"[^\s\S]"
_OPENS_GROUP = re.compile(r"\\.|\[(?:\\.|[^\]])*\]|(\((?!\?)|\(\?P<\w+>)")


@dataclass(frozen=True)
class WordList:
    """Phrases that mean one thing. An entry between slashes is a regular expression.

    Texts and phrases are compared as plain words, so case, accents and punctuation do not count.

    >>> yes = WordList(("yes", "sí", "/done( it)?/"))
    >>> yes.matches("SI."), yes.matches("yes and no"), yes.occurs_in("yes and no")
    (True, False, True)
    """

    entries: tuple[str, ...] = ()

    def __or__(self, other: "WordList") -> "WordList":
        return WordList(self.entries + other.entries)

    def matches(self, text: str) -> bool:
        """Whether the whole text is one of the phrases."""
        plain = plain_words(text)
        return self.regex_for(plain).fullmatch(plain) is not None

    def occurs_in(self, text: str) -> bool:
        """Whether one of the phrases stands in the text, as whole words."""
        plain = plain_words(text)
        return self.regex_for(plain).search(plain) is not None

    def removed_from(self, text: str) -> str:
        """The plain words that are left of a text without the phrases."""
        plain = plain_words(text)
        return " ".join(self.regex_for(plain).sub(" ", plain).split())

    def regex_for(self, plain: str) -> re.Pattern[str]:
        """`regex`, or for ASCII text a pattern that finds the same and compiles far sooner."""
        return self._ascii_regex if plain.isascii() else self.regex

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """A pattern for any of the phrases as whole words, in text that is plain words already."""
        return _as_whole_words(self.entries, _LETTER)

    @cached_property
    def _ascii_regex(self) -> re.Pattern[str]:
        entries = [
            entry for entry in self.entries if is_pattern(entry) or plain_words(entry).isascii()
        ]
        return _as_whole_words(entries, "[a-z]")

    @cached_property
    def as_typed(self) -> str:
        """A pattern for the phrases just as the pack spells them, for text such as "Rs." or "€"."""
        return _any_of([_pattern(e) if is_pattern(e) else re.escape(e) for e in self.entries])


def is_pattern(entry: str) -> bool:
    """Whether an entry of a list is a regular expression, and not a phrase."""
    return len(entry) > 2 and entry[0] == entry[-1] == "/"


def _as_whole_words(entries: Iterable[str], letter: str) -> re.Pattern[str]:
    patterns = [
        _without_accents(_pattern(entry)) if is_pattern(entry) else re.escape(plain_words(entry))
        for entry in entries
    ]
    edge = f"(?:(?<!{letter})|(?!{letter}))"
    return re.compile(f"{edge}{_any_of(patterns)}{edge}")


def _pattern(entry: str) -> str:
    """An entry's expression with no capturing group, so that it can stand inside another."""
    return _OPENS_GROUP.sub(lambda found: "(?:" if found[1] else found[0], entry[1:-1])


def _any_of(patterns: list[str]) -> str:
    longest_first = sorted(dict.fromkeys(filter(None, patterns)), key=len, reverse=True)
    return f"(?:{'|'.join(longest_first) or _NOTHING})"


def _without_accents(pattern: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", pattern))
    return unicodedata.normalize("NFC", bare)
