"""Finding words that are in neither a language's pack nor the office's own files."""

import re
import tomllib
from html.parser import HTMLParser
from pathlib import Path

from babel import Locale
from babel.messages.pofile import read_po

import gradpath_plugins.languages
from gradpath.helpers import plain_words

PACKS = Path(gradpath_plugins.languages.__file__).parent
_NO_WORDS = re.compile(r"%\(\w+\)s|\S+@\S+|https?://\S+|\.(csv|html|xlsx)\b")


def words_in(text):
    return set(re.findall(r"[a-z]{2,}", plain_words(_NO_WORDS.sub(" ", text))))


def words_of_language(code):
    """The words of a pack's catalogs, of its names for things, and of its dates and lists."""
    texts = []
    for path in (PACKS / code).glob("*.po"):
        with path.open("rb") as file:
            texts += [message.string for message in read_po(file) if message.id]
    pack, locale = tomllib.loads((PACKS / code / "words.toml").read_text("utf-8")), Locale(code)
    texts += [*pack["names"].values(), *(words[0] for words in pack["work"]["fields"].values())]
    texts += [name for names in locale.months["format"].values() for name in names.values()]
    return words_in(" ".join(texts))


def stray_words(texts, known):
    """Each word that is not known, with a line that it is in."""
    lines = {line.strip() for text in texts for line in text.splitlines()}
    return {word: line for line in sorted(lines) for word in words_in(line) - known}


class InView(HTMLParser):
    """The `text` of a page that is seen or read aloud, with what is folded away in its language.

    Left out are menus of languages, and English that shows only once the reader unfolds it.
    """

    def __init__(self, markup):
        super().__init__()
        self.text, self.open = "", []
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        is_folded = any(name == "details" and "open" not in has for name, has, _ in self.open)
        is_hidden = (
            tag == "style"
            or (attrs.get("lang") == "en" and is_folded)
            or "lang=" in attrs.get("href", "")
            or attrs.get("name") == "language"
        )
        is_typed = tag == "input" and attrs.get("type", "text") == "text"
        self.handle_data(f"{attrs.get('aria-label', '')} {attrs.get('value', '') * is_typed}")
        if tag not in ("input", "br", "hr", "meta", "link"):
            self.open.append((tag, attrs, is_hidden))

    def handle_endtag(self, tag):
        while self.open and self.open.pop()[0] != tag:
            pass

    def handle_data(self, data):
        if not any(is_hidden for _, _, is_hidden in self.open):
            self.text += f" {data}"
