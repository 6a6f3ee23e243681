//! What goes wrong in reading and writing glTF.

/// The detail of a [`Cause::Gltf`](super::Cause::Gltf).
#[derive(Clone, Debug, PartialEq, displaydoc::Display)]
#[non_exhaustive]
pub enum GltfFault {
    /// the file ends inside its header
    CutHeader,
    /// the file ends inside the chunk at byte {0}
    CutChunk(usize),
    /// no JSON chunk at byte 12
    NoJson,
    /// not glTF 2.0 JSON in UTF-8: {0}
    BadJson(String),
    /// this is glTF {0}, and only glTF 2 is read
    ContainerVersion(usize),
    /// its glTF version is {0:?}, and only 2.0 is read
    Version(String),
    /// it requires the extension {0}, which is not read: save it without that
    NeedsExtension(String),
    /// {0} is not a whole number of zero or more
    NotWhole(f64),
    /// its {0} data is broken: {1}
    BadCompression(&'static str, String),
    /// there is no {0} {1}
    NoSuchItem(&'static str, usize),
    /// it has no data
    NoData,
    /// its data URI is not base64
    BadDataUri,
    /// only files inside the glTF file's own folder are loaded
    OutsideFolder,
    /// node {0} has two parents
    TwoParents(usize),
    /// node {0}: {1}
    BadNode(usize, ossicle_encoders::Cause),
    /// it has fewer inverse bind matrices than joints
    TooFewMatrices,
    /// {0} is not a component type
    ComponentType(usize),
    /// it is {0}, not {1}
    WrongShape(String, String),
    /// it claims {0} elements, more than the buffers hold
    ClaimsTooMuch(usize),
    /// element {0} is not a finite number
    NotFinite(usize),
    /// it has too many sparse values
    TooManySparseValues,
    /// sparse index {0} is past its end
    SparseIndex(f32),
    /// buffer view {0} runs past its buffer
    ViewOverruns(usize),
    /// it runs past buffer view {0}
    AccessorOverruns(usize),
    /// it has no keys
    NoKeys,
    /// its key times go backwards
    KeysOutOfOrder,
    /// it has {0} key times and {1} values
    KeyCountsDiffer(usize, usize),
    /// a rotation is all zeros
    ZeroRotation,
    /// two animations move `{0}` differently, so they are not parts of one motion: choose the parts with --clip
    CannotJoin(String),
    /// {0} and POSITION differ in length
    AttributeLength(String),
    /// an index is past its {0} vertices
    IndexOverruns(usize),
    /// it has no nodes
    NoBones,
    /// {0:?} is out of range for glTF's 32-bit floats
    OutOfRange(Vec<f64>),
    /// at {0:e} frames a second, glTF cannot tell the frames apart
    RateTooHigh(f64),
}
