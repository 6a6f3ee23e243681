//! The numbers of chunks, and of the fields (mini-chunks) inside some of them.

macro_rules! ids {
    ($($name:ident = $id:literal: $meaning:literal,)*) => {$(
        #[doc = $meaning]
        pub const $name: u32 = $id;
    )*};
}

ids! {
    CLIP = 0x1000: "The container that is a whole `.ala` file.",
    HEADER = 0x1001: "The fields of a clip.",
    BONE = 0x1002: "The container of one animated bone.",
    BONE_HEADER = 0x1003: "The fields of an animated bone.",
    TRANSLATIONS = 0x1004: "A bone's translation keys, in format 1.",
    SCALES = 0x1005: "A bone's scale keys, in format 1.",
    ROTATIONS = 0x1006: "A bone's rotation keys or its one rotation, in format 1.",
    VISIBILITY = 0x1007: "A bone's visibility bits.",
    STEPS = 0x1008: "A bone's step bits.",
    ROTATION_POOL = 0x1009: "Every rotation key, in format 2.",
    TRANSLATION_POOL = 0x100A: "Every translation key, in format 2.",
    SCALE_POOL = 0x100B: "Every scale key, in format 2.",

    FRAME_COUNT = 1: "In [`HEADER`]: the number of frames.",
    RATE = 2: "In [`HEADER`]: frames a second.",
    BONE_COUNT = 3: "In [`HEADER`]: the number of bones.",
    ROTATION_WIDTH = 11: "In [`HEADER`]: words in a row of the rotation pool.",
    TRANSLATION_WIDTH = 12: "In [`HEADER`]: words in a row of the translation pool.",
    SCALE_WIDTH = 13: "In [`HEADER`]: words in a row of the scale pool.",

    NAME = 4: "In [`BONE_HEADER`]: the bone's name.",
    INDEX = 5: "In [`BONE_HEADER`]: the bone's number in the model.",
    TRANSLATION_OFFSET = 6: "In [`BONE_HEADER`]: the translation of a key of zero.",
    TRANSLATION_STEP = 7: "In [`BONE_HEADER`]: the translation that a unit of a key adds.",
    SCALE_OFFSET = 8: "In [`BONE_HEADER`]: the scale of a key of zero.",
    SCALE_STEP = 9: "In [`BONE_HEADER`]: the scale that a unit of a key adds.",
    FLAG = 10: "In [`BONE_HEADER`]: a flag that playback does not need.",
    TRANSLATION_SLOT = 14: "In [`BONE_HEADER`]: the bone's column in the translation pool.",
    SCALE_SLOT = 15: "In [`BONE_HEADER`]: the bone's column in the scale pool.",
    ROTATION_SLOT = 16: "In [`BONE_HEADER`]: the bone's column in the rotation pool.",
    DEFAULT_ROTATION = 17: "In [`BONE_HEADER`]: the rotation of a bone with no rotation slot.",

    SKELETON = 0x200: "The container that starts an `.alo` file.",
    SKELETON_HEADER = 0x201: "A model's bone count.",
    MODEL_BONE = 0x202: "The container of one bone of a model.",
    MODEL_BONE_NAME = 0x203: "A model bone's name.",
    OLD_BIND_POSE = 0x205: "As [`BIND_POSE`], without the billboard mode.",
    BIND_POSE = 0x206: "A model bone's parent, visibility, billboard mode and matrix.",
    MESH = 0x400: "The container of one mesh.",
    MESH_NAME = 0x401: "A mesh's name.",
    MESH_HEADER = 0x402: "A mesh's sub-mesh count, bounds and flags.",
    CONNECTIONS = 0x600: "The container that ties objects to bones.",
    CONNECTION_COUNTS = 0x601: "How many objects and effects are tied to bones.",
    CONNECTION = 0x602: "The fields that tie one object to a bone.",
    LIGHT = 0x1300: "The container of one light.",
    GEOMETRY = 0x1_0000: "The container of a sub-mesh's triangles.",
    GEOMETRY_HEADER = 0x1_0001: "A sub-mesh's vertex and triangle counts.",
    VERTEX_FORMAT = 0x1_0002: "The name of the vertex format that the game converts to.",
    TRIANGLES = 0x1_0004: "Three vertex numbers for each triangle.",
    OLD_VERTICES = 0x1_0005: "Vertices of 128 bytes.",
    PALETTE = 0x1_0006: "The model bones that a skinned sub-mesh uses.",
    VERTICES = 0x1_0007: "Vertices of 144 bytes.",
    MATERIAL = 0x1_0100: "The container of a sub-mesh's shader and its parameters.",
    SHADER = 0x1_0101: "The shader's name.",
    TEXTURE_PARAMETER = 0x1_0105: "The fields of a shader parameter that names a texture.",
    VECTOR_PARAMETER = 0x1_0106: "The fields of a shader parameter of four floats.",

    CONNECTED_OBJECT = 2: "In [`CONNECTION`]: the number of a mesh or light.",
    CONNECTED_BONE = 3: "In [`CONNECTION`]: the number of a bone.",
    PARAMETER_NAME = 1: "In a shader parameter: its name.",
    PARAMETER_VALUE = 2: "In a shader parameter: its value.",
}
