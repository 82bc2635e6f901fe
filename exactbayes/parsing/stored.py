"""Ambiguous text in a saved problem file. A file must always open, so the file format fixes how such text is read.

*Stored* text is text that came from such a file. Anywhere else, text with two readings, such as e^-x/2, is refused. A
*span* is a piece of typed text, and its `source` is the whole text. A *note* tells the user which reading was taken.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from exactbayes.parsing.syntax import TextSpan

# The functions and families that format 1 began with. This list never grows: a file may use any other name for a
# symbol, so a function that is added later must not change how such a file is read.
_FIRST_FUNCTIONS = """
    Abs Eq Integral Max Min Ne Phi Phi^-1 Piecewise Pow Q Q^-1 Sum Symbol abs arctan atan beta_below betainc_regularized
    binomial ceil ceiling diag digamma double erf erfc erfcinv erfinv exp factorial floor gamma gamma_above gamma_below
    ln log log10 log2 loggamma lowergamma max min polygamma sqrt tan uppergamma
"""
_FIRST_FAMILIES = """
    Bernoulli Beta BetaBinomial Binomial Categorical Cauchy ChiSquared Density DiscreteUniform Exponential Gamma
    Gaussian Geometric Hypergeometric Independent Laplace Logistic LogNormal MultivariateNormal N NegativeBinomial
    Normal Poisson Rayleigh Repeated StudentT Triangular Uniform Weibull
"""
_FIRST_NAMES = frozenset((_FIRST_FUNCTIONS + _FIRST_FAMILIES).lower().split())


@dataclass(frozen=True)
class _StoredTexts:
    """The texts of the file that is being read, and a note on each reading that was fixed."""

    texts: Collection[str] = ()
    notes: list[str] = field(default_factory=list)


_NOTHING_STORED = _StoredTexts()
_STORED: ContextVar[_StoredTexts] = ContextVar("stored", default=_NOTHING_STORED)


@contextmanager
def reading_stored(texts: Collection[str]) -> Iterator[list[str]]:
    """A block within which these texts count as stored. The list gets a note for each reading that was fixed."""
    stored = _StoredTexts(texts)
    token = _STORED.set(stored)
    try:
        yield stored.notes
    finally:
        _STORED.reset(token)


def is_stored(span: TextSpan) -> bool:
    """Whether the span comes from the problem file that is being read.

    Its source may be a whole stored text or a part of one, such as a row of a loss matrix or the condition of a rule.
    """
    source = span.source.replace(";", ",")
    return any(source in text.replace(";", ",") for text in _STORED.get().texts)


def is_original_name(name: str) -> bool:
    """Whether the function or family is as old as the format of problem files."""
    return name.lower() in _FIRST_NAMES


def is_newer_than_text(name: str, span: TextSpan) -> bool:
    """Whether the span is stored text, which may have been written before this function or family existed."""
    return not is_original_name(name) and is_stored(span)


def refuse_unless_stored(span: TextSpan, written: str, usual: str, other: str) -> None:
    """Raise an InputError for the ambiguous text `written`, unless it is stored text.

    `usual` and `other` are unambiguous ways to write its two readings. Stored text has the `usual` one, which follows
    the precedence of operators, and a note of that is recorded.
    """
    if not is_stored(span):
        raise span.two_ways(written, usual, other)
    notes = _STORED.get().notes
    note = f"{written} in the file is read as {usual.rstrip(',')}; if you mean the other reading, write {other}"
    if note not in notes:
        notes.append(note)
