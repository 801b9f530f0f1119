"""Which clips train and which are tested. Twins are never on both sides."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ser_core.corpus.clips import Clip, Corpus
from ser_core.corpus.matching import FileIndex
from ser_core.corpus.tables import read_table
from ser_core.errors import SerError, some
from ser_core.model.examples import voice_groups
from ser_core.plugin.inner import assign_folds

FOLDS = 5
REPEATS = 10
TEST_SHARE = 0.3


@dataclass(frozen=True)
class Split:
    name: str
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class Plan:
    description: str
    splits: list[Split]
    new_voices: bool  # no speaker is known or suspected to be on both sides
    warnings: tuple[str, ...] = ()


def speaker_folds(clips: Sequence[Clip], seed: int) -> Plan:
    """Folds that share no speaker. Where that cannot be known, stratified folds."""
    speakers, named = {clip.speaker for clip in clips} - {None}, np.array([bool(clip.speaker) for clip in clips])
    if len(speakers) < 2 or named.mean() < 0.5:
        fold = assign_folds(_emotions(clips), _twins(clips), FOLDS, seed)
        why = "there is one speaker" if len(speakers) == 1 and named.all() else "speakers are unknown"
        return _plan(f"{fold.max() + 1} stratified folds, since {why}", clips, _tests("fold", fold))
    # A clip of no known speaker could be anyone's, so it can neither train nor be tested.
    fold = np.full(len(clips), -1)
    fold[named] = assign_folds(
        _emotions(clips)[named],
        np.array(voice_groups([clip._replace(speaker=clip.namesake) for clip in clips]))[named],
        FOLDS,
        seed,
    )
    return _plan(f"{fold.max() + 1} folds that share no speaker", clips, _tests("fold", fold), hold_speakers=True)


def leave_one_speaker_out(clips: Sequence[Clip], seed: int) -> Plan:
    speakers = sorted({clip.speaker for clip in clips if clip.speaker})
    if len(speakers) < 2:
        raise SerError(
            f"leaving one speaker out needs two or more speakers, and this corpus names {len(speakers) or 'none'}"
        )
    voices = np.array(voice_groups(clips))
    tests = {speaker: np.flatnonzero(voices == speaker) for speaker in speakers}
    return _plan("each speaker left out in turn", clips, tests, hold_speakers=True)


def paper_splits(clips: Sequence[Clip], seed: int) -> Plan:
    """Ten stratified 70/30 splits, speakers mixed."""
    _, first, twin = np.unique(_twins(clips), return_index=True, return_inverse=True)
    emotions, rng, tests = _emotions(clips)[first], np.random.default_rng(seed), {}
    for repeat in range(REPEATS):
        shuffled = [rng.permutation(np.flatnonzero(emotions == emotion)) for emotion in np.unique(emotions)]
        chosen = np.concatenate([own[: round(TEST_SHARE * len(own))] for own in shuffled])
        tests[f"repeat {repeat + 1}"] = np.flatnonzero(np.isin(twin, chosen))
    return _plan(f"{REPEATS} stratified 70/30 splits", clips, tests)


PROTOCOLS: dict[str, Callable[[Sequence[Clip], int], Plan]] = {
    "speaker": speaker_folds,
    "loso": leave_one_speaker_out,
    "paper": paper_splits,
}


def given_folds(corpus: Corpus, table: Path, name: str | None = None) -> Plan:
    """Each fold of a `file,fold` table is tested in turn. Clips that it does not list only train."""
    name, clips = name or table.name, corpus.usable
    rows = read_table(table, name, {"file", "fold"})
    if not rows:
        raise SerError(f"{name} has no rows under a header with columns named file and fold")
    by_file = defaultdict(list)
    for index, clip in enumerate(clips):
        by_file[f"{clip.corpus}/{clip.file}" if clip.corpus else clip.file].append(index)
    files, folds, unmatched = FileIndex(by_file), defaultdict(set), []
    for row in rows:
        found = files.find(row.cells["file"])
        if len(found) > 1:
            raise SerError(
                f"{row.where}: {row.cells['file']} matches several clips ({some(found, 3)}); give its folder"
            )
        if not found and row.cells["file"]:
            unmatched.append(row.cells["file"])
        elif found and row.cells["fold"]:
            folds[row.cells["fold"]].update(by_file[found[0]])
    if not folds:
        raise SerError(f"no row of {name} matches a clip of {corpus.name}")
    tests = {fold: np.array(sorted(folds[fold])) for fold in sorted(folds, key=lambda fold: (len(fold), fold))}
    warnings = (
        (f"{name} lists clips that were skipped, left out or not found: {some(unmatched)}.",) if unmatched else ()
    )
    return _plan(f"the folds of {name}", clips, tests, warnings=warnings)


def cross_corpus(clips: Sequence[Clip], test_corpus: str) -> Plan:
    """Train on the other corpora of a joined one."""
    test = np.flatnonzero([clip.corpus == test_corpus for clip in clips])
    tested = {clips[index].namesake for index in test.tolist()} - {""}
    both = sorted(tested & {clip.namesake for clip in clips if clip.corpus != test_corpus})
    warning = f"Both sides have speakers named {some(both, 4)}. If they are the same people, the scores are optimistic."
    description = f"tested on {test_corpus}, trained on the rest"
    return _plan(description, clips, {test_corpus: test}, strangers=True, warnings=(warning,) if both else ())


def _plan(
    description: str,
    clips: Sequence[Clip],
    tests: dict[str, np.ndarray],
    *,
    hold_speakers: bool = False,
    strangers: bool = False,
    warnings: tuple[str, ...] = (),
) -> Plan:
    emotions, twins = _emotions(clips), np.unique(_twins(clips), return_inverse=True)[1]
    speakers = np.unique([clip.namesake for clip in clips], return_inverse=True)[1]
    nameless = np.array([not clip.speaker for clip in clips])
    splits, unlearned, new_voices = [], set(), True
    for name, test in tests.items():
        if not len(test):
            continue
        barred, same_voice = np.isin(twins, twins[test]), np.isin(speakers, speakers[test]) | nameless
        train = np.flatnonzero(~(barred | same_voice) if hold_speakers else ~barred)
        new_voices &= strangers or not (same_voice[train].any() or (nameless[test].any() and not hold_speakers))
        if len(set(emotions[train])) < 2:
            why = (
                "each speaker must record several emotions" if hold_speakers else "are its clips also in the test set?"
            )
            raise SerError(f"with {name} held out, fewer than two emotions are left to train on: {why}")
        unlearned |= set(emotions[test]) - set(emotions[train])
        splits.append(Split(name, train, test))
    if not splits:
        raise SerError("there are too few different recordings to test on")
    if unlearned:
        warnings += (
            f"In some folds no training clip is {some(sorted(unlearned))}, so those folds cannot recognise it.",
        )
    if hold_speakers and nameless.any():
        warnings += (f"{nameless.sum():,} clips with no speaker were left out, since they could be a test speaker's.",)
    return Plan(description, splits, bool(new_voices), warnings)


def _tests(prefix: str, fold: np.ndarray) -> dict[str, np.ndarray]:
    return {f"{prefix} {number + 1}": np.flatnonzero(fold == number) for number in range(fold.max() + 1)}


def _emotions(clips: Sequence[Clip]) -> np.ndarray:
    return np.array([clip.emotion for clip in clips])


def _twins(clips: Sequence[Clip]) -> np.ndarray:
    return np.array([clip.twin for clip in clips])
