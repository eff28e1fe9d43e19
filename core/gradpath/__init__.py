"""gradpath's API, for scripts and plugins. docs/api.md describes every name.

run = gradpath.run("study.toml")
print(run.letters()[0].text)
"""

import lazy_loader

# __init__.pyi lists the names. Each is imported on first use, so commands start without pandas.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = "0.3.0"


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
