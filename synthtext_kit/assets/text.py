"""What the text says: a weighted mix of languages, the user's files and patterns."""

import functools
import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, Self

import regex
from pydantic import AfterValidator, Field, model_validator

from synthtext_kit.assets.cache import stamp
from synthtext_kit.assets.casing import recase
from synthtext_kit.assets.languages import has_word_list, language_code
from synthtext_kit.assets.offensive import is_offensive
from synthtext_kit.assets.sources import (
    FileStrings,
    LanguageStrings,
    PatternStrings,
    Strings,
    Token,
)
from synthtext_kit.assets.wordfile import check_encoding, clean, read_charset
from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.seeding import Draws
from synthtext_kit.core.settings import Settings, validated

__all__ = [
    "Source",
    "TextSettings",
    "TextSource",
    "Token",
    "is_offensive",
    "load_text",
    "recase",
    "text_options",
]


class Source(Settings):
    """One part of the mix: a `lang`, a `file` or a `pattern`."""

    lang: str | None = None
    """The code of a language whose commonest words are drawn, such as de."""
    file: Path | None = None
    """A text file with one word or phrase a line."""
    pattern: str | None = None
    """A regular expression whose matches are drawn."""
    weight: float = Field(default=1.0, gt=0, le=1e9)
    """Its share of the strings, relative to the other sources."""
    top: int = Field(default=10_000, ge=1, le=1_000_000)
    """For a `lang`, how many of its commonest words to use."""
    running: bool = False
    """For a `file`, whether it is running text, whose words follow each other."""
    tag: str = Field(default="", pattern=r"^([a-z]{2,3}(-[A-Za-z0-9]{2,8})*)?$")
    """For a `file` or a `pattern`, its language (BCP 47), which picks local letter forms."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        # None at all is how a manifest records a file, whose path it must not hold.
        if sum(kind is not None for kind in (self.lang, self.file, self.pattern)) > 1:
            raise ValueError("a source takes only one of `lang`, `file` and `pattern`")
        return self


def _sorted_characters(charset: str) -> str:
    characters = {clean(character) for character in charset if character >= " "}
    if not "".join(characters).strip():
        raise ValueError("it must hold at least one visible character")
    return "".join(sorted(set("".join(characters))))


class TextSettings(Settings):
    """Where the strings come from."""

    sources: tuple[Source, ...] = Field(default=(Source(lang="en"),), min_length=1)
    """The mix of languages, files and patterns."""
    encoding: Annotated[str, AfterValidator(check_encoding)] = "utf-8"
    """The encoding of the files."""
    charset: Annotated[str, AfterValidator(_sorted_characters)] | None = None
    """The only characters that a label may hold."""


def text_options(
    words: str | Path | Sequence[str | Path] | None = None,
    lang: str | Sequence[str] | None = None,
    pattern: str | Sequence[str] | None = None,
    charset: str | Path | None = None,
    encoding: str | None = None,
) -> dict[str, Any]:
    """The values of `TextSettings` that a command's options set. Several sources mix evenly.

    Beside `words` or `pattern`, a lone `lang` that has no word list only says what they are in.
    """

    def listed(value: Any) -> list[Any]:
        return [] if value is None else [value] if isinstance(value, str | Path) else list(value)

    codes = " ".join(listed(lang)).replace(",", " ").split() or listed(lang)
    tag = {}
    if (words or pattern) and len(codes) == 1 and not has_word_list(codes[0]):
        tag = {"tag": validated(Source, {"tag": codes.pop().lower()}, "--lang").tag}
    sources: list[dict[str, Any]] = [{"lang": c} for c in dict.fromkeys(map(language_code, codes))]
    sources += [{"file": Path(path).expanduser().absolute()} | tag for path in listed(words)]
    sources += [{"pattern": expression} | tag for expression in listed(pattern)]
    values: dict[str, Any] = {"sources": sources} if sources else {}
    if encoding is not None:
        values["encoding"] = validated(TextSettings, {"encoding": encoding}, "--encoding").encoding
    if charset is not None:
        values["charset"] = read_charset(charset, values.get("encoding", "utf-8"))
    return values


class TextSource:
    """Draws strings. `assets` and `notes` say what they come from and what was left out."""

    def __init__(self, settings: TextSettings) -> None:
        self.charset = settings.charset
        self._allowed = None if self.charset is None else frozenset(self.charset)
        self._sources = [self._load(source, settings.encoding) for source in settings.sources]
        weights = [source.weight for source in settings.sources]
        self._weights = list(accumulate(weights))
        languages = [
            (source, weight)
            for source, weight in zip(self._sources, weights, strict=True)
            if isinstance(source, LanguageStrings)
        ]
        self._languages = [source for source, _ in languages]
        self._language_weights = list(accumulate(weight for _, weight in languages))
        self.verbatim = not languages
        self.alphabet = "".join(sorted(set().union(*(s.characters for s in self._sources))))
        self.notes = [note for source in self._sources for note in source.notes]
        self.assets = {
            f"text {number}" if len(weights) > 1 else "text": source.asset
            for number, source in enumerate(self._sources, 1)
        }

    def _load(self, source: Source, encoding: str) -> Strings:
        allows = None if self._allowed is None else self._allowed.issuperset
        if source.lang is not None:
            return LanguageStrings(language_code(source.lang), source.top, allows)
        if source.pattern is not None:
            return PatternStrings(source.pattern, self.charset, source.tag, allows)
        if source.file is None:
            raise SynthkitError(
                "A text source of the recipe has no `lang`, `pattern` or `file`; "
                "if it was a word list, give it with --words."
            )
        return FileStrings(source.file, encoding, source.running, source.tag, allows)

    def draw(self, draws: Draws) -> Token:
        """One word, list line or match. Every word of a language is as likely as any other."""
        return self._sources[draws.weighted(self._weights)].draw(draws)

    def run(self, draws: Draws, count: int) -> list[Token]:
        """Running text from one source: by frequency for a language, in order for a text."""
        return self._sources[draws.weighted(self._weights)].run(draws, count)

    def scramble(self, draws: Draws, length: int) -> Token:
        """`length` random letters of one language; with no language, the same as `draw`."""
        if self.verbatim:
            return self.draw(draws)
        return self._languages[draws.weighted(self._language_weights)].scramble(draws, length)

    def allows(self, text: str) -> bool:
        """Whether the charset, if any, has every character, the space included."""
        return self._allowed is None or self._allowed.issuperset(text)

    def cover(self, index: int) -> str | None:
        """A shortest label that shows character `index` of the charset; None past its end.

        That is the character alone, but a mark comes on a letter, and a space or a joiner
        between two.
        """
        if self.charset is None or index >= len(self.charset):
            return None
        character = self.charset[index]
        kind = unicodedata.category(character)
        if kind[0] not in "MZ" and kind != "Cf":
            return character
        for base in self._bases(character):
            text = base + character + (base if kind[0] != "M" else "")
            if unicodedata.is_normalized("NFC", text):
                return text
        return None

    def _bases(self, character: str) -> list[str]:
        """The charset's letters and digits, those of the character's own script first."""
        near = ord("ب" if character in "\u200c\u200d" else character) >> 7
        consonant = regex.compile(r"\p{InSC=Consonant}|[ب-غ]").match
        bases = [base for base in self.charset or "" if base.isalnum()]
        return sorted(bases, key=lambda c: (ord(c) >> 7 != near, not consonant(c), not c.isalpha()))


def load_text(settings: TextSettings) -> TextSource:
    """Read and check every source. The process keeps the result until one of the files changes."""
    files = [source.file for source in settings.sources if source.file]
    return _text(settings, tuple((file.absolute(), stamp(file)) for file in files))


@functools.lru_cache(maxsize=2)
def _text(settings: TextSettings, stamps: tuple[tuple[Path, str], ...]) -> TextSource:
    return TextSource(settings)
