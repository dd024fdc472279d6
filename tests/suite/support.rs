//! Runs the real binary, in a folder of its own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_puzzle");

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// `puzzle run main.puz` on this source, with this standard input.
pub fn run(source: &str, input: impl AsRef<[u8]>) -> Outcome {
    run_with(source, input, &[])
}

pub fn run_with(source: &str, input: impl AsRef<[u8]>, flags: &[&str]) -> Outcome {
    Folder::with_source(source).puzzle(&[&["run", "main.puz"], flags].concat(), input)
}

/// A temporary folder.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn empty() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    /// A folder that holds `main.puz`.
    pub fn with_source(source: impl AsRef<[u8]>) -> Folder {
        let folder = Folder::empty();
        folder.write("main.puz", source);
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// A program to run here, with all three streams piped.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn spawn(&self, arguments: &[&str]) -> Child {
        self.command(BINARY).args(arguments).spawn().unwrap()
    }

    pub fn puzzle(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
        Outcome::of(self.spawn(arguments), input)
    }
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// -1 if a signal ended the process.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Feeds a child its input and waits for it.
    pub fn of(mut child: Child, input: impl AsRef<[u8]>) -> Outcome {
        let (stdin, input) = (child.stdin.take(), input.as_ref());
        let output = std::thread::scope(|scope| {
            // The child may rightly stop reading early.
            scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output().unwrap()
        });
        Outcome {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Asserts success and exactly this standard output.
    #[track_caller]
    pub fn prints(&self, expected: &str) -> &Outcome {
        assert_eq!((self.status, self.stdout.as_str()), (0, expected), "{}", self.stderr);
        self
    }

    /// Asserts this exit status, and that standard error holds `words`.
    #[track_caller]
    pub fn fails(&self, status: i32, words: &str) -> &Outcome {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self.says(words)
    }

    /// Asserts that standard error holds `words`.
    #[track_caller]
    pub fn says(&self, words: &str) -> &Outcome {
        assert!(self.stderr.contains(words), "no {words:?} in:\n{}", self.stderr);
        self
    }
}
