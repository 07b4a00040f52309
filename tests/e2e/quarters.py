#!/usr/bin/env python3
"""Write a picture of four coloured quarters, and what a reader must get of it in each format.

usage: quarters.py NAME WIDTH HEIGHT [COLOUR COLOUR COLOUR COLOUR]

It writes NAME.ppm, NAME.YUY2, NAME.NV12 and NAME.I420. The last three are limited BT.601, by the
standard's own values. Both sides must be even, and so must their halves unless the quarters are alike.
"""
import sys

COLOURS = {
    "red": ((255, 0, 0), (81, 90, 240)),
    "green": ((0, 255, 0), (145, 54, 34)),
    "blue": ((0, 0, 255), (41, 240, 110)),
    "white": ((255, 255, 255), (235, 128, 128)),
    "black": ((0, 0, 0), (16, 128, 128)),
}

name, width, height = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
quarters = [COLOURS[colour] for colour in sys.argv[4:] or ("red", "green", "blue", "white")]


def sweep(step_x, step_y, samples):
    """The bytes that samples(rgb, y, u, v) gives for every block of that many pixels."""
    rows = []
    for left, right in (quarters[:2], quarters[2:]):
        row = [left if 2 * x < width else right for x in range(0, width, step_x)]
        rows.append(b"".join(bytes(samples(rgb, *yuv)) for rgb, yuv in row))
    return b"".join(rows[2 * y >= height] for y in range(0, height, step_y))


luma = sweep(1, 1, lambda rgb, y, u, v: [y])
files = {
    "ppm": b"P6 %d %d 255\n" % (width, height) + sweep(1, 1, lambda rgb, y, u, v: rgb),
    "YUY2": sweep(2, 1, lambda rgb, y, u, v: [y, u, y, v]),
    "NV12": luma + sweep(2, 2, lambda rgb, y, u, v: [u, v]),
    "I420": luma + sweep(2, 2, lambda rgb, y, u, v: [u]) + sweep(2, 2, lambda rgb, y, u, v: [v]),
}
for extension, content in files.items():
    with open(f"{name}.{extension}", "wb") as file:
        file.write(content)
