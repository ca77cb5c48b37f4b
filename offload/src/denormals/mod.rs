//! Denormal modes: what each function's attributes state, how it came by them, and what the
//! machine code makes of them. All of it is read from the compiler's output, none from flags.

mod attributes;
pub mod cause;
pub mod control;
mod explain;
mod findings;
mod library;
mod machine;
mod module;
mod ptx;
mod table;
#[cfg(test)]
mod tests;

pub use explain::{Chapter, explain};
pub use library::{Definitions, Library, linked_files};
pub use machine::{Bearing, bearing};
pub use ptx::{FROM_PTX, trails as trails_from_ptx};
pub use table::{Table, stands_out};

use crate::listing;
use crate::report::{Cause, FunctionDenormals, Trail, Trails};
use crate::symbols::Names;
use machine::Code;
use module::Module;

/// What one architecture's compile gave.
#[derive(Clone, Copy)]
pub struct Compiled<'a> {
    /// After linking, before optimisation.
    pub linked_ir: &'a str,
    pub asm: &'a str,
    /// The main file and the headers.
    pub user_files: &'a [&'a str],
    pub user_libraries: &'a [Library],
    pub names: &'a Names,
}

/// One row per function that the linked module defines: the user's first, and by name.
pub fn rows(compiled: Compiled) -> Vec<FunctionDenormals> {
    // Rows ask of the code only where it flushes.
    let flushes = compiled.asm.contains(".ftz");
    let code = Code::read(if flushes { compiled.asm } else { "" });
    rows_of(&Module::read(compiled), &code, compiled.asm)
}

/// `libraries` are all that were linked, the user's too, in that order.
pub fn trails(compiled: Compiled, libraries: &[Library], cause: Option<Cause>) -> Trails {
    let (module, code) = (Module::read(compiled), Code::read(compiled.asm));
    let functions = &module.functions;
    let own_code = |at: usize| code.of(&functions[at].row.symbol);
    let hosts = module.nearest_caller(|at| own_code(at).is_some());
    let kernels = module.nearest_caller(|at| functions[at].row.kernel);
    let homes = library::homes(&module, libraries);
    let rows = rows_of(&module, &code, compiled.asm).into_iter();
    let trail = |(at, row): (usize, FunctionDenormals)| Trail {
        attribute: functions[at].attributes.spelling.clone(),
        before: homes[at].clone(),
        instructions: own_code(at).map(<[_]>::to_vec),
        host: hosts[at].filter(|&host| host != at),
        kernel: kernels[at].filter(|&kernel| kernel != at),
        row,
    };
    Trails {
        cause,
        reflect_ftz: module.reflect_ftz,
        has_machine_code: !code.is_empty(),
        functions: rows.enumerate().map(trail).collect(),
    }
}

fn rows_of(module: &Module, code: &Code, asm: &str) -> Vec<FunctionDenormals> {
    let descriptors = listing::descriptors(asm);
    let findings = findings::all(module, code);
    let rows = module.functions.iter().zip(findings);
    rows.map(|(function, findings)| FunctionDenormals {
        descriptor: descriptors.get(&*function.row.symbol).copied(),
        findings,
        ..function.row.clone()
    })
    .collect()
}
