"""How public corpora name their files."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ser_core.corpus.labels import fold_label, fold_sex


class Labels(NamedTuple):
    emotion: str | None = None
    speaker: str | None = None
    sex: str | None = None


def _codes(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


def _odd_is_male(speaker: str) -> str:
    return "male" if int(speaker) % 2 else "female"


@dataclass(frozen=True)
class Convention:
    """A pattern for the end of a path without its extension. Letter case does not matter."""

    name: str
    pattern: str
    codes: dict[str, str] = field(default_factory=dict)
    speaker: str = "{speaker}"
    sex: Callable[[str], str] | None = None

    def read(self, stem: str) -> Labels | None:
        # A trailing " (2)" or " copy" is the file manager's.
        found = re.search(rf"(?:^|/)(?:{self.pattern})(?: ?\(\d+\)|[ -]+copy(?: \d+)?)?$", stem, re.IGNORECASE)
        if not found:
            return None
        fields = found.groupdict(default="")
        code = fields.get("emotion")
        speaker = self.speaker.format(**fields).upper() or None
        sex = self.sex(speaker) if self.sex and speaker else fold_sex(fields.get("sex", ""))
        return Labels(self.codes.get(code.lower(), fold_label(code)) if code else None, speaker, sex)


_WORDS = "angry|disgust|fear|happy|neutral|sad"
CONVENTIONS = (
    Convention(
        "EmoDB",
        r"(?P<speaker>\d\d)[ab]\d\d(?P<emotion>[WLEAFTN])[a-z]",
        _codes("w=angry l=bored e=disgust a=fear f=happy t=sad n=neutral"),
        sex=lambda speaker: "male" if speaker in {"03", "10", "11", "12", "15"} else "female",
    ),
    Convention(
        "RAVDESS",
        r"0[123]-0[12]-(?P<emotion>0[1-8])-0[12]-0[12]-0[12]-(?P<speaker>\d\d)",
        _codes("01=neutral 02=calm 03=happy 04=sad 05=angry 06=fear 07=disgust 08=surprise"),
        sex=_odd_is_male,
    ),
    Convention("CREMA-D", r"(?P<speaker>\d{4})_[A-Z]{3}_(?P<emotion>ANG|DIS|FEA|HAP|NEU|SAD)_(?:LO|MD|HI|XX?)"),
    Convention(
        "TESS",
        rf"(?P<speaker>[OY]A)F?_[a-z]+_(?P<emotion>{_WORDS}|ps)",
        _codes("ps=surprise"),
        "{speaker}F",
        lambda _: "female",
    ),
    Convention(
        "SAVEE",
        r"(?P<speaker>DC|JE|JK|KL)[/_](?P<emotion>sa|su|[adfhn])\d\d",
        _codes("a=angry d=disgust f=fear h=happy n=neutral sa=sad su=surprise"),
        sex=lambda _: "male",
    ),
    Convention("IEMOCAP", r"(?P<session>Ses\d\d)[FM]_\w+_(?P<sex>[FM])\d{3}", speaker="{session}{sex}"),
    Convention("ESD", r"(?P<emotion>Angry|Happy|Neutral|Sad|Surprise)/(?:\w+/)?(?P<speaker>00[0-2]\d)_\d{6}"),
    Convention(
        "EMOVO",
        r"(?P<emotion>dis|gio|neu|pau|rab|sor|tri)-(?P<speaker>(?P<sex>[fm])\d)-[blnd]\d",
        _codes("gio=happy pau=fear rab=angry sor=surprise tri=sad"),
    ),
    Convention(
        "ShEMO",
        r"(?P<speaker>(?P<sex>[FM])\d\d)(?P<emotion>[AFHNSW])\d{2,3}",
        _codes("a=angry f=fear h=happy n=neutral s=sad w=surprise"),
    ),
    Convention(
        "CaFE",
        r"(?P<speaker>\d\d)-(?P<emotion>[CDJNPST])-[12]-\d",
        _codes("c=angry d=disgust j=happy n=neutral p=fear s=surprise t=sad"),
        sex=_odd_is_male,
    ),
    Convention("SUBESCO", rf"(?P<speaker>(?P<sex>[FM])_\d\d)_[A-Z]+_S_\d+_(?P<emotion>{_WORDS}|surprise)_\d+\]?"),
    Convention(
        "AESDD",
        r"(?P<emotion>[adfhs])\d\d ?\(0*(?P<speaker>\d+)\)\w?",
        _codes("a=angry d=disgust f=fear h=happy s=sad"),
    ),
    Convention("JL corpus", r"(?P<speaker>(?P<sex>female|male)\d)_(?P<emotion>[a-z]+)_\d+[ab]_\d"),
    Convention("MESD", r"(?P<emotion>Anger|Disgust|Fear|Happiness|Neutral|Sadness)_[FMC]_[AB]_[^/]+", speaker=""),
    Convention("eNTERFACE'05", r"subject (?P<speaker>\d+)/(?P<emotion>[a-z]+)/(?:sentence \d/)?s_?\d+_[a-z]{2}[^/]*"),
)


def recognise(stems: Sequence[str]) -> list[Convention]:
    """The conventions that cover most of these paths. Letters clash between corpora, so stray matches do not count."""
    sample = stems[:: 1 + len(stems) // 2000]
    matches = {each.name: sum(each.read(stem) is not None for stem in sample) for each in CONVENTIONS}
    found = [each for each in CONVENTIONS if matches[each.name] > 0.02 * len(sample)]
    return found if sum(matches[each.name] for each in found) >= 0.6 * len(sample) else []
