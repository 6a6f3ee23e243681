//! The flags that the compressor and the editor set.

use ossicle::acl::Format;

pub(super) const HAS_SCALE: u32 = 1;
const UNIT_DEFAULT_SCALE: u32 = 1 << 1;
/// Every kind is quantised and rotations drop w, which is all that ACL's default decoder reads.
pub(super) const VARIABLE_FORMATS: u32 = 0b1111 << 2;
const IDENTITY_DEFAULTS: u32 = 1 << 9;
pub(super) const STRIPPED_KEYS: u32 = 1 << 10;
pub(super) const WRAPS: u32 = 1 << 30;
pub(super) const HAS_METADATA: u32 = 1 << 31;

/// The first version that can strip keys, and that has every width.
pub(super) const STRIPPING_VERSION: u16 = 9;

/// What ACL 2.1 writes by default.
pub(super) const QUANTIZED: Format = Format::new(
    10,
    UNIT_DEFAULT_SCALE | VARIABLE_FORMATS | IDENTITY_DEFAULTS,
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
