#!/usr/bin/env python3
"""Compare camsieve's person network with MediaPipe's own, pixel by pixel.

    make model net-tools
    pip install mediapipe==0.10.14 tflite
    tests/net/check_mediapipe.py build/tests/net/person_net build/share/camsieve/models [PICTURE...]

It also prints the figures that tests/gpu/net/test_net.c holds for the tests' own picture.
"""

import argparse
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
import tflite
from mediapipe.python.solution_base import SolutionBase
from numpy.typing import NDArray

WIDTH, HEIGHT = 256, 144
CELL_WIDTH, CELL_HEIGHT = 32, 48
FILES = ("selfie_segmentation_landscape.tflite", "selfie_segmentation.tflite")

# Rounding to a byte accounts for half a level. The rest is for sums in another order.
TOLERANCE_LEVELS = 0.55

# The calculators of MediaPipe's own selfie graph, which has no way to name another file.
GRAPH = """
input_stream: "picture"
output_stream: "mask"
node {
  calculator: "ImageToTensorCalculator"
  input_stream: "IMAGE:picture"
  output_stream: "TENSORS:input"
  options {
    [mediapipe.ImageToTensorCalculatorOptions.ext] {
      output_tensor_width: 256
      output_tensor_height: 144
      output_tensor_float_range { min: 0 max: 1 }
    }
  }
}
node {
  calculator: "TfLiteCustomOpResolverCalculator"
  output_side_packet: "OP_RESOLVER:resolver"
}
node {
  calculator: "InferenceCalculator"
  input_stream: "TENSORS:input"
  input_side_packet: "OP_RESOLVER:resolver"
  output_stream: "TENSORS:output"
  options {
    [mediapipe.InferenceCalculatorOptions.ext] { model_path: "MODEL" delegate { xnnpack {} } }
  }
}
node {
  calculator: "TensorsToSegmentationCalculator"
  input_stream: "TENSORS:output"
  output_stream: "MASK:mask_image"
}
node {
  calculator: "FromImageCalculator"
  input_stream: "IMAGE:mask_image"
  output_stream: "IMAGE_CPU:mask"
}
"""

# Where a Pool2DOptions table's vtable has stride_h and filter_height.
POOL_HEIGHT_SLOTS = (8, 12)


def as_landscape(path: Path) -> bytes:
    """The file with the heights of a square network changed to suit 256x144, and nothing else."""
    data = bytearray(path.read_bytes())
    model = tflite.Model.GetRootAs(data)
    graph = model.Subgraphs(0)
    if graph.Tensors(graph.Inputs(0)).Shape(1) == HEIGHT:
        return bytes(data)

    maps = [graph.Inputs(0)]
    for step in map(graph.Operators, range(graph.OperatorsLength())):
        code = model.OperatorCodes(step.OpcodeIndex()).BuiltinCode()
        if code != tflite.BuiltinOperator.DEQUANTIZE:
            maps.append(step.Outputs(0))
        if code == tflite.BuiltinOperator.RESIZE_BILINEAR:
            buffer = model.Buffers(graph.Tensors(step.Inputs(1)).Buffer())
            size = buffer.DataAsNumpy().view("<i4")
            size[0] = size[1] * HEIGHT // WIDTH
        elif code == tflite.BuiltinOperator.AVERAGE_POOL_2D:
            options = step.BuiltinOptions()
            height = graph.Tensors(step.Inputs(0)).Shape(2) * HEIGHT // WIDTH
            for slot in POOL_HEIGHT_SLOTS:
                struct.pack_into("<i", data, options.Pos + options.Offset(slot), height)
    for index in maps:
        shape = graph.Tensors(index).ShapeAsNumpy()
        shape[1] = max(1, shape[2] * HEIGHT // WIDTH)
    return bytes(data)


def mediapipe_levels(model: Path, pictures: NDArray[np.uint8]) -> NDArray[np.float64]:
    """MediaPipe's answers for BGR pictures, from 0 to 255 and not rounded."""
    with tempfile.NamedTemporaryFile(suffix=".tflite") as file:
        file.write(as_landscape(model))
        file.flush()
        with SolutionBase(graph_config=GRAPH.replace("MODEL", file.name)) as solution:
            masks = [solution.process(bgr[..., ::-1].copy()).mask.copy() for bgr in pictures]
    return np.array(masks, dtype=np.float64) * 255


def output_of(*command: str | Path, given: bytes = b"") -> NDArray[np.uint8]:
    """The bytes that a program writes."""
    result = subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True)
    return np.frombuffer(result.stdout, dtype=np.uint8)


def read_picture(path: Path) -> NDArray[np.uint8]:
    """A picture as BGR, averaged down to the network's size."""
    picture = cv2.imread(str(path))
    if picture is None:
        sys.exit(f"cannot read {path}")
    small = cv2.resize(picture, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    return np.asarray(small, dtype=np.uint8)


def print_cell_sums(levels: NDArray[np.float64]) -> None:
    """Print the sum of the rounded levels in each cell, as rows of a C array."""
    cells = np.rint(levels).reshape(-1, CELL_HEIGHT, WIDTH // CELL_WIDTH, CELL_WIDTH)
    for row in cells.sum(axis=(1, 3)):
        print("    {" + ", ".join(f"{total:.0f}" for total in row) + "},")


def main() -> int:
    """Return 1 if any pixel is beyond the tolerance."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", type=Path, help="person_net")
    parser.add_argument("folder", type=Path, help="where the model's files are")
    parser.add_argument("pictures", type=Path, nargs="*", help="more pictures to compare on")
    arguments = parser.parse_args()

    program = arguments.program.absolute()
    bust = output_of(program, "bust").reshape(HEIGHT, WIDTH, 3)
    pictures = np.array([bust, *map(read_picture, arguments.pictures)])
    agrees = True
    for network, name in enumerate(FILES):
        theirs = mediapipe_levels(arguments.folder / name, pictures)
        ours = output_of(
            program, "answer", arguments.folder, str(network), given=pictures.tobytes()
        ).reshape(theirs.shape)
        worst = float(np.abs(ours - theirs).max())
        unequal = np.count_nonzero(ours != np.rint(theirs))
        print(f"{name}: {len(pictures)} pictures, at most {worst:.3f} levels apart;")
        print(f"rounded, {unequal} of {ours.size} pixels differ. The bust's cells:")
        print_cell_sums(theirs[0])
        agrees = agrees and worst <= TOLERANCE_LEVELS
    return 0 if agrees else 1


if __name__ == "__main__":
    sys.exit(main())
