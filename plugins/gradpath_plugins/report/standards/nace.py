"""NACE's career outcomes rate. templates/report/_standards.html marks its words to translate."""

import gradpath

NACE = gradpath.Standard(
    "The outcome rate follows NACE's standard: those in work, further study or service, out of "
    "those whose outcome is known, leaving out any who are not seeking.",
    landed=("work", "part-time work", "study", "service"),
    also_counted=("seeking",),
    rate_name="Career outcomes rate",
    mention="The rate is by NACE's standard, which leaves out those who are not looking for work "
    "or study.",
    for_analysts="The outcome rate is NACE's: graduates in work, study or service, over those "
    "whose outcome is known, leaving out those who are not seeking.",
    source="The standard is that of the National Association of Colleges and Employers (NACE), "
    "in its First-Destination Survey Standards and Protocols.",
    categories=(
        gradpath.Category("Self-employed", ("work",), "own_business"),
        gradpath.Category("Freelance", ("work",), "flexible"),
        gradpath.Category("Temporary or contract work", ("work",), "temporary"),
        gradpath.Category("Internship or fellowship", ("work",), "fellowship"),
        gradpath.Category("Continuing education", ("study",)),
        gradpath.Category("Military service", ("service",), "military"),
        gradpath.Category("Still seeking education", ("seeking",), "seeking_study"),
    ),
    knowledge_target=0.65,
    year_ends=6,
)


@gradpath.hookimpl
def gradpath_standards() -> dict[str, gradpath.Standard]:
    return {"nace": NACE}
