#!/usr/bin/env python3
"""Write a 3D Tiles tileset of buildings that all differ, and a scene file that flies over it.

    make_tileset.py FOLDER --side 20
    snowcity bench FOLDER/flight.toml --camera flight --gpu-memory 256

The tileset has side x side tiles, each of 2,500 buildings on a ground of its own. Needs numpy.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from gltf_io import Json, Writer
from make_unique_city import (
    LOT,
    add_buildings,
    add_ground,
    positive,
    random_buildings,
    set_on_lots,
)

LOTS_ACROSS = 50
TILE_SIZE = LOTS_ACROSS * LOT
HALF_HEIGHT = 150.0
FLIGHT_HEIGHT = 150.0
FLIGHT_SPEED = 300.0


def volume(x: float, z: float, reach: float) -> Json:
    """In a tileset Z is up, and Y is glTF's -Z."""
    return {"box": [x, -z, 0, reach, 0, 0, 0, reach, 0, 0, 0, HALF_HEIGHT]}


def write_tile(path: Path, x: float, z: float, seed: int) -> Json:
    count = LOTS_ACROSS**2
    places = np.stack(np.divmod(np.arange(count), LOTS_ACROSS), 1)
    lots = (places + 0.5) * LOT - TILE_SIZE / 2 + [x, z]
    random = np.random.default_rng(seed)
    tile = Writer()
    add_buildings(tile, set_on_lots(random, random_buildings(random, count), lots), np.zeros(count, int), False)
    add_ground(tile, TILE_SIZE / 2, False, (x, z))
    tile.save(path)
    return {"boundingVolume": volume(x, z, TILE_SIZE / 2), "geometricError": 0, "content": {"uri": path.name}}


def flight(reach: float) -> str:
    """From one corner to the opposite one."""

    def pose(prefix: str, along: float) -> str:
        eye = [along, FLIGHT_HEIGHT, along]
        target = [along + 300, 0, along + 300]
        return f"{prefix}eye = {eye}\n{prefix}target = {target}\n"

    seconds = 2 * reach * 2**0.5 / FLIGHT_SPEED
    return (
        f'[[model]]\nfile = "tileset.json"\n\n[camera.flight]\n{pose("", -reach)}\n'
        f"[[keyframe]]\ntime = {seconds}\n{pose('camera.flight.', reach)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--side", type=positive, default=4)
    args = parser.parse_args()

    args.folder.mkdir(parents=True, exist_ok=True)
    reach = args.side * TILE_SIZE / 2
    middles = [(index + 0.5) * TILE_SIZE - reach for index in range(args.side)]
    places = [(x, z) for z in middles for x in middles]
    tiles = [write_tile(args.folder / f"{seed}.glb", x, z, seed) for seed, (x, z) in enumerate(places)]
    root = {"boundingVolume": volume(0, 0, reach), "geometricError": reach, "refine": "ADD", "children": tiles}
    tileset = {"asset": {"version": "1.1"}, "geometricError": reach, "root": root}
    (args.folder / "tileset.json").write_text(json.dumps(tileset))
    (args.folder / "flight.toml").write_text(flight(0.8 * reach))
    print(f"{args.folder}: {len(tiles)} tiles, {len(tiles) * LOTS_ACROSS**2} buildings")


if __name__ == "__main__":
    main()
