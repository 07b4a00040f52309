#!/usr/bin/env python3
"""Holds the person mask and `denoise` to their targets, and exits 1 if one is missed.

FOLDER has portraits NAME.jpg, each with a NAME.mask.png that is white on the people, and rooms
empty_*.jpg with nobody in them. CAMSIEVE is the program, with the tool `figure` in its build
folder. A pixel counts as a person's from level 128.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

CAMSIEVE = Path(os.environ.get("CAMSIEVE", Path(__file__).parents[2] / "build/camsieve"))
FIGURE = CAMSIEVE.parent / "tests/tools/figure"
TO_BIT = bytes(level >= 128 for level in range(256))

STILL_SIZE = "640x360"
STILL_FRAMES = 30


@dataclass
class Row:
    what: str
    figure: float
    target: float
    is_floor: bool = False

    def is_met(self) -> bool:
        return self.figure >= self.target if self.is_floor else self.figure <= self.target


def run(*words: str | Path, given: bytes = b"") -> bytes:
    done = subprocess.run(words, input=given, capture_output=True, check=False)
    if done.returncode != 0:
        sys.exit(f"quality: {words[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def sieve(*words: str | Path, given: bytes = b"") -> bytes:
    return run(CAMSIEVE, "--no-config", *words, given=given)


def read_mask(path: Path) -> bytes:
    """A byte for each pixel: 1 on a person, and else 0."""
    grey = run("ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "gray", "-")
    return grey.translate(TO_BIT)


def find_mask(picture: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        matte = Path(folder, "matte.png")
        sieve(picture, "-f", "matte", "-o", matte)
        return read_mask(matte)


def judge_portrait(picture: Path) -> tuple[float, float]:
    """The IoU, and the percentage of the background that is taken for a person."""
    found, true = find_mask(picture), read_mask(picture.with_suffix(".mask.png"))
    if len(found) != len(true) or not 0 < true.count(1) < len(true):
        sys.exit(f"quality: {picture}: its mask must have its size, a person and a background")
    shared = (int.from_bytes(found, "big") & int.from_bytes(true, "big")).bit_count()
    extra = found.count(1) - shared
    return shared / (true.count(1) + extra), 100 * extra / true.count(0)


def judge_masks(folder: Path, is_verbose: bool) -> list[Row]:
    portraits: list[tuple[float, float]] = []
    rooms: list[float] = []
    for picture in sorted(folder.glob("*.jpg")):
        if picture.name.startswith("empty_"):
            found = find_mask(picture)
            rooms.append(100 * found.count(1) / len(found))
            verdict = f"{rooms[-1]:.2f}% sharp"
        else:
            portraits.append(judge_portrait(picture))
            verdict = f"{portraits[-1][1]:.2f}% sharp, IoU {portraits[-1][0]:.3f}"
        if is_verbose:
            print(f"{picture.name}: {verdict}", file=sys.stderr)
    if not portraits or not rooms:
        sys.exit(f"quality: {folder} needs a NAME.jpg with its NAME.mask.png, and an empty_*.jpg")
    ious, sharp = zip(*portraits, strict=True)
    return [
        Row(f"Mean IoU of {len(ious)} portraits", statistics.mean(ious), 0.96, is_floor=True),
        Row("Their backgrounds left sharp, mean %", statistics.mean(sharp), 0.7),
        Row(f"The worst of {len(rooms)} empty rooms left sharp, %", max(rooms), 1),
    ]


def last_frame(video: bytes, chain: str) -> bytes:
    """The samples of the result's last frame."""
    result = sieve("-", "-f", chain, "-o", "-", given=video)
    frame_bytes = (len(result) - result.index(b"\n") - 1) // STILL_FRAMES
    return result[-frame_bytes + len(b"FRAME\n") :]


def draw_still(noise: int) -> bytes:
    return run(FIGURE, "--frames", str(STILL_FRAMES), "--noise", str(noise), "still", STILL_SIZE)


def judge_denoise() -> list[Row]:
    """Whatever differs from the clean picture counts as noise, so blurring gains little."""
    clean = last_frame(draw_still(0), "none")
    rows = []
    # Noise of 9 levels in each of B, G and R is 6 in luma.
    for noise, where in (6, "in each colour"), (9, "in luma"):
        video = draw_still(noise)
        before, after = (
            math.dist(last_frame(video, chain), clean) for chain in ("none", "denoise")
        )
        rows.append(Row(f"Noise of 6 levels {where}: share left by denoise", after / before, 0.5))
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="give each picture's figures")
    arguments = parser.parse_args()
    rows = judge_masks(arguments.folder.resolve(), arguments.verbose) + judge_denoise()
    print("| Measure | Figure | Target | Verdict |\n|---|--:|---|---|")
    for row in rows:
        target = f"at {'least' if row.is_floor else 'most'} {row.target}"
        verdict = "met" if row.is_met() else "MISSED"
        print(f"| {row.what} | {row.figure:.4f} | {target} | {verdict} |")
    return 0 if all(row.is_met() for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
