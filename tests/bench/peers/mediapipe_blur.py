"""A background blur from MediaPipe and OpenCV, in the steps that Linux-Fake-Background-Webcam
takes at its defaults when it has no background picture.

usage: mediapipe_blur.py MODEL WIDTH HEIGHT

The input is some BGR frames, and the answer is the first one blurred. Unlike that program, this
one keeps its large buffers from frame to frame, which can only make it faster.
"""

import itertools
import sys

import cv2
import mediapipe
import numpy as np
from mediapipe.tasks.python import BaseOptions, vision
from numpy.typing import NDArray
from serving import read_input, serve

MODEL_WIDTH = 256
BLUR_SIDE = 21


class Blur:
    def __init__(self, model: str, width: int, height: int) -> None:
        self.segmenter = vision.ImageSegmenter.create_from_options(
            vision.ImageSegmenterOptions(
                BaseOptions(model_asset_path=model), output_category_mask=True
            )
        )
        self.size = (width, height)
        self.small_size = (MODEL_WIDTH, MODEL_WIDTH * height // width)
        self.mask = np.empty((height, width), np.float32)
        self.other_mask = np.empty_like(self.mask)
        self.average = np.empty_like(self.mask)
        self.is_first = True
        self.blurred = np.empty((height, width, 3), np.uint8)
        self.result = np.empty_like(self.blurred)

    def find_people(self, frame: NDArray[np.uint8]) -> None:
        small = cv2.resize(frame, self.small_size, interpolation=cv2.INTER_AREA)
        image = mediapipe.Image(mediapipe.ImageFormat.SRGB, cv2.cvtColor(small, cv2.COLOR_BGR2RGB))
        found = self.segmenter.segment(image)
        people = (found.category_mask.numpy_view() == 0).astype(np.float32)
        cv2.resize(people, self.size, self.mask, interpolation=cv2.INTER_LINEAR)

    def soften_mask(self) -> None:
        cv2.GaussianBlur(self.mask, (7, 7), 0, self.other_mask)
        cv2.threshold(self.other_mask, 0.75, 1, cv2.THRESH_BINARY, self.mask)
        cv2.dilate(self.mask, np.ones((5, 5), np.uint8), self.other_mask)
        cv2.blur(self.other_mask, (10, 10), self.mask)
        if self.is_first:
            self.average[:] = self.mask
            self.is_first = False
        cv2.accumulateWeighted(self.mask, self.average, 0.5)

    def run(self, frame: NDArray[np.uint8]) -> NDArray[np.uint8]:
        self.find_people(frame)
        self.soften_mask()
        cv2.GaussianBlur(frame, (BLUR_SIDE, BLUR_SIDE), BLUR_SIDE / 3, self.blurred)
        np.subtract(1, self.average, out=self.other_mask)
        cv2.blendLinear(frame, self.blurred, self.average, self.other_mask, self.result)
        return self.result


def main() -> None:
    model, width, height = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    cv2.setNumThreads(1)
    frames = itertools.cycle(np.frombuffer(read_input(), np.uint8).reshape(-1, height, width, 3))
    blur = Blur(model, width, height)
    serve(
        f"MediaPipe {mediapipe.__version__} and OpenCV {cv2.__version__}",
        blur.run(next(frames)).tobytes(),
        lambda: blur.run(next(frames)),
    )


if __name__ == "__main__":
    main()
