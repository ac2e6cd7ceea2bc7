#!/usr/bin/env python3
"""Compare snowcity's light with Mitsuba's on a street, an underpass and a room (pip install 'mitsuba<3.10' numpy).

    scripts/versus_mitsuba.py target/light

The folder keeps the scenes and Mitsuba's pictures, which take minutes. Errors are those of the means of 8x8 pixels.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import mitsuba as mi  # type: ignore[import-not-found,unused-ignore]
import numpy as np
from gltf_io import Writer
from numpy.typing import NDArray

Pixels = NDArray[Any]
Triple = Sequence[float]

ROOT = Path(__file__).resolve().parents[1]
SIZE = "256x144"
BLOCK = 8
TRUTH_SAMPLES = 1024
# A block that is darker than this share of the picture's mean counts as that bright.
DARKEST_SHARE = 0.02

WHITE, BRICK, GREEN, GREY = (0.85, 0.85, 0.85), (0.55, 0.2, 0.12), (0.2, 0.45, 0.25), (0.45, 0.45, 0.45)
BOXES = [
    ((-60, -1, -60), (60, 0, 60), WHITE),
    # A street along z, and a bridge over it.
    ((-14, 0, -30), (-4, 11, 10), BRICK), ((4, 0, -30), (14, 8, -6), GREEN), ((4, 0, -3), (14, 13, 10), GREY),
    ((-4, 3, -24), (4, 4, -14), GREY), ((-1, 0, -20), (0.5, 1.2, -18), BRICK),
    # A room with a window toward +z, and a table.
    ((25.8, 0, -3.2), (26, 3, 3.2), WHITE), ((32, 0, -3.2), (32.2, 3, 3.2), BRICK), ((26, 0, -3.2), (32, 3, -3), WHITE),
    ((26, 0, 3), (28, 3, 3.2), WHITE), ((30, 0, 3), (32, 3, 3.2), WHITE), ((28, 0, 3), (30, 1, 3.2), WHITE),
    ((28, 2.4, 3), (30, 3, 3.2), WHITE), ((25.8, 3, -3.2), (32.2, 3.2, 3.2), WHITE), ((26, 0, -3), (32, 0.05, 3), GREY),
    ((29.5, 0.05, 0), (31, 0.8, 1), GREEN),
]
# Position, candela and colour.
LAMPS = [((-2.5, 4, 0), 40, (1, 0.7, 0.4)), ((2.5, 2.5, -17), 10, (0.6, 0.8, 1)), ((28, 2.4, -1), 3, (1, 0.9, 0.7)),
         ((30, 3, 7), 40, (1, 0.7, 0.4))]
VIEWS = {"street": ("1,1.7,9", "0,3,-10"), "underpass": ("2,1.6,-12", "-1,1.2,-22"), "room": ("26.5,1.6,-2.6", "31,1,2")}


def write_town(path: Path, has_lamps: bool) -> None:
    model = Writer()
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    indices = [(a, b, c, a, c, d) for a, b, c, d in faces]
    for low, high, colour in BOXES:
        corners = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
        material = model.material((*colour, 1))
        model.json["materials"][material]["pbrMetallicRoughness"]["roughnessFactor"] = 1
        model.root({"mesh": model.add("meshes", {"primitives": [model.primitive(indices, material, POSITION=corners)]})})
    if has_lamps:
        lights = [{"type": "point", "intensity": candela, "color": colour} for _, candela, colour in LAMPS]
        model.json |= {"extensionsUsed": ["KHR_lights_punctual"], "extensions": {"KHR_lights_punctual": {"lights": lights}}}
        for index, (position, _, _) in enumerate(LAMPS):
            model.root({"translation": position, "extensions": {"KHR_lights_punctual": {"light": index}}})
    model.save(path)


def write_sky(path: Path, light: str) -> None:
    pixels = np.full((256, 512, 3), {"even": 1, "sun": (0.15, 0.25, 0.45), "lamps": 0}[light], dtype="f4")
    if light == "sun":
        pixels[78:82, 470:474] = (2400, 2200, 1800)
    mi.Bitmap(pixels).write(str(path))


def read_linear(path: Path) -> Pixels:
    bitmap: Any = mi.Bitmap(str(path))
    names = [field.name for field in bitmap.struct_()]
    return np.array(bitmap, dtype="f8")[:, :, [names.index(name) for name in "RGB"]]


def errors(picture: Pixels, truth: Pixels) -> tuple[float, float]:
    """The mean and the 95th percentile, in percent."""
    ours, true = (it.reshape(len(it) // BLOCK, BLOCK, -1, BLOCK, 3).mean(axis=(1, 3)) for it in (picture, truth))
    relative = np.abs(ours - true).mean(axis=2) / np.maximum(true.mean(axis=2), DARKEST_SHARE * true.mean())
    return 100 * float(relative.mean()), 100 * float(np.percentile(relative, 95))


def timed(*command: object) -> float:
    started = time.perf_counter()
    subprocess.run([str(word) for word in command], cwd=ROOT, check=True, capture_output=True)
    return time.perf_counter() - started


def compare(folder: Path, view: str, light: str, snowcity: Path) -> str:
    town, sky, stem = folder / f"town-{light}.glb", folder / f"{light}.exr", folder / f"{view}-{light}"
    write_town(town, light == "lamps")
    write_sky(sky, light)
    eye, target = VIEWS[view]
    lens = [f"--eye={eye}", f"--target={target}", "--fov=60", f"--size={SIZE}"]

    def path_trace(output: Path, samples: int) -> float:
        script = Path(__file__).with_name("path_trace.py")
        return timed(sys.executable, script, town, output, *lens, "--environment", sky, "--samples", samples)

    truth_file, other = Path(f"{stem}-truth.exr"), Path(f"{stem}-mitsuba.exr")
    if not truth_file.exists():
        path_trace(truth_file, TRUTH_SAMPLES)
    truth = read_linear(truth_file)

    scene = Path(f"{stem}.toml")
    scene.write_text(f'[[model]]\nfile = "{town.name}"\n[snow]\nmodel = "none"\n'
                     f'[light]\nenvironment = "{sky.name}"\n'
                     f"[camera.main]\neye = [{eye}]\ntarget = [{target}]\nfov = 60\n")
    seconds = timed(snowcity, "render", scene, f"--size={SIZE}", "--samples=64", "-o", f"{stem}.exr")
    mean, worst = errors(read_linear(Path(f"{stem}.exr")), truth)

    timed("cargo", "bench", "--bench", "settled_frame", "--", scene, *SIZE.split("x"), f"{stem}-frame.exr")
    in_motion, _ = errors(read_linear(Path(f"{stem}-frame.exr")), truth)

    samples = 1
    while (its_seconds := path_trace(other, samples)) and errors(read_linear(other), truth)[0] > mean and samples < 256:
        samples *= 2
    return f"| {view} | {light} | {mean:.1f} | {worst:.1f} | {in_motion:.1f} | {seconds:.1f} | {its_seconds:.1f} ({samples}) |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    mi.set_variant("scalar_rgb")
    timed("cargo", "build", "--release")
    print("| View | Light | Mean % | p95 % | Real time, mean % | Seconds | Mitsuba's seconds (samples) |")
    for view in VIEWS:
        for light in "even", "sun", "lamps":
            print(compare(args.folder.resolve(), view, light, ROOT / "target" / "release" / "snowcity"), flush=True)


if __name__ == "__main__":
    main()
