"""The same audio twice counts once, and copies of one recording stay together."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ser_core.audio.signature import same_takes
from ser_core.corpus.clips import Clip, Skipped


def link_twins(clips: Sequence[Clip], signatures: Sequence[np.ndarray]) -> list[Clip]:
    """Give all copies of one recording, re-encoded or not, the same `twin`."""
    by_sound = {clip.sound: signature for clip, signature in zip(clips, signatures, strict=True)}
    sounds = sorted(by_sound)
    parent = list(range(len(sounds)))

    def root(index: int) -> int:
        while parent[index] != index:
            index = parent[index]
        return index

    for pair in same_takes([by_sound[sound] for sound in sounds]):
        first, second = sorted(map(root, pair))
        parent[second] = first
    twin = {sound: sounds[root(index)][:16] for index, sound in enumerate(sounds)}
    return [clip._replace(twin=twin[clip.sound]) for clip in clips]


def drop_repeats(clips: Sequence[Clip]) -> tuple[list[Clip], list[Skipped]]:
    """Keep one of each sound under each label: the best labelled, with the shortest name."""
    kept: dict[str, list[Clip]] = defaultdict(list)
    repeats = {}
    for index in sorted(
        range(len(clips)),
        key=lambda i: (clips[i].excluded, not clips[i].emotion, not clips[i].speaker, len(clips[i].file)),
    ):
        clip = clips[index]
        if same := [other for other in kept[clip.sound] if clip.emotion in (None, other.emotion)]:
            repeats[index] = Skipped(clip.id, f"a duplicate: the same audio as {same[0].id}")
        else:
            kept[clip.sound].append(clip)
    return [clip for index, clip in enumerate(clips) if index not in repeats], list(repeats.values())
