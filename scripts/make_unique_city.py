#!/usr/bin/env python3
"""Write a city in which no two buildings share a mesh, as exports of real cities are.

    make_unique_city.py city.glb --buildings 100000 [--per-mesh 2500] [--normals]

Each building is two gabled wings and a chimney (42 triangles, about a survey's LoD2) on rolling
ground. Buildings are merged into square tiles; --per-mesh 1 gives each its own mesh and node.
--normals writes three vertices with normals for every triangle, as many converters do; the Bevy peer
needs it. The cameras are street, skyline and aerial. Needs numpy.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from gltf_io import Json, Writer
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# In metres.
LOT, STREET, GROUND_STEP = 20.0, 12.0, 10.0
FOUNDATION_DEPTH, CHIMNEY_HALF_WIDTH, CHIMNEY_RISE = 2.0, 0.4, 0.8
LOTS_PER_BLOCK = 4

WALL_COLOUR, ROOF_COLOUR, GROUND_COLOUR = (0.6, 0.45, 0.3, 1), (0.35, 0.1, 0.06, 1), (0.12, 0.13, 0.1, 1)

# A gabled box: four corners on the ground, four at the eaves, and the two ends of the ridge.
SQUARE = ((-1, -1), (1, -1), (1, 1), (-1, 1))
CORNERS = np.array([[x, y, z] for y in (0, 1) for x, z in SQUARE] + [[0, 1, -1], [0, 1, 1]])
RIDGE = slice(8, 10)
WALLS = np.array([
    [1, 0, 4], [1, 4, 5], [2, 1, 5], [2, 5, 6], [3, 2, 6], [3, 6, 7], [0, 3, 7], [0, 7, 4], [5, 4, 8], [7, 6, 9],
])
ROOF = np.array([[4, 7, 9], [4, 9, 8], [6, 5, 8], [6, 8, 9]])
# The boxes of a building.
HOUSE, WING, CHIMNEY = 0, 1, 2


def ground_height(x: Floats, z: Floats) -> Floats:
    hills = 25 * np.sin(x / 700) * np.sin(z / 900)
    bumps = 3 * np.sin(x / 110) * np.sin(z / 130)
    return np.asarray(hills + bumps)


def random_buildings(random: np.random.Generator, count: int) -> Floats:
    """The corners of each building's three boxes, around the origin: buildings x 3 x 10 x 3."""
    between = random.uniform
    eaves = 4 + random.gamma(2, 3, count)
    chimney = np.full(count, CHIMNEY_HALF_WIDTH)
    half_x = np.stack([between(3, 5, count), between(2, 3.5, count), chimney], 1)
    half_z = np.stack([between(5, 8, count), between(3, 5, count), chimney], 1)
    ridge = half_x * between(0.1, 1.0, (count, 1))
    wing_eaves = eaves * between(0.5, 0.9, count)
    chimney_top = eaves + ridge[:, HOUSE] + CHIMNEY_RISE
    height = np.stack([eaves, wing_eaves, chimney_top], 1) + FOUNDATION_DEPTH

    points: Floats = CORNERS * np.stack([half_x, height, half_z], -1)[:, :, None]
    points[:, :, RIDGE, 1] += ridge[..., None]
    # The wing stands at a right angle to the house, and the chimney somewhere along its ridge.
    points[:, WING] = points[:, WING][..., ::-1] * [1, 1, -1]
    points[:, WING, :, 0] += half_x[:, HOUSE, None]
    points[:, CHIMNEY, :, 2] += between(-3, 3, (count, 1))
    return points


def set_on_lots(random: np.random.Generator, buildings: Floats, lots: Floats) -> Floats:
    """Turns each building roughly toward one of the streets, and moves it to its lot's x and z."""
    count = len(lots)
    yaw = (random.integers(4, size=count) * np.pi / 2 + random.uniform(-0.15, 0.15, count))[:, None, None]
    x, y, z = np.moveaxis(buildings, -1, 0)
    turned = np.stack([x * np.cos(yaw) + z * np.sin(yaw), y, z * np.cos(yaw) - x * np.sin(yaw)], -1)
    lot_x, lot_z = lots.T
    feet = np.stack([lot_x, ground_height(lot_x, lot_z) - FOUNDATION_DEPTH, lot_z], 1)
    return np.asarray(turned + feet[:, None, None])


