"""python edit_and_add.py IN.glb OUT.glb ACTION BONE: turns a bone in one action, and adds another."""

import sys

import bpy
from mathutils import Quaternion

source, target, edited_action, bone_name = sys.argv[-4:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = 30
bpy.ops.import_scene.gltf(filepath=source)
armature: bpy.types.Object = bpy.data.objects["Armature"]
bone: bpy.types.PoseBone = armature.pose.bones[bone_name]


def key_turn(frame: int, radians: float) -> None:
    """Turns the bone about its own X axis from where it is on that frame, and keys it."""
    bpy.context.scene.frame_set(frame)
    bone.rotation_quaternion @= Quaternion((1, 0, 0), radians)
    bone.keyframe_insert("rotation_quaternion", frame=frame)


action: bpy.types.Action = bpy.data.actions[edited_action]
armature.animation_data.action = action
armature.animation_data.action_slot = action.slots[0]
for frame in range(int(action.frame_range[1]) + 1):
    key_turn(frame, 1.2)

armature.animation_data.action = bpy.data.actions.new("attack")
for each in armature.pose.bones:
    each.matrix_basis.identity()
for frame, radians in [(0, 0.0), (8, 1.6), (20, -1.6)]:
    key_turn(frame, radians)

bpy.ops.export_scene.gltf(filepath=target)
