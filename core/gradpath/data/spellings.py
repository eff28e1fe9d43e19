"""One typed employer, job title or city, taken apart into the name and what was added to it."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

from gradpath.packs import Lexicon, lexicon
from gradpath.text import one_line

_LONGEST = 200
_LONGEST_TITLE_WORDS = 8
_HAN = "(?-i:[\u3400-\u9fff])"  # Such a word needs no space beside it.
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "'": "", "’": "", "`": ""})
# A mark beside a number, or after a letter as in "C++" and "B-", is part of the meaning.
_PUNCTUATION = re.compile(
    r"(?<!\d)[ .,/:–—-]+(?=\D)|(?<=\d)[ .,/:–—-]+(?=[^\d .,/:–—-])|(?<=[^\W\d])[ .,/:–—-]+(?=\d)"
    r"|[.,]+$|[_;!?\"“”()\[\]。、·]"
)
_LAST_MARKS = re.compile(r"[ ,;。]+$|(?<=[^\W\d]{5})\.$")
_LIKE_INITIALS = r"[^aeiouyà-ÿ]{2,5}|[aeiou][b-df-hj-np-tv-xz]{2}|[ivx]{2,4}"


class _Affixes:
    """Patterns for what is added to a name, from the packs' table `spellings`."""

    def __init__(self, words: Lexicon) -> None:
        def any_of(key: str) -> str:
            return words.words(f"spellings.{key}").as_typed

        initials = words.words("spellings.legal_initials").entries
        dotted = "".join("|" + r"\.? ?".join(map(re.escape, form)) for form in initials if form)
        level, article, joined = any_of("levels"), any_of("articles"), f"(?<=..)(?={_HAN})"
        and_ = f"(?:&|{any_of('and')})"
        self.legal_form = re.compile(
            rf"(?i)(?:[ ,(]+|{joined})(?:{any_of('legal_forms')}{dotted})[.)]*$"
        )
        self.extra = re.compile(
            rf"(?i)^{article} |, {article}$"
            rf"|(?:(?:,? {and_})?,? |{joined}){any_of('company_after')}\.?$"
            rf"|(?: {and_})?(?<!,) {any_of('company_letters')}\.?$"
        )
        self.company_before = re.compile(rf"(?i)^{any_of('company_before')}(?:\. ?| )")
        self.no_name = re.compile(f"(?i)[ ,.&]*{article}?[ ,.&]*")
        self.ampersand = re.compile(rf"(?i) (?:{any_of('and')}|\+) |&")
        self.saint = re.compile(rf"\b{any_of('saint')}\b")
        self.level_before = re.compile(
            rf"(?i)^(?!{any_of('whole_titles')}$){level}(?:\.? ?[-/] ?|\. ?| |(?<={_HAN}))"
            rf"(?!{any_of('served')}(?:\b|(?<={_HAN})))"
        )
        self.level_after = re.compile(rf"(?i)[ ,(（–-]+{level}[.)）]*$")
        self.grade = re.compile(rf"(?i)[ ,(–-]+(?:{any_of('grades')} )?(?:i{{1,3}}|iv)[.)]*$")
        self.worker = re.compile(
            rf"(?i)\b(?!{any_of('not_workers')}\b)"
            rf"(?:\w{{2,}}{any_of('worker_endings')}|{any_of('workers')})\b"
            rf"|(?={_HAN}){any_of('workers')}$"
        )
        self.small_word = re.compile(f"(?i){any_of('small_words')}")
        self.initials = re.compile(
            f"(?i)(?!{any_of('not_initials')}$)(?:{_LIKE_INITIALS}|{any_of('initials')})"
        )
        self.ordinal = re.compile(rf"\d+{words.words('dates.ordinals').as_typed}")

    def ends_in_worker(self, text: str) -> bool:
        return self.worker.search(text.rpartition(" ")[2]) is not None


_affixes = cache(_Affixes)


@dataclass(frozen=True)
class Spelling:
    """A typed value, as `text` to print and as the `words` that say which name it is."""

    text: str
    """The value without a company's legal form or a job's level."""
    words: tuple[str, ...]
    extras: int = 0
    """How many words such as "The" and "Company" the text has besides `words`."""
    with_level: str | None = None
    """The text with its job's level, if it was typed with one."""

    @property
    def key(self) -> str:
        return "".join(self.words)

    @property
    def acronyms(self) -> list[str]:
        """The words that were typed in capitals, where others were not."""
        found = re.findall(r"\b[A-Z]{2,}\b", "" if self.text.isupper() else self.text)
        return [word.lower() for word in found]


def read_spelling(typed: str) -> Spelling:
    """Take a typed value apart. One with no letters, or as long as a paragraph, is left whole."""
    return _read_spelling(typed, lexicon())


@lru_cache(20_000)  # Set-up reads the data again after each round of answers.
def _read_spelling(typed: str, known: Lexicon) -> Spelling:
    text = one_line(typed)
    if len(text) > _LONGEST or not any(map(str.isalpha, text)):
        return Spelling(text, (text,))
    text = re.sub(
        "[０-９Ａ-Ｚａ-ｚ．＆Ⅰ-Ⅳ]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text
    )
    affixes = _affixes(known)
    whole = _without(affixes.legal_form, unicodedata.normalize("NFC", text))
    text, whole = (_LAST_MARKS.sub("", form) for form in (_without_level(whole), whole))
    name = _without(affixes.extra, text)
    # "PT Astra" is a company, but a "PT Assistant" works in physical therapy.
    if affixes.company_before.match(name) and not affixes.ends_in_worker(name):
        name = _without(affixes.company_before, name)
    extras = len(text.split()) - len(name.split())
    return Spelling(text, _words(name), extras, whole if whole != text else None)


def _without(affix: re.Pattern[str], text: str) -> str:
    """The text less the affix, unless that leaves no name, as in "The Limited"."""
    rest = affix.sub("", text)
    return text if _affixes(lexicon()).no_name.fullmatch(rest) else rest


def _without_level(text: str) -> str:
    affixes = _affixes(lexicon())
    while True:
        rest = affixes.level_after.sub("", affixes.level_before.sub("", text))
        ungraded = affixes.grade.sub("", rest)
        if ungraded != rest and affixes.ends_in_worker(ungraded):
            rest = ungraded
        if rest == text or not affixes.worker.search(rest) or rest.count("(") != rest.count(")"):
            return text
        text = rest


def _words(name: str) -> tuple[str, ...]:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name.casefold()))
    plain = _affixes(lexicon()).ampersand.sub(" & ", plain.translate(_PLAIN_LETTERS))
    plain = _affixes(lexicon()).saint.sub("st", plain)
    # Numbers keep the space between them, so that "1 23" is not "12 3".
    return tuple(re.findall(r"(?:\S|(?<=\d) (?=\d))+", _PUNCTUATION.sub(" ", plain))) or (name,)


def in_title_case(text: str) -> str:
    """Text that was typed in one case, with capitals where a name has them."""
    affixes = _affixes(lexicon())

    def cased(found: re.Match[str]) -> str:
        word = found[0].lower()
        if found.start() and affixes.small_word.fullmatch(word):
            return word
        if re.search(r"\d", word):
            return word if affixes.ordinal.fullmatch(word) else word.upper()
        if word.isascii() and affixes.initials.fullmatch(word):
            return word.upper()
        return re.sub(r"^(Mc|[OD]['’])(\w)", lambda m: m[1] + m[2].upper(), word.capitalize())

    if len(text.split()) > _LONGEST_TITLE_WORDS:
        return text.capitalize()
    return re.sub(r"[^\W_]+(?:['’][^\W_]+)?", cased, text)
