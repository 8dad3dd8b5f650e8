"""Language tags, as platforms put them on posts."""

import re

# Tags that name no language: undetermined, no words, and Twitter's codes for posts of only media, hashtags or emoji.
_NO_LANGUAGE = re.compile(r"und|zxx|mis|mul|art|q[a-t][a-z]|.?|.{4,}")


def language(tag: str) -> str:
    """The language of a tag such as es-MX."""
    return tag.strip().lower().replace("_", "-").partition("-")[0]


def foreign_tags(tags: set[str | None], languages: tuple[str, ...]) -> set[str]:
    """The tags that name a language outside `languages`. With no languages stated, none does."""
    found = {tag: language(tag) for tag in tags if tag and languages}
    return {tag for tag, code in found.items() if code not in languages and not _NO_LANGUAGE.fullmatch(code)}
