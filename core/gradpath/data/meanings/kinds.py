"""Reading an answer to "what are you doing now?" as a kind of outcome."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import or_
from typing import Any, get_args

from gradpath.data.meanings.answers import is_no_answer
from gradpath.data.study import OutcomeKind
from gradpath.packs import Lexicon, lexicon
from gradpath.text import plain_words
from gradpath.word_lists import WordList

KINDS: tuple[OutcomeKind, ...] = get_args(OutcomeKind)
_LONGEST = 300
_LEADING_CODE = re.compile(r"^\W*(\d{1,3}\b|\d{1,3}(?=[^\x00-\x7f])|[a-zA-Z][.)])")
_BETWEEN_CLAUSES = re.compile(r"([,;:()\[\]，；：（）、–—/]| - )")
_WORD = r"[^ \u2e80-\ud7ff]+|."
_DOINGS = ("work", "study", "service")
_LIKELY = "likely "
# Any other set of facts can be read in more than one way, so it gives only a proposal.
_SURE: list[tuple[OutcomeKind, set[str], set[str]]] = [
    # A kind, the facts of which it takes one, and those that may stand beside them.
    ("work", {"work"}, {"no study"}),
    ("study", {"study"}, set()),
    ("service", {"service"}, set()),
    ("not seeking", {"not_seeking"}, {"no work", "no study", "unemployed"}),
    ("seeking", {"seeking", "unemployed"}, {"no work", "no study"}),
]


@dataclass(frozen=True)
class KindReading:
    """The kind of outcome that an answer seems to be. Unless `sure`, it is only a proposal."""

    kind: OutcomeKind | None = None
    sure: bool = False


def read_kind(wording: str) -> KindReading:
    """The kind of outcome that an answer names, `sure` if one language pack knows every word.

    >>> read_kind("Not working, currently looking")
    KindReading(kind='seeking', sure=True)
    >>> read_kind("Working, and not looking to move")
    KindReading(kind='work', sure=False)
    """
    return _read_kind(wording, lexicon())


@lru_cache(20_000)
def _read_kind(wording: str, known: Lexicon) -> KindReading:
    if is_no_answer(wording):
        return KindReading("no answer", True)
    text = _LEADING_CODE.sub("", wording[:_LONGEST])
    readings = []
    for code in known.languages:
        phrases = list(_phrases(text, known.of(code)))
        if (reading := _put_together([meaning for meaning, _ in phrases])).kind:
            readings.append((-sum(size for meaning, size in phrases if not meaning), reading))
    fewest_unknown = max((size for size, _ in readings), default=0)
    best = [reading for size, reading in readings if size == fewest_unknown]
    is_agreed = len({reading.kind for reading in best}) == 1 and len(wording) <= _LONGEST
    return KindReading(best[0].kind if best else None, is_agreed and any(r.sure for r in best))


@lru_cache
def _word_lists(language: Lexicon) -> tuple[dict[str, WordList], WordList]:
    """A language's phrases about outcomes: by their meaning, and all in one list."""
    lists = language.table("outcomes") | {
        _LIKELY + kind: words for kind, words in language.table("outcomes.likely").items()
    }
    lists.pop("adverse", None)
    return lists, reduce(or_, lists.values(), WordList())


def _phrases(text: str, language: Lexicon) -> Iterator[tuple[str, int]]:
    """The meaning and length of each phrase in turn. A word that is not known has no meaning."""
    lists, any_list = _word_lists(language)
    # A phrase may run across punctuation, so the marks are kept apart, by where they stood.
    words, marks, pieces = "", {}, _BETWEEN_CLAUSES.split(text)
    for piece, mark in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        words = plain_words(f"{words} {piece}")
        marks[len(words)] = "slash" if mark == "/" else "pause"
    at, any_phrase = 0, any_list.regex_for(words)
    while at < len(words):
        tried = lists.items() if any_phrase.match(words, at) else ()  # Most words are in no list.
        found = {meaning: phrases.regex_for(words).match(words, at) for meaning, phrases in tried}
        ends = {meaning: match.end() for meaning, match in found.items() if match and match[0]}
        unknown = re.compile(r"[^ ]+|." if words.isascii() else _WORD).match(words, at)
        meaning = max(ends, key=ends.__getitem__, default="")
        end = ends[meaning] if meaning else unknown.end() if unknown else len(words)
        if meaning == "example":
            return
        yield meaning, end - at
        if end in marks:
            yield marks[end], 0
        at = end + (words[end : end + 1] == " ")


def _put_together(meanings: list[str]) -> KindReading:
    facts = _facts(meanings)
    hours = {fact for fact in facts if fact in ("part_time", "full_time")}
    stated = set(facts) - hours
    for kind, needed, beside in _SURE if all(meanings) else ():
        if stated & needed and stated <= needed | beside:
            is_part_time = kind == "work" and hours == {"part_time"}
            return KindReading("part-time work" if is_part_time else kind, True)
    likeliest: Any = _likeliest(facts, "either" in meanings or "slash" in meanings)
    if likeliest in ("work", None) and hours == {"part_time"}:
        return KindReading("part-time work")
    return KindReading(likeliest or ("work" if hours else None))


def _facts(meanings: list[str]) -> list[str]:
    """The facts that an answer's phrases state. "Not", "seeking" and "planning" govern the next."""
    facts, governor, last, is_carried = list[str](), "", "", False
    for meaning in meanings:
        doing = meaning.removeprefix(_LIKELY)
        if meaning in ("pause", "either", "slash"):
            facts += ["unsure"] * bool(facts and governor == "denial")
            governor = "" if meaning == "pause" else last
            # In "Seeking work / freelance", there is no telling how far the first word reaches.
            is_carried = meaning == "slash" and bool(governor)
        elif meaning == "denial":
            governor = last = meaning
            is_carried = False
        elif meaning in ("seeking", "intent"):
            is_denied = governor == "denial"
            facts.append("not_seeking" if is_denied and not is_carried else meaning)
            facts += ["unsure"] * (meaning == "intent" or (is_denied and is_carried))
            governor = last = "wish"
            is_carried = False
        elif meaning in ("part_time", "full_time") and governor:
            facts += ["unsure"] * (governor == "denial")
        elif meaning not in ("filler", ""):
            if governor == "denial":
                facts.append(f"no {doing}" if doing in _DOINGS else "unsure")
            elif governor != "wish" or doing not in _DOINGS:
                facts.append(meaning)
            facts += ["unsure"] * (doing != meaning or (is_carried and doing in _DOINGS))
            governor, last, is_carried = "", governor, False
    return facts + ["unsure"] * (governor == "denial")  # As in "Placed: no".


def _likeliest(facts: list[str], are_alternatives: bool) -> str | None:
    doings = [fact for fact in facts if fact in _DOINGS]
    if doings and not ("seeking" in facts and facts.index("seeking") < facts.index(doings[0])):
        is_beside_study = doings[0] == "study" and "part_time" in facts[facts.index("study") :]
        if are_alternatives or is_beside_study:
            return doings[0]
        return next(doing for doing in ("service", "work", "study") if doing in doings)
    for fact, kind in [("not_seeking", "not seeking"), ("seeking", "seeking")]:
        if fact in facts:
            return kind
    hints = [fact.removeprefix(_LIKELY) for fact in facts if fact.startswith(_LIKELY)]
    if {"unemployed", "intent", "no work"} & set(facts):
        return "not seeking" if "not seeking" in hints and "intent" not in facts else "seeking"
    return min(hints, key=lambda hint: hint == "no answer", default=None)
