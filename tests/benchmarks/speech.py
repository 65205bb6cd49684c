"""Speech to text with a real model: speed, memory and errors. Needs the `speech` extra, and Linux.

python -m tests.benchmarks.speech make hour.mp3 --voice en_US-john-medium.onnx   # Needs piper-tts.
python -m tests.benchmarks.speech run hour.mp3 --model base
"""

import argparse
import asyncio
import json
import random
import re
import resource
import time
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from bot import speech
from bot.checks.reading import read_transcript

STARTER = Path(__file__).parents[2] / "data" / "starter.json"
NAMES = ["Ana Ruiz", "Bo Lind"]


def make(audio, voice_file, minutes):
    """The starter quotes in seeded shuffles, over faint noise, as a podcast's 128 kbit/s MP3."""
    import av
    import numpy as np
    from piper import PiperVoice

    voice, spoken, script, seconds = PiperVoice.load(voice_file), {}, [], 0
    rate, noise, order = voice.config.sample_rate, np.random.default_rng(1), random.Random(1)
    quotes = [one["quote"] for one in json.loads(STARTER.read_text())]
    with av.open(str(audio), "w") as file:
        stream = file.add_stream("mp3", rate=44_100, layout="stereo", bit_rate=128_000)
        while seconds < minutes * 60:
            if not len(script) % len(quotes):
                order.shuffle(quotes)
            script.append(quote := quotes[len(script) % len(quotes)])
            if quote not in spoken:
                spoken[quote] = [one.audio_float_array for one in voice.synthesize(quote)]
            for sentence in spoken[quote]:
                samples = np.concatenate([sentence * 0.8, np.zeros(rate // 4)])
                samples = (samples + noise.normal(0, 0.003, len(samples))).astype("float32")
                frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
                frame.sample_rate = rate
                file.mux(stream.encode(frame))
                seconds += len(samples) / rate
        file.mux(stream.encode(None))
    audio.with_suffix(".txt").write_text("\n".join(script))


def words(text):
    return re.findall(r"\w+", re.sub("['’]", "", text.lower()))


def run(audio, model, names):
    began = time.perf_counter()
    written = asyncio.run(speech.transcribe(audio, model, hints=names))
    took, child = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    audio.with_suffix(".vtt").write_bytes(written)

    # Only now: a child's peak memory starts from its parent's.
    from bot.speech.decoding import Recording
    from bot.speech.pieces import RATE, pieces

    ends = [
        (len(piece), piece[-RATE // 20 :].std() / piece.std())
        for piece in pieces(Recording(audio).frames())
    ]
    seconds = sum(length for length, _ in ends) / RATE
    print(f"{seconds / 60:.1f} minutes in {took:.0f} s: {seconds / took:.1f} times real time")
    print(f"Processor time {child.ru_utime + child.ru_stime:.0f} s")
    print(f"Peak memory {child.ru_maxrss / 1024:.0f} MB")
    quiet = sum(loudness < 0.1 for _, loudness in ends[:-1])
    print(f"{quiet} of {len(ends) - 1} joins are in a pause (under a tenth of the usual loudness)")
    if (script := audio.with_suffix(".txt")).exists():
        said = words(script.read_text())
        heard = words(" ".join(one.text for one in read_transcript(written)))
        errors = Levenshtein.distance(said, heard) / len(said)
        print(f"{len(said):,} words said, {len(heard):,} heard, word error rate {errors:.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["make", "run"])
    parser.add_argument("audio", type=Path)
    parser.add_argument("--voice", help="a Piper voice's .onnx file")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--model", default="base")
    parser.add_argument("--no-names", action="store_true", help="give the model no hints")
    given = parser.parse_args()
    if given.step == "make":
        make(given.audio, given.voice, given.minutes)
    else:
        run(given.audio, given.model, [] if given.no_names else NAMES)
