"""Lessons on features."""

from ser_core.audio import RATE
from ser_core.audio.effects import shift
from ser_core.figures.sound import contours, stage_chart, waveform
from ser_core.figures.style import lines
from ser_core.plugin.registry import EXTRACTORS
from ser_core.teaching.lesson import CLIP, Board, Control, Lesson
from ser_core.teaching.material import Material


def _stages(material: Material, number: int, name: str, **values: float) -> Board:
    speech, extractor = material.speech(number), EXTRACTORS.create(name, values)
    figures = {"Waveform": waveform(speech, height=280)} | {
        stage.title: stage_chart(stage) for stage in extractor.stages(speech)
    }
    return Board(f"{len(speech):,} samples become a vector of {len(extractor.names())} values.", figures, speech)


def _prosody(material: Material, semitones: int, speed: float) -> Board:
    speech = material.speech()
    changed = shift(speech, semitones=semitones, speed=speed)
    tracks = {"original": contours(speech), "changed": contours(changed)}
    figures = {
        title: lines(
            {name: (own["time"], own[contour]) for name, own in tracks.items()}, markers=False, x="Seconds", y=unit
        )
        for title, contour, unit in [("Pitch", "pitch", "Hz"), ("Intensity", "intensity", "dB")]
    }
    return Board(
        f"The pitch is {2 ** (semitones / 12):.2f} times what it was, and the clip lasts {len(changed) / RATE:.1f} s.",
        figures,
        changed,
    )


LESSONS = [
    Lesson(
        "From sound to MFCC",
        "Cut the sound into frames of 32 ms and take each one's spectrum. Pool the "
        "frequencies into bands that widen as "
        "the ear's do, and take logarithms. A cosine transform then keeps the broad shape of the spectrum, which the "
        "throat and mouth set, and drops the fine ripple of the pitch.",
        r"c_k = \sum_{b=1}^{B} \log E_b \, \cos\frac{\pi k (b - 1/2)}{B}",
        [Control("Mel bands", (20, 26, 40, 64, 96), 64), Control("Coefficients", (2, 4, 8, 12, 20), 12)],
        lambda material, bands, count: _stages(material, 1, "mfcc", bands=bands, coefficients=count),
    ),
    Lesson(
        "The modulation spectrum",
        "Split the sound into auditory bands, and follow the loudness of each. Then ask how fast that loudness moves: "
        "syllables come about four times a second, and roughness is much quicker. Slow, soft speech has most of its "
        "energy low and slow.",
        r"E_{b,m} = \sum_t \bigl( h_m * |\,\mathrm{Hilbert}(g_b * x)\,| \bigr)^2(t)",
        [Control("Auditory bands", (5, 10, 19, 30), 19), Control("Modulation bands", (2, 3, 5, 8), 5), CLIP],
        lambda material, bands, rates, number: _stages(material, number, "ms", bands=bands, modulation_bands=rates),
    ),
    Lesson(
        "What prosody is",
        "Prosody is the tune of speech: its pitch, loudness and timing. The pitch is the rate at which the waveform "
        "repeats, found as the delay at which it best matches itself. Change the tune and listen: the words stay, "
        "but the mood moves.",
        r"f_0 = 1 \,/\, \arg\max_\tau \sum_t x(t)\, x(t + \tau)",
        [Control("Pitch shift in semitones", range(-6, 7), 3), Control("Speed", (0.6, 0.8, 1.0, 1.25, 1.5), 1.0)],
        _prosody,
    ),
]
