"""Find a label table's header, and read its rows."""

import re
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from ser_core.corpus.labels import known_emotion, plain
from ser_core.corpus.sheets import read_sheets
from ser_core.errors import SerError

# In order of preference: a table with both `emotion` and `label` means the first.
_COLUMNS = {
    "file": "file filepath path filename audiofile audiopath wavfile wavpath wav audio clip recording datei dateiname "
    "archivo fichero fichier arquivo utterance name id",
    "emotion": "emotion emotions emotionlabel emocion emozione emocao label labels class category "
    "target mood feeling etiqueta",
    "speaker": "speaker speakerid speakername spk spkid actor actorid subject subjectid "
    "participant participantid talker "
    "person student sprecher hablante locutor locuteur",
    "sex": "sex gender geschlecht sexo genero sexe",
    "start": "start starttime begin onset",
    "end": "end endtime stop offset",
    "fold": "fold folds foldid testfold",
    "excluded": "excluded",
    "synthetic": "synthetic",
}
_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "<na>", "?"}
_HEADER_WITHIN = 30
_IEMOCAP_LINE = re.compile(rb"^\[[\d. -]+\]\t(Ses\w+)\t(\w+)\t", re.MULTILINE)
_IEMOCAP_CODES = {"exc": "excited", "fru": "frustrated", "oth": "other", "xxx": ""}


@dataclass(frozen=True)
class Row:
    where: str  # the table and line, for messages
    cells: dict[str, str]

    def seconds(self, column: str) -> float | None:
        """A time such as `1.5`, `1,5`, `0:01.5` or `0 days 00:00:01.500000`."""
        if not (text := self.cells.get(column)):
            return None
        found = re.fullmatch(r"(?:0 days? )?(?:(?:(\d+):)?(\d+):)?(\d*[.,]?\d+(?:[eE][-+]?\d\d?)?)\s*s?", text)
        if not found:
            raise SerError(
                f"{self.where}: {column} is {text!r}; expected seconds such as 1.5, or a time such as 0:01.5"
            )
        return int(found[1] or 0) * 3600 + int(found[2] or 0) * 60 + float(found[3].replace(",", "."))


def read_table(path: Path, name: str, *needs: set[str]) -> list[Row]:
    """The rows under the first header that has all the columns of one of `needs`. Empty if there is none."""
    found = []
    for rows in read_sheets(path, name):
        top = list(islice(rows, _HEADER_WITHIN))
        line, columns = next(
            ((line, columns) for line, row in enumerate(top, 1) if _meets(columns := _header(row), needs)),
            (0, _columns_by_content(top)),
        )
        if _meets(columns, needs):
            header = top[line - 1] if line else None
            found += [
                _row(f"{name}, line {number}", row, columns)
                for number, row in enumerate(chain(top[line:], rows), line + 1)
                if any(row) and row != header and not (row[0].startswith("#") and not any(row[1:]))
            ]
    return found


def is_iemocap_labels(name: str) -> bool:
    return bool(re.search(r"EmoEvaluation/Ses[^/]+\.txt$", name))


def read_iemocap_labels(path: Path, name: str) -> list[Row]:
    turns = [(turn.decode(), code.decode()) for turn, code in _IEMOCAP_LINE.findall(path.read_bytes())]
    return [Row(name, {"file": turn, "emotion": _IEMOCAP_CODES.get(code, code)}) for turn, code in turns]


def _meets(columns: dict[str, int], needs: tuple[set[str], ...]) -> bool:
    return any(need <= set(columns) for need in needs)


def _header(row: list[str]) -> dict[str, int]:
    keys = [re.sub(r"\(.*\)|\[.*\]|[\W_]", "", plain(cell)) for cell in row]
    positions = {
        column: [keys.index(word) for word in words.split() if word in keys] for column, words in _COLUMNS.items()
    }
    return {column: found[0] for column, found in positions.items() if found}


def _columns_by_content(rows: list[list[str]]) -> dict[str, int]:
    """A table with no header will do where it is just files and known emotions."""
    rows = [row for row in rows if any(row)]
    for file, emotion in [(0, 1), (1, 0)]:
        if (
            rows
            and all(len(row) == 2 for row in rows)
            and known_emotion(rows[0][emotion])
            and not known_emotion(rows[0][file])
        ):
            return {"file": file, "emotion": emotion}
    return {}


def _row(where: str, row: list[str], columns: dict[str, int]) -> Row:
    cells = {column: row[index] if index < len(row) else "" for column, index in columns.items()}
    if any("\n" in cell for cell in cells.values()):
        raise SerError(f"{where}: a cell runs over several lines; is a quotation mark left open?")
    return Row(
        where,
        {key: "" if cell.lower() in _MISSING else re.sub(r"^(\d+)\.0+$", r"\1", cell) for key, cell in cells.items()},
    )
