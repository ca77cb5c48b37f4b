//! The commands that take a listing on to machine code: the driver's own, on files of our naming.

use super::Driver;
use super::jobs::Jobs;

/// A command that reads one file, and writes another or prints.
#[derive(Clone, Debug, Hash)]
pub struct Tool {
    pub name: &'static str,
    pub command: Vec<String>,
    pub input: &'static str,
    pub output: Option<&'static str>,
}

const PTX: &str = "a.ptx";
const GCN: &str = "a.s";
const OBJECT: &str = "a.o";
const CODE_OBJECT: &str = "a.out";

/// For AMD the compiler assembles by itself. With this the driver shows an assembler's job.
pub const APART: &str = "-save-temps";

/// Line information brings labels that nothing names, and at `-O0` ptxas ends a basic block at each.
/// This does to the listing what [`without_line_labels`] does.
pub const DROP_LINE_LABELS: &str = r"sed -Ei 's/^\$L__(tmp|func_).*//' a.ptx";

/// With the same line numbers.
pub fn without_line_labels(ptx: &str) -> String {
    let is_label = |line: &str| line.starts_with("$L__tmp") || line.starts_with("$L__func_");
    let lines = ptx.split_inclusive('\n');
    lines
        .map(|line| if is_label(line) { "\n" } else { line })
        .collect()
}

impl Jobs {
    fn command(&self, is_it: impl Fn(&[String]) -> bool) -> Option<Vec<String>> {
        self.commands.iter().find(|it| is_it(it)).cloned()
    }

    pub fn ptxas(&self) -> Option<Tool> {
        let mut command = self.command(|it| it[0].ends_with("/ptxas"))?;
        // clang puts the user's own options after the two files, and nvcc before them.
        let (at, names): (_, &[&str]) = match command.iter().position(|it| it == "--output-file") {
            Some(option) => (option + 1, &[OBJECT, PTX]),
            None => (command.len().checked_sub(3)?, &[PTX, "-o", OBJECT]),
        };
        for (word, name) in command.get_mut(at..at + names.len())?.iter_mut().zip(names) {
            *word = (*name).into();
        }
        command.push("-v".into());
        Some(Tool {
            name: "ptxas",
            command,
            input: PTX,
            output: Some(OBJECT),
        })
    }

    /// Of a command that has [`APART`]. Linking fills in the distances of calls and variables.
    pub fn assembler_and_linker(&self) -> Option<[Tool; 2]> {
        let mut assembler = self.command(|it| it.get(1).is_some_and(|word| word == "-cc1as"))?;
        *assembler.last_mut()? = GCN.into();
        let object = rename_output(&mut assembler, OBJECT)?;
        let mut linker = self.command(|it| it[0].ends_with("lld"))?;
        rename_output(&mut linker, CODE_OBJECT)?;
        *linker.iter_mut().find(|word| **word == object)? = OBJECT.into();
        linker.retain(|word| word != APART);
        let tool = |name, command, input, output| Tool {
            name,
            command,
            input,
            output: Some(output),
        };
        Some([
            tool("assembler", assembler, GCN, OBJECT),
            tool("linker", linker, OBJECT, CODE_OBJECT),
        ])
    }
}

/// Gives the old name.
fn rename_output(command: &mut [String], name: &str) -> Option<String> {
    let option = command.iter().position(|word| word == "-o")?;
    Some(std::mem::replace(command.get_mut(option + 1)?, name.into()))
}

impl Driver {
    /// Prints SASS with the line of PTX that each instruction comes from.
    pub fn nvdisasm(&self) -> Tool {
        let program = self.expand("$TOOLCHAIN/cuda/bin/nvdisasm");
        printer("nvdisasm", program, ["-c", "-gp"], OBJECT)
    }

    /// Prints a code object with labels at the targets of its branches.
    pub fn objdump(&self) -> Tool {
        let options = ["--disassemble", "--symbolize-operands"];
        let program = self.llvm_tool("llvm-objdump");
        printer("llvm-objdump", program, options, CODE_OBJECT)
    }
}

fn printer(name: &'static str, program: String, options: [&str; 2], input: &'static str) -> Tool {
    let arguments = options.into_iter().chain([input]).map(String::from);
    Tool {
        name,
        command: [program].into_iter().chain(arguments).collect(),
        input,
        output: None,
    }
}
