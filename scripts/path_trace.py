#!/usr/bin/env python3
"""Path-trace a .glb with Mitsuba 3, as the truth for snowcity's light (pip install 'mitsuba<3.10').

    snowcity bake town.toml --with-scene -o snowy.glb
    path_trace.py snowy.glb truth.exr --eye 0,2,9 --target 0,2,0 --environment sky.hdr

Every surface is matte, in its base colour factor, and emits its emissive factor; textures are ignored.
Point lights come from KHR_lights_punctual. Units and the environment's orientation are those of docs/light.md.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mitsuba as mi  # type: ignore[import-not-found,unused-ignore]
import numpy as np
from gltf_io import Json, Reader, node_matrix
from numpy.typing import NDArray

mi.set_variant("scalar_rgb")


def placed_nodes(model: Reader) -> Iterator[tuple[Json, NDArray[Any]]]:
    """Each node with its world matrix, once for each of its instances."""
    stack = [(index, np.eye(4)) for index in model.json["scenes"][model.json.get("scene", 0)]["nodes"]]
    while stack:
        index, parent = stack.pop()
        node = model.json["nodes"][index]
        world = parent @ node_matrix(node)
        stack += [(child, world) for child in node.get("children", [])]
        instancing = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
        columns = {name.lower(): model.accessor(accessor) for name, accessor in instancing.items()}
        for row in zip(*columns.values()) if columns else [()]:
            yield node, world @ node_matrix(dict(zip(columns, row)))


def rgb(value: NDArray[Any] | list[float]) -> Json:
    return {"type": "rgb", "value": [float(x) for x in value[:3]]}


def shape(model: Reader, primitive: Json, world: NDArray[Any]) -> "mi.Mesh":
    material = model.json["materials"][primitive["material"]] if "material" in primitive else {}
    colour = material.get("pbrMetallicRoughness", {}).get("baseColorFactor", [1, 1, 1])
    strength = material.get("extensions", {}).get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
    properties = mi.Properties()
    properties["bsdf"] = mi.load_dict({"type": "twosided", "both": {"type": "diffuse", "reflectance": rgb(colour)}})
    if any(emissive := np.multiply(material.get("emissiveFactor", [0, 0, 0]), strength)):
        properties["emitter"] = mi.load_dict({"type": "area", "radiance": rgb(emissive)})
    points = model.accessor(primitive["attributes"]["POSITION"]) @ world[:3, :3].T + world[:3, 3]
    faces = (model.accessor(primitive["indices"]) if "indices" in primitive else np.arange(len(points))).reshape(-1, 3)
    mesh = mi.Mesh("mesh", len(points), len(faces), props=properties)
    buffers = mi.traverse(mesh)
    buffers["vertex_positions"] = points.astype("f4").ravel()
    buffers["faces"] = (faces[:, ::-1] if np.linalg.det(world) < 0 else faces).astype("u4").ravel()
    buffers.update()
    return mesh


def contents(model: Reader) -> Iterator["mi.Mesh | Json"]:
    for node, world in placed_nodes(model):
        if "mesh" in node:
            yield from (shape(model, primitive, world) for primitive in model.json["meshes"][node["mesh"]]["primitives"])
        if lamp := node.get("extensions", {}).get("KHR_lights_punctual"):
            light = model.json["extensions"]["KHR_lights_punctual"]["lights"][lamp["light"]]
            if light["type"] != "point":
                sys.exit(f"error: {light['type']} lights are not supported")
            intensity = np.multiply(light.get("color", [1, 1, 1]), light.get("intensity", 1))
            yield {"type": "point", "position": world[:3, 3].tolist(), "intensity": rgb(intensity)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scene", type=Path)
    parser.add_argument("output", type=Path)
    for point in "--eye", "--target":
        parser.add_argument(point, required=True, type=lambda text: [float(x) for x in text.split(",")])
    parser.add_argument("--fov", type=float, default=60)
    parser.add_argument("--size", default="640x360", type=lambda text: [int(x) for x in text.split("x")])
    parser.add_argument("--samples", type=int, default=64)
    parser.add_argument("--environment", type=Path, required=True)
    args = parser.parse_args()

    transform = mi.ScalarTransform4f()
    film = {"type": "hdrfilm", "width": args.size[0], "height": args.size[1], "rfilter": {"type": "box"}}
    scene = {
        "type": "scene",
        "integrator": {"type": "path", "max_depth": 24},
        "camera": {"type": "perspective", "fov": args.fov, "fov_axis": "y", "far_clip": 1e6, "film": film,
                   "to_world": transform.look_at(args.eye, args.target, [0, 1, 0])},
        "sky": {"type": "envmap", "filename": str(args.environment), "to_world": transform.rotate([0, 1, 0], 180)},
    } | {f"part{index}": part for index, part in enumerate(contents(Reader(args.scene)))}
    mi.Bitmap(mi.render(mi.load_dict(scene), spp=args.samples)).write(str(args.output))


if __name__ == "__main__":
    main()
