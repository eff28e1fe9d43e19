"""English articles and plurals, for the templates' filters of the same names."""

import re

_COUNTABLE = re.compile(
    r"\b(internship|apprenticeship|placement|project|certificate|office|exchange|scholarship|thesis"
    r"|dissertation|course|job|award|prize|role|position|semester|term|year|workshop|competition"
    r"|mark|grade|score|average|gpa|level|rank|rate|result|degree|licen[cs]e|portfolio|mentor)"
    r"( (in|of|for|at|with|abroad)\b.*)?$",
    re.IGNORECASE,
)
_SOMEONE = re.compile(r"(er|or|ist|yst|ant|ent|ian|ect|tive|nurse|chef|coach)$", re.IGNORECASE)


def _article(words: str) -> str:
    is_spelt_out = words[:2].isupper()  # "An MBA", but "a UX designer".
    vowel = "[AEFHILMNORSX]" if is_spelt_out else "(?i)(?!uni|use|eu)([aeiou]|hon|hour)"
    return "an" if re.match(vowel, words) else "a"


def with_article(label: str) -> str:
    """A label with any article that it needs: "an internship", but "work experience"."""
    needs_one = _COUNTABLE.search(label) and not re.match("(?i)(an?|the|your) ", label)
    return f"{_article(label)} {label}" if needs_one and not is_plural(label) else label


def is_plural(label: str) -> bool:
    """Whether a label counts things, as "absences" and "courses passed in the first year" do."""
    head = re.split(r" (?:in|of|for|at|per|while|\w+ed)\b", label)[0]
    return re.search(r"[^su\W]s$", head) is not None and not head.endswith(("ics", "is"))


def as_worker(title: str) -> str:
    """A job's title as in "a data analyst", or nothing if it does not name a person."""
    if not _SOMEONE.search(title) or title.lower().endswith("ment"):
        return ""
    words = " ".join(word.lower() if word.istitle() else word for word in title.split())
    return f"{_article(words)} {words}"


def as_degree(degree: str) -> str:
    """A degree's name as in "a master's degree" or "an MBA".

    >>> as_degree("Masters"), as_degree("MSc Public Health"), as_degree("M.Tech")
    ("a master's degree", 'an MSc Public Health', 'an M.Tech')
    """
    is_a_title = re.match(r"[A-Z]\.?[a-z]?[A-Z]\S* ", degree)  # As in "MSc Public Health".
    capitalised = r"(?<![\w.])[A-Z][a-z]{3,}"
    words = degree if is_a_title else re.sub(capitalised, lambda word: word[0].lower(), degree)
    words = re.sub(r"^(master|bachelor)['’]?s?$", r"\1's degree", words)
    spoken = words.upper().replace(".", "") if words[1:2] == "." else words
    return f"{_article(spoken)} {words}"
