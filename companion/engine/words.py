"""Translation, of whole sentences, at drawing time."""

import gettext
from functools import cache
from importlib.resources import files

LANGUAGE_NAMES = {"en": "English", "fr": "Français"}


class Words:
    """Name an instance `say`: that, and `counted`, is what `make locale` looks for."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._catalogue = gettext.translation(
            "umpi", str(files("companion") / "locale"), [language], fallback=language == "en"
        )

    def __call__(self, text: str, **values: object) -> str:
        return self._catalogue.gettext(text).format(**values)

    def counted(self, one: str, several: str, n: int, **values: object) -> str:
        return self._catalogue.ngettext(one, several, n).format(n=n, **values)


@cache
def words_for(language: str) -> Words:
    return Words(language)
