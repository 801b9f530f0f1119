"""Cells of CSV, TSV, xlsx and parquet files, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from ser_core.errors import SerError
from ser_core.limits import MAX_TABLE_BYTES, MAX_TABLE_ROWS

Rows = Iterator[list[str]]
_FORMULA = r"'*[=+\-@\t\r]"


def is_sheet(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", ".xlsx", ".xlsm", ".parquet"))


def read_sheets(path: Path, name: str) -> Iterator[Rows]:
    """Each way to see the file as rows: a workbook's sheets, or a text under each delimiter."""
    _check_size(name, path.stat().st_size)
    data = path.read_bytes()
    sheets = (
        _workbook(data, name)
        if data[:2] == b"PK"
        else _parquet(data, name)
        if data[:4] == b"PAR1"
        else _text(data, name)
    )
    return (_cells(rows, name) for rows in sheets)


def write_csv(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    return "".join(f"{line}\n" for line in csv_lines(chain([header], rows)))


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe, which `read_sheets` removes."""
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(
            f"'{cell}" if isinstance(cell, str) and re.match(_FORMULA, cell) else cell for cell in row
        )
        yield line.getvalue().removesuffix("\r\n")


def _text(data: bytes, name: str) -> Iterator[Iterable[Iterable[object]]]:
    from charset_normalizer import from_bytes

    text = str(from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best() or "")
    _check_rows(name, text.count("\n"))
    for delimiter in ",;\t|":
        yield csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=False)


def _workbook(data: bytes, name: str) -> Iterator[Iterable[Iterable[object]]]:
    import openpyxl

    try:
        _check_size(name, sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError) as error:
        raise SerError(f"{name} is not a readable xlsx workbook") from error
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs write wrong ones
        yield sheet.iter_rows(values_only=True)


def _parquet(data: bytes, name: str) -> Iterator[Iterable[Iterable[object]]]:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        _check_rows(name, file.metadata.num_rows)
        table = file.read()
    except (ValueError, OSError) as error:
        raise SerError(f"{name} is not a readable parquet table") from error
    yield chain([table.column_names], zip(*table.to_pydict().values(), strict=True))


def _cells(rows: Iterable[Iterable[object]], name: str) -> Rows:
    try:
        for number, row in enumerate(islice(rows, MAX_TABLE_ROWS + 2)):
            _check_rows(name, number)
            yield [re.sub(f"^'(?={_FORMULA})", "", "" if cell is None else str(cell).strip()) for cell in row]
    except (csv.Error, SyntaxError, zipfile.BadZipFile) as error:
        raise SerError(f"{name} cannot be read as a table: {error}") from error


def _check_size(name: str, size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise SerError(f"{name} is larger than the limit of {MAX_TABLE_BYTES // 2**20} MB for a table")


def _check_rows(name: str, rows: int) -> None:
    if rows > MAX_TABLE_ROWS + 1:
        raise SerError(f"{name} has more than the limit of {MAX_TABLE_ROWS:,} rows")
