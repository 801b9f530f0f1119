"""What is wrong with a corpus, and what in it could fake a good score."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from ser_core.corpus.clips import Clip, Corpus
from ser_core.errors import some

CLIPPED_SHARE = 0.005
NARROW_HZ = 4500


def check_health(corpus: Corpus) -> list[str]:
    """A sentence for each finding."""
    return [*_labels(corpus), *_confounds(corpus), *_twins(corpus.usable), *_sound(corpus.usable)]


def _labels(corpus: Corpus) -> Iterator[str]:
    if unlabelled := [clip.id for clip in corpus.clips if not clip.emotion and not clip.excluded]:
        yield f"Clips with no emotion are left out until they get one: {some(unlabelled, 3)}."
    if nameless := [clip.id for clip in corpus.usable if not clip.speaker]:
        which = f" for {some(nameless, 3)}" if corpus.speakers else ""
        yield f"The speaker is unknown{which}, so the same voice may be trained and tested on, which flatters a score."
    counts = Counter(clip.emotion for clip in corpus.usable)
    if few := [f"{emotion} ({counts[emotion]})" for emotion in corpus.emotions if counts[emotion] < 5]:
        yield f"Very few clips of {some(few)}."


def _confounds(corpus: Corpus) -> Iterator[str]:
    clips = corpus.usable
    if len(corpus.emotions) < 2:
        return
    if len(corpus.speakers) > 1 and (own := _given_away(clips, lambda clip: clip.speaker)):
        yield (
            f"Confound: {some(own)} comes from speakers who record little else, so a model can "
            "score by knowing the voice."
        )
    if own := _given_away(clips, lambda clip: clip.rate):
        yield f"Confound: {some(own)} has its own sample rate, so a model can score by hearing the device."
    elif own := _given_away(clips, lambda clip: clip.bandwidth < NARROW_HZ):
        yield f"Confound: {some(own)} has its own bandwidth, so a model can score by hearing the device."
    lengths, emotions = np.array([clip.speech_seconds for clip in clips]), np.array([clip.emotion for clip in clips])
    for emotion in corpus.emotions:
        ours, others = lengths[emotions == emotion], np.sort(lengths[emotions != emotion])
        longer = np.mean(np.searchsorted(others, ours) + np.searchsorted(others, ours, "right")) / 2 / len(others)
        if len(ours) >= 5 and not 0.04 < longer < 0.96:
            which = "longer" if longer > 0.5 else "shorter"
            yield (
                f"Confound: clips of {emotion} are nearly always {which} than the rest, so a model can score by length."
            )


def _given_away(clips: Sequence[Clip], trait: Callable[[Clip], Hashable]) -> list[str]:
    """Emotions whose clips mostly have a trait that hardly any other clip has."""
    totals, counts = Counter(map(trait, clips)), Counter(clip.emotion for clip in clips)
    telling: Counter[str | None] = Counter()
    for (value, emotion), count in Counter((trait(clip), clip.emotion) for clip in clips).items():
        if count > 1 and count >= 0.9 * totals[value] and totals[value] < len(clips):
            telling[emotion] += count
    return sorted(str(emotion) for emotion in telling if telling[emotion] >= 0.8 * counts[emotion])


def _twins(clips: Sequence[Clip]) -> Iterator[str]:
    families = defaultdict(list)
    for clip in clips:
        families[clip.twin].append(clip)
    agreeing, disputed = [], []
    for family in families.values():
        if len({clip.emotion for clip in family}) > 1:
            disputed.append(" = ".join(f"{clip.id} ({clip.emotion})" for clip in family[:4]))
        elif len(family) > 1:
            agreeing.append(" = ".join(clip.id for clip in family[:4]))
    if disputed:
        yield f"Twins with different labels (the same audio, duplicated): {some(disputed)}."
    if agreeing:
        yield f"Probable copies of one recording, which always stay on one side of a split: {some(agreeing, 3)}."


def _sound(clips: Sequence[Clip]) -> Iterator[str]:
    if clipped := [clip.id for clip in clips if clip.clipped > CLIPPED_SHARE]:
        yield f"Clipped (recorded too loud): {some(clipped, 3)}."
    if narrow := [clip.id for clip in clips if clip.bandwidth < NARROW_HZ]:
        yield f"Narrow bandwidth, as of a telephone: {some(narrow, 3)}."
