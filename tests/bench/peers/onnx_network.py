"""One person network in ONNX Runtime, on one thread and with all its optimisations.

usage: onnx_network.py MODEL

The input is one picture of the model's size, as RGB bytes, and the answer is a float for each
pixel. The picture is put into the runtime's layout and bound to the session before the timing.
"""

import sys
from pathlib import Path

import numpy as np
import onnxruntime
from serving import read_input, serve
from to_onnx import to_onnx


def main() -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    session = onnxruntime.InferenceSession(
        to_onnx(Path(sys.argv[1]).read_bytes()), options, ["CPUExecutionProvider"]
    )
    source, result = session.get_inputs()[0], session.get_outputs()[0]
    height, width = source.shape[2:]
    rgb = np.frombuffer(read_input(), np.uint8).reshape(1, height, width, 3)
    planes = np.ascontiguousarray(rgb.transpose(0, 3, 1, 2), np.float32) / 255
    answer = np.empty(result.shape, np.float32)

    binding = session.io_binding()
    binding.bind_cpu_input(source.name, planes)
    binding.bind_output(result.name, "cpu", 0, np.float32, answer.shape, answer.ctypes.data)
    session.run_with_iobinding(binding)
    serve(
        f"ONNX Runtime {onnxruntime.__version__}",
        answer.tobytes(),
        lambda: session.run_with_iobinding(binding),
    )


if __name__ == "__main__":
    main()
