//! The flags that the compressor and the editor set.

use ossicle::acl::Format;

/// With both bits clear, rotations are four floats.
pub(super) const QUANTIZED_ROTATION: u32 = Format::VARIABLE_ROTATION | Format::DROPS_W;

/// The first version that can strip keys, and that has every width.
pub(super) const STRIPPING_VERSION: u16 = 9;

/// What ACL 2.1 writes by default.
pub(super) const QUANTIZED: Format = Format::new(
    10,
    Format::UNIT_DEFAULT_SCALE
        | Format::VARIABLE_VECTORS
        | QUANTIZED_ROTATION
        | Format::IDENTITY_DEFAULTS,
);

/// Setting and clearing flags.
pub(super) trait Switch {
    fn with(self, flags: u32, is_set: bool) -> Self;
}

impl Switch for Format {
    fn with(self, flags: u32, is_set: bool) -> Self {
        let others = self.flags() & !flags;
        Self::new(self.version(), if is_set { others | flags } else { others })
    }
}
