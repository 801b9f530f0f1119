"""A table of plain cells, which a terminal, a page, HTML and LaTeX can all show."""

import re
from typing import NamedTuple

import numpy as np

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "σ": r"$\sigma$",
    "–": "--",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
}


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]

    def as_text(self) -> str:
        widths = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        lines = [
            "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
            for row in [self.header, *self.rows]
        ]
        return "\n".join([self.title, *lines])

    def as_latex(self) -> str:
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [self.header, *self.rows])
        opening = [
            r"\begin{table}\centering",
            rf"\caption{{{_latex(self.title)}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
        ]
        return "\n".join([*opening, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}", r"\end{table}"])


def percent(share: float) -> str:
    return "–" if np.isnan(share) else f"{100 * share:.1f}"


def _latex(cell: str) -> str:
    return re.sub(r"[\\~^<>|±σ–\[\]*&%$#_{}]", lambda found: _LATEX.get(found[0], f"\\{found[0]}"), cell)
