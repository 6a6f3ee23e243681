//! Results on standard output; messages and progress on standard error.

use indicatif::{ProgressBar, ProgressFinish};
use ossicle_tools::text::{printable, shown};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

/// Writes one line of results, with nothing in it that a terminal would obey.
pub(crate) fn print(line: impl Display) -> io::Result<()> {
    print_as_is(printable(line))
}

/// A reader such as `head` may have all that it wants. The command goes on, for its exit status.
pub(crate) fn print_as_is(text: impl Display) -> io::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// Writes one message. If standard error is closed, there is nobody left to tell.
pub(crate) fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

/// Says each of `notes` about `path`.
pub(crate) fn mention(path: &Path, notes: impl IntoIterator<Item = impl Display>) {
    for note in notes {
        say(format_args!("{}: {note}", shown(path)));
    }
}

/// A bar that is shown only on a terminal, and gone when dropped.
pub(crate) fn progress_bar(steps: usize) -> ProgressBar {
    ProgressBar::new(steps as u64).with_finish(ProgressFinish::AndClear)
}