def primitive(city: Writer, points: Floats, indices: Integers, material: int, has_normals: bool) -> Json:
    if not has_normals:
        return city.primitive(indices, material, POSITION=points)
    corners = points[indices.reshape(-1, 3)]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals = np.repeat(normals / np.linalg.norm(normals, axis=1, keepdims=True), 3, 0)
    return city.primitive(np.arange(indices.size), material, POSITION=corners.reshape(-1, 3), NORMAL=normals)


def add_buildings(city: Writer, buildings: Floats, tiles: Integers, has_normals: bool) -> None:
    """Adds a mesh for all the buildings that have the same number in `tiles`."""
    parts = (WALLS, city.material(WALL_COLOUR)), (ROOF, city.material(ROOF_COLOUR))
    order = np.argsort(tiles, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(tiles[order])) + 1):
        points = buildings[members].reshape(-1, 3)
        centre = points.mean(0)
        first_corners = np.arange(0, len(points), len(CORNERS))[:, None, None]
        primitives = [
            primitive(city, points - centre, first_corners + faces, material, has_normals)
            for faces, material in parts
        ]
        city.root({"mesh": city.add("meshes", {"primitives": primitives}), "translation": centre.tolist()})


def add_ground(city: Writer, reach: float, has_normals: bool, middle: tuple[float, float] = (0, 0)) -> None:
    cells = int(2 * reach / GROUND_STEP)
    steps = np.linspace(-reach, reach, cells + 1)
    x, z = np.meshgrid(steps + middle[0], steps + middle[1], indexing="ij")
    points = np.stack([x, ground_height(x, z), z], -1).reshape(-1, 3)
    row = cells + 1
    first = (np.arange(cells)[:, None] * row + np.arange(cells)).ravel()
    indices = np.stack([first, first + 1, first + row, first + 1, first + row + 1, first + row], 1)
    ground = primitive(city, points, indices, city.material(GROUND_COLOUR), has_normals)
    city.root({"name": "ground", "mesh": city.add("meshes", {"name": "ground", "primitives": [ground]})})


def add_cameras(city: Writer, reach: float) -> None:
    x, z = 0.6 * reach, 0.8 * reach
    hill = float(ground_height(np.array(x), np.array(z)))
    city.camera("street", (0, 1.7, 0), (12, 8, -100))
    city.camera("skyline", (x, hill + 90, z), (x - 200, hill + 10, z - 300))
    city.camera("aerial", (0.75 * reach, 0.8 * reach, reach), (0.1 * reach, 0, 0.2 * reach))


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("--buildings", type=positive, default=10_000)
    parser.add_argument("--per-mesh", type=positive, default=2500)
    parser.add_argument("--normals", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    side = int(np.ceil(np.sqrt(args.buildings)))
    places = np.stack(np.divmod(np.arange(args.buildings), side), 1)
    tiles = (places // round(args.per_mesh**0.5)) @ [side, 1]
    # Two streets cross at the origin.
    centred = places - side // 2
    lots = (centred + 0.5) * LOT + (centred // LOTS_PER_BLOCK + 0.5) * STREET
    reach = float(np.abs(lots).max()) + LOT
    random = np.random.default_rng(args.seed)
    buildings = set_on_lots(random, random_buildings(random, args.buildings), lots)

    city = Writer()
    add_buildings(city, buildings, tiles, args.normals)
    add_ground(city, reach, args.normals)
    add_cameras(city, reach)
    try:
        city.save(args.output)
    except (OSError, OverflowError) as error:
        sys.exit(f"error: {error}")
    print(f"{args.output}: {args.buildings} buildings, {len(city.json['meshes'])} meshes")


if __name__ == "__main__":
    main()
