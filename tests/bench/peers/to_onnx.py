"""Turns MediaPipe's selfie models into ONNX, operator for operator, in ONNX's own NCHW layout.

The usual converters stop at the last layer, which is an operator of MediaPipe's own.
"""

import struct
from typing import Any

import numpy as np
import onnx
import tflite
from numpy.typing import NDArray
from onnx import helper, numpy_helper

PLAIN_OPERATORS = {
    "ADD": "Add",
    "HARD_SWISH": "HardSwish",
    "LOGISTIC": "Sigmoid",
    "MUL": "Mul",
    "RELU": "Relu",
}
NUMBER_TYPES = {tflite.TensorType.FLOAT16: np.float16, tflite.TensorType.FLOAT32: np.float32}
TO_NCHW = (0, 3, 1, 2)


def options_of(operator: tflite.Operator, kind: Any) -> Any:
    options, table = kind(), operator.BuiltinOptions()
    options.Init(table.Bytes, table.Pos)
    return options


class Converter:
    def __init__(self, file: bytes) -> None:
        self.model = tflite.Model.GetRootAsModel(file, 0)
        self.graph = self.model.Subgraphs(0)
        self.dequantized: dict[int, int] = {}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def shape(self, tensor: int) -> list[int]:
        """As NCHW."""
        return [int(self.graph.Tensors(tensor).Shape(axis)) for axis in TO_NCHW]

    def weights(self, index: int) -> NDArray[np.float32]:
        tensor = self.graph.Tensors(self.dequantized.get(index, index))
        data = self.model.Buffers(tensor.Buffer()).DataAsNumpy().view(NUMBER_TYPES[tensor.Type()])
        return np.asarray(data, np.float32).reshape(tensor.ShapeAsNumpy())

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def add(self, kind: str, inputs: list[str], output: int, **attributes: Any) -> None:
        self.nodes.append(helper.make_node(kind, inputs, [str(output)], **attributes))

    def convolution_inputs(self, inputs: list[int], axes: tuple[int, ...]) -> list[str]:
        kernel, bias = self.weights(inputs[1]).transpose(axes), self.weights(inputs[2])
        return [str(inputs[0]), self.constant(kernel), self.constant(bias)]

    def add_convolution(self, options: Any, inputs: list[int], output: int, groups: int) -> None:
        if options.Padding() != tflite.Padding.SAME and self.weights(inputs[1]).shape[1] > 1:
            raise ValueError("a convolution has no padding")
        if options.FusedActivationFunction() != tflite.ActivationFunctionType.NONE:
            raise ValueError("a convolution has an activation of its own")
        self.add(
            "Conv",
            self.convolution_inputs(inputs, TO_NCHW if groups == 1 else (3, 0, 1, 2)),
            output,
            strides=[options.StrideH(), options.StrideW()],
            auto_pad="SAME_UPPER",
            group=groups,
        )

    def add_operator(self, operator: tflite.Operator) -> None:
        code = self.model.OperatorCodes(operator.OpcodeIndex())
        kind = (code.CustomCode() or b"").decode() or tflite.opcode2name(code.BuiltinCode())
        inputs, output = operator.InputsAsNumpy().tolist(), operator.Outputs(0)
        if kind == "DEQUANTIZE":
            self.dequantized[output] = inputs[0]
        elif kind in PLAIN_OPERATORS:
            self.add(PLAIN_OPERATORS[kind], [str(tensor) for tensor in inputs], output)
        elif kind == "CONV_2D":
            self.add_convolution(options_of(operator, tflite.Conv2DOptions), inputs, output, 1)
        elif kind == "DEPTHWISE_CONV_2D":
            options = options_of(operator, tflite.DepthwiseConv2DOptions)
            self.add_convolution(options, inputs, output, self.shape(output)[1])
        elif kind in ("MEAN", "AVERAGE_POOL_2D") and self.shape(output)[2:] == [1, 1]:
            self.add("GlobalAveragePool", [str(inputs[0])], output)
        elif kind == "RESIZE_BILINEAR":
            # With scales, and not sizes, ONNX Runtime can stay in its blocked layout.
            scales = np.divide(self.shape(output), self.shape(inputs[0])).astype(np.float32)
            self.add("Resize", [str(inputs[0]), "", self.constant(scales)], output, mode="linear")
        elif kind == "Convolution2DTransposeBias":
            _, across, down = struct.unpack("<3i", operator.CustomOptionsAsNumpy())
            names = self.convolution_inputs(inputs, (3, 0, 1, 2))
            self.add("ConvTranspose", names, output, strides=[down, across])
        else:
            raise ValueError(f"the operator {kind} is unknown")

    def describe(self, tensor: int) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(
            str(tensor), onnx.TensorProto.FLOAT, self.shape(tensor)
        )


def to_onnx(file: bytes) -> bytes:
    converter = Converter(file)
    source = converter.graph
    for index in range(source.OperatorsLength()):
        converter.add_operator(source.Operators(index))
    graph = helper.make_graph(
        converter.nodes,
        "selfie",
        [converter.describe(source.Inputs(0))],
        [converter.describe(source.Outputs(0))],
        converter.constants,
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    return bytes(model.SerializeToString())
