"""A convolution of 8-bit values whose kernel is no constant.

OpenVINO picks its int8 convolution by itself only for constant weights. The operation that it puts in for
them takes any, but Python has no way to make one except by reading it.
"""

from functools import cache

from stillvoice_models.runtime.graphs.layers import Node
from stillvoice_models.runtime.openvino import core

#: The name of the operation's set, in OpenVINO's newer and older releases.
_SETS = ("type_relaxed_opset1", "type_relaxed_opset")
_GRAPH = """<net name="product" version="11"><layers>
<layer id="0" name="image" type="Parameter" version="opset1">
  <data shape="?,?,?,?" element_type="u8"/><output><port id="0" precision="U8"/></output></layer>
<layer id="1" name="kernel" type="Parameter" version="opset1">
  <data shape="?,?,?,?" element_type="i8"/><output><port id="0" precision="I8"/></output></layer>
<layer id="2" name="product" type="Convolution" version="{}">
  <data type_relax="true" input_data_types="f32,f32" output_data_types="f32"
    strides="1,1" dilations="1,1" pads_begin="0,0" pads_end="0,0" auto_pad="explicit"/>
  <input><port id="0"/><port id="1"/></input><output><port id="2" precision="FP32"/></output></layer>
<layer id="3" name="sums" type="Result" version="opset1"><input><port id="0"/></input></layer>
</layers><edges>
<edge from-layer="0" from-port="0" to-layer="2" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="2" to-port="1"/>
<edge from-layer="2" from-port="2" to-layer="3" to-port="0"/>
</edges></net>"""


def is_available() -> bool:
    return _graph() is not None


def int8_convolution(image: Node, kernel: Node, name: str) -> Node:
    """Of an unsigned image and a signed kernel, as float32."""
    node = core().read_model(_graph()).get_result().input_value(0).get_node()
    node.set_arguments([image.output(0), kernel.output(0)])
    node.set_friendly_name(name)
    node.validate_and_infer_types()
    return node


@cache
def _graph() -> bytes | None:
    # This loads the CPU's plugin, which brings the operation.
    core().get_versions("CPU")
    for graph in (_GRAPH.format(name).encode() for name in _SETS):
        try:
            core().read_model(graph)
        except RuntimeError:
            continue
        return graph
    return None
