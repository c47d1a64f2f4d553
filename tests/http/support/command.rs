//! Running the binary to its end.

use std::env;
use std::io::{Seek, Write};
use std::process::Command;

/// The binary, deaf to the settings of whoever runs the tests.
pub(crate) fn kharman(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kharman"));
    for (name, _) in env::vars().filter(|(name, _)| name.starts_with("KHARMAN_")) {
        command.env_remove(name);
    }
    command.args(args);
    command
}

/// What a command printed, and its exit code.
#[derive(Debug)]
pub(crate) struct Run {
    code: Option<i32>,
    pub(crate) output: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let done = command.output().unwrap();
        let output = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
        Self { code: done.status.code(), output }
    }

    /// Runs the binary with `input` as its standard input.
    pub(crate) fn fed(args: &[&str], input: impl AsRef<[u8]>) -> Self {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        file.rewind().unwrap();
        Self::of(kharman(args).stdin(file))
    }

    #[track_caller]
    pub(crate) fn ends(self, code: i32, saying: &str) -> Self {
        assert!(self.code == Some(code) && self.output.contains(saying), "{saying:?}: {self:?}");
        self
    }
}
