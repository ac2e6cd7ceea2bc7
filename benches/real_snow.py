"""Time Blender's Real Snow add-on, with its defaults, on every mesh of a model but the one named `ground`.

    blender --background --factory-startup --python benches/real_snow.py -- MODEL.glb

Starting Blender and importing the model are not counted.
"""

import resource
import sys
import time

import bpy  # type: ignore[import-not-found]
import numpy

KIB_PER_GIB = 1 << 20


def import_buildings(path: str) -> int:
    """Select the model's buildings in an empty scene, and return how many there are."""
    # The importer of Blender 3.4 uses a name that NumPy 1.24 lacks.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.delete()
    bpy.ops.import_scene.gltf(filepath=path)
    for item in bpy.context.scene.objects:
        item.select_set(item.type == "MESH" and item.name != "ground")
    return len(bpy.context.selected_objects)


def main() -> None:
    buildings = import_buildings(sys.argv[-1])
    bpy.ops.preferences.addon_enable(module="real_snow")
    started = time.process_time()
    bpy.ops.snow.create()
    evaluated = bpy.context.evaluated_depsgraph_get()
    faces = sum(len(snow.evaluated_get(evaluated).data.polygons) for snow in bpy.data.collections["Snow"].objects)
    seconds = time.process_time() - started
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / KIB_PER_GIB
    print(f"{buildings} buildings: {seconds:.1f} CPU seconds, {memory:.1f} GiB, {faces} faces")


if __name__ == "__main__":
    main()
