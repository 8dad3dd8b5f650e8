"""The names that people give to columns and keys."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple


class Field(NamedTuple):
    """Names in order of preference. Two names of one rank, both present, leave the choice to the user."""

    option: str
    ranks: tuple[str, ...]

    def among(self, names: Sequence[str], chosen: str | None = None) -> list[int]:
        """Where the best-ranked names stand, or the one that the user chose."""
        if chosen in names:
            return [names.index(chosen)]
        keys = list(map(key, names))
        for rank in [[key(chosen)]] if chosen else map(str.split, self.ranks):
            if found := [column for column, name in enumerate(keys) if name in rank]:
                return found
        return []


TEXT = Field(
    "--text-field",
    (
        "fulltext textocompleto",
        "text texto tweet tuit tweettext textodeltweet textodeltuit",
        "rawcontent content contenido message mensaje body post tweets tuits",
    ),
)
ID = Field("--id-field", ("idstr", "tweetid idtweet iddeltweet statusid postid", "id"))
LANG = Field("", ("lang language idioma",))
DATE = Field("", ("createdat", "timestamp datetime", "date fecha"))
QUOTED = Field("", ("quotedtext",))
LABEL = Field(
    "--label-field",
    (
        "label labels etiqueta etiquetas",
        "topic topics tema temas category categories categoria categorias class classes clase clases",
    ),
)


@lru_cache(maxsize=256)
def key(name: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name[:100]).casefold())
