//! Pairs of bones as CSV: the source's, then the target's.

use crate::error::{RetargetFault, Within, ensure};
use crate::sheet::{Sheet, cell, uncell};
use crate::{Result, limits};

const HEADER: [&str; 2] = ["source", "target"];
/// Starts a line that is no pair.
pub const COMMENT: &str = "# ";

/// The pairs in a map file. Its header is optional, and may put the columns in any order, among others.
///
/// # Errors
/// If a line has only one cell, or there are no pairs or more than a rig has bones.
pub fn read_map(bytes: &[u8]) -> Result<Vec<(String, String)>> {
    let is_pair = |(_, row): &(u64, Vec<String>)| !row[0].starts_with(COMMENT);
    let most = 2 * limits::BONES.most as usize;
    let mut rows = Vec::from_iter(Sheet::new(bytes).rows().filter(is_pair).take(most));
    let header = rows.iter().enumerate().find_map(|(place, (_, row))| {
        let [from, to] =
            HEADER.map(|title| row.iter().position(|it| it.eq_ignore_ascii_case(title)));
        Some((place + 1, [from?, to?]))
    });
    let (first, columns) = header.unwrap_or((0, [0, 1]));
    ensure!(rows.len() > first, RetargetFault::EmptyMap);
    limits::BONES.check((rows.len() - first) as u64)?;
    let pair = |(line, row): (u64, Vec<String>)| {
        let read = || -> Result<_> {
            ensure!(row.len() > 1, RetargetFault::NotAPair);
            let [from, to] = columns.map(|column| row.get(column).map_or("", String::as_str));
            Ok((uncell(from).into(), uncell(to).into()))
        };
        read().within(format_args!("line {line}"))
    };
    rows.drain(first..).map(pair).collect()
}

/// `pairs` under a header, as [`read_map`] reads them.
pub fn write_map(pairs: &[(String, String)]) -> Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(HEADER)?;
    for (from, to) in pairs {
        table.write_record([cell(from), cell(to)])?;
    }
    let bytes = table
        .into_inner()
        .map_err(csv::IntoInnerError::into_error)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bone_named_like_a_comment_keeps_its_pair() {
        let pairs = [("# 1".into(), "# 2".into())];
        let map = write_map(&pairs).unwrap() + "# a comment, and no pair\n";
        assert_eq!(read_map(map.as_bytes()).unwrap(), pairs);
    }
}
