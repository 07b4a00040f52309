#!/usr/bin/env python3
"""Write a picture of four coloured quarters, and what a reader must get of it in each format.

usage: quarters.py NAME WIDTH HEIGHT [COLOUR COLOUR COLOUR COLOUR]

It writes NAME.png, NAME.YUY2, NAME.NV12 and NAME.I420. The last three are limited BT.601, and hold
only where each colour's sides are even.
"""

import struct
import sys
import zlib
from collections.abc import Callable, Iterable

# R, G, B and Y, U, V. The exact Y, U and V lie within 0.1 of these, so any rounding agrees.
COLOURS = {
    "red": ((230, 22, 40), (90, 105, 218)),
    "green": ((20, 220, 41), (136, 79, 53)),
    "blue": ((33, 43, 233), (69, 213, 110)),
    "white": ((255, 255, 255), (235, 128, 128)),
    "black": ((0, 0, 0), (16, 128, 128)),
}

name, width, height = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
quarters = [COLOURS[colour] for colour in sys.argv[4:] or ("red", "green", "blue", "white")]


def sweep(step_x: int, step_y: int, samples: Callable[..., Iterable[int]]) -> bytes:
    """The bytes that samples(rgb, y, u, v) gives for every block of that many pixels."""
    rows = []
    for left, right in (quarters[:2], quarters[2:]):
        row = [left if 2 * x < width else right for x in range(0, width, step_x)]
        rows.append(b"".join(bytes(samples(rgb, *yuv)) for rgb, yuv in row))
    return b"".join(rows[2 * y >= height] for y in range(0, height, step_y))


def png(pixels: bytes) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + pixels[3 * width * y : 3 * width * (y + 1)] for y in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    bodies = (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, bodies))


luma = sweep(1, 1, lambda rgb, y, u, v: [y])
files = {
    "png": png(sweep(1, 1, lambda rgb, y, u, v: rgb)),
    "YUY2": sweep(2, 1, lambda rgb, y, u, v: [y, u, y, v]),
    "NV12": luma + sweep(2, 2, lambda rgb, y, u, v: [u, v]),
    "I420": luma + sweep(2, 2, lambda rgb, y, u, v: [u]) + sweep(2, 2, lambda rgb, y, u, v: [v]),
}
for extension, content in files.items():
    with open(f"{name}.{extension}", "wb") as file:
        file.write(content)
