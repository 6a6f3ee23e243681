"""python round_trip.py JOBS.json: imports, perhaps edits, and exports each job's file."""

import json
import sys
from typing import Optional, TypedDict

import bpy
from mathutils import Quaternion


class Edit(TypedDict):
    clip: str
    bone: str
    radians: float


class Job(TypedDict):
    input: str
    output: str
    fps: int
    bone_directions: str
    export_settings: dict[str, bool]
    edit: Optional[Edit]


def turn_about_x(edit: Edit) -> None:
    """Turns one bone about its own X axis on every key of one action."""
    action = next(action for action in bpy.data.actions if action.name.startswith(edit["clip"]))
    path = f'pose.bones["{edit["bone"]}"].rotation_quaternion'
    channels = action.layers[0].strips[0].channelbags
    curves = [curve for bag in channels for curve in bag.fcurves if curve.data_path == path]
    assert [curve.array_index for curve in curves] == [0, 1, 2, 3]
    for keys in zip(*(curve.keyframe_points for curve in curves)):
        turned = Quaternion([key.co.y for key in keys]) @ Quaternion((1, 0, 0), edit["radians"])
        for key, value in zip(keys, turned):
            key.co.y = value


def run(job: Job) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = job["fps"]
    bpy.ops.import_scene.gltf(filepath=job["input"], bone_heuristic=job["bone_directions"])
    if job["edit"]:
        turn_about_x(job["edit"])
    bpy.ops.export_scene.gltf(filepath=job["output"], export_format="GLB", **job["export_settings"])


with open(sys.argv[-1], encoding="utf-8") as jobs:
    for each in json.load(jobs):
        run(each)
