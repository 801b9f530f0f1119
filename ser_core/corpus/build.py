"""Make corpora from drafts, and new corpora from old ones."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from ser_core.compute import Compute
from ser_core.corpus.clips import Clip, Corpus
from ser_core.corpus.draft import Draft
from ser_core.corpus.labels import common_spellings, fold_label, tidy
from ser_core.corpus.scan import scan_clips
from ser_core.corpus.twins import drop_repeats, link_twins
from ser_core.errors import SerError, some
from ser_core.limits import MAX_LABELS


def build_corpus(draft: Draft, compute: Compute) -> Corpus:
    """Decode the draft's clips. Bad ones are skipped with a reason, and the rest go in."""
    source = draft.source
    empty = Corpus(source.name, (), tuple(draft.skipped), tuple(draft.warnings), draft.reading, owners=(source,))
    corpus = _with_clips(empty, draft.clips, compute)
    if not corpus.clips:
        reasons = [f"{file} ({reason})" for file, reason in corpus.skipped]
        raise SerError(f"{corpus.name} holds no usable audio" + (f": {some(reasons, 3)}" if reasons else ""))
    return corpus


def join_corpora(corpora: Sequence[Corpus], compute: Compute, *, keep_repeats: bool = False) -> Corpus:
    """One corpus whose clips remember where they came from. Speakers of different corpora stay apart."""
    if len(corpora) == 1:
        return corpora[0]
    names = distinct_names([corpus.name for corpus in corpora])
    clips = [
        clip._replace(
            corpus=name,
            file=clip.id if clip.corpus and clip.start is None else clip.file,
            speaker=clip.speaker and f"{name} {clip.speaker}",
        )
        for name, corpus in zip(names, corpora, strict=True)
        for clip in corpus.clips
    ]
    empty = Corpus(" + ".join(names), (), reading="Joined from other corpora.", owners=tuple(corpora))
    return _with_clips(empty, clips, compute, keep_repeats=keep_repeats)


def add_clips(corpus: Corpus, more: Corpus, compute: Compute) -> Corpus:
    """A speaker of the same name is the same speaker. A file of the same name is kept beside the old one."""
    taken = {clip.file: clip.audio for clip in corpus.clips}
    new = [
        clip._replace(file=f"{clip.file}~{len(taken) + 1}") if taken.get(clip.file, clip.audio) != clip.audio else clip
        for clip in more.clips
    ]
    ids = {clip.id for clip in corpus.clips}
    both = replace(
        corpus, skipped=corpus.skipped + more.skipped, warnings=corpus.warnings + more.warnings, owners=(corpus, more)
    )
    return _with_clips(both, [*corpus.clips, *(clip for clip in new if clip.id not in ids)], compute)


def edit_clips(corpus: Corpus, ids: Collection[str], **changes: Any) -> Corpus:
    """Set `emotion`, `speaker`, `sex` or `excluded` on some clips. Empty text clears a label."""
    for field, clean in [("emotion", fold_label), ("speaker", tidy)]:
        if field in changes:
            typed, existing = clean(changes[field] or ""), {getattr(clip, field) for clip in corpus.clips} - {None}
            changes[field] = next((old for old in existing if old.casefold() == typed.casefold()), typed) or None
    ids = set(ids)
    return replace(corpus, clips=tuple(clip._replace(**changes) if clip.id in ids else clip for clip in corpus.clips))


def distinct_names(names: Sequence[str]) -> list[str]:
    return [name if name not in names[:index] else f"{name} ({index + 1})" for index, name in enumerate(names)]


def _with_clips(corpus: Corpus, clips: Sequence[Clip], compute: Compute, *, keep_repeats: bool = False) -> Corpus:
    emotions = common_spellings(clip.emotion for clip in clips)
    speakers = common_spellings(clip.speaker for clip in clips)
    if len(set(emotions.values()) - {None}) > MAX_LABELS:
        raise SerError(
            f"{corpus.name} has more than the limit of {MAX_LABELS} labels: is the right part read as the emotion?"
        )
    scan = scan_clips(
        [clip._replace(emotion=emotions[clip.emotion], speaker=speakers[clip.speaker]) for clip in clips], compute
    )
    linked = link_twins(scan.clips, scan.signatures)
    kept, repeats = (linked, []) if keep_repeats else drop_repeats(linked)
    return replace(corpus, clips=tuple(kept), skipped=(*corpus.skipped, *scan.skipped, *repeats))
