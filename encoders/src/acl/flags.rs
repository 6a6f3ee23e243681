//! The flags that the compressor and the editor set.

use ossicle::acl::Format;

/// Every kind is quantised and rotations drop w, which is all that ACL's default decoder reads.
pub(super) const VARIABLE_FORMATS: u32 =
    Format::VARIABLE_VECTORS | Format::VARIABLE_ROTATION | Format::DROPS_W;

/// The first version that can strip keys, and that has every width.
pub(super) const STRIPPING_VERSION: u16 = 9;

/// What ACL 2.1 writes by default.
pub(super) const QUANTIZED: Format = Format::new(
    10,
    Format::UNIT_DEFAULT_SCALE | VARIABLE_FORMATS | Format::IDENTITY_DEFAULTS,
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
