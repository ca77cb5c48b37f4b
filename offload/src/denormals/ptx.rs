//! Modes for a compiler that shows no IR: what each function's PTX instructions do.

use std::collections::HashMap;

use super::Chapter;
use super::machine::{Code, ptx_function, split_instruction};
use crate::listing::{self, Context};
use crate::report::{DenormalMode, DenormalModes, FunctionDenormals, Origin, Trail, Trails};
use crate::target::Vendor;

/// For wherever such modes are shown.
pub const FROM_PTX: &str = "nvcc has no LLVM IR, so these modes are what the PTX shows, after \
    optimisation. f32 is unknown where a function has no f32 arithmetic, or flushes in only some.";

/// Those that exist with and without `.ftz` for f32.
const ARITHMETIC: [&str; 16] = [
    "add", "sub", "mul", "fma", "mad", "div", "abs", "neg", "min", "max", "setp", "rcp", "sqrt",
    "rsqrt", "ex2", "lg2",
];

/// One for each function that has code of its own, the user's first and by name.
pub fn trails(ptx: &str, context: &Context) -> Trails {
    let (code, evidence) = (Code::read(ptx), evidence(ptx));
    let listing = listing::read(ptx.into(), Vendor::Nvidia, context);
    let trail = |function: crate::report::ListedFunction| {
        let seen = evidence.get(&*function.symbol)?;
        Some(Trail {
            instructions: code.of(&function.symbol).map(<[_]>::to_vec),
            row: FunctionDenormals {
                function: context.names.bare(&function.symbol),
                symbol: function.symbol,
                linkage: seen.linkage.into(),
                kernel: function.kernel,
                origin: match function.library {
                    true => Origin::Header,
                    false => Origin::Source,
                },
                library: None,
                f32: DenormalModes::both(seen.mode()),
                f64: DenormalModes::both(DenormalMode::Ieee),
                descriptor: None,
                findings: Vec::new(),
                from_ptx: true,
            },
            attribute: None,
            before: None,
            host: None,
            kernel: None,
        })
    };
    let mut functions = Vec::from_iter(listing.functions.into_iter().filter_map(trail));
    functions.sort_by_cached_key(|it| (!it.row.is_own(), it.row.function.clone()));
    Trails {
        cause: None,
        reflect_ftz: None,
        has_machine_code: !code.is_empty(),
        functions,
    }
}

/// Which of the two forms a function's f32 arithmetic has: without `.ftz`, and with.
type Forms = [bool; 2];

#[derive(Default)]
struct Evidence {
    linkage: &'static str,
    exact: Forms,
    approximate: Forms,
}

impl Evidence {
    /// The math library has `.approx.ftz` in either mode, so those count only for want of others.
    fn mode(&self) -> DenormalMode {
        match (self.exact, self.approximate) {
            ([true, false], _) | ([false, false], [true, false]) => DenormalMode::Ieee,
            ([false, true], _) | ([false, false], [false, true]) => DenormalMode::PreserveSign,
            _ => DenormalMode::Unknown,
        }
    }
}

fn evidence(ptx: &str) -> HashMap<&str, Evidence> {
    let mut functions: HashMap<&str, Evidence> = HashMap::new();
    let mut current = "";
    for line in ptx.lines() {
        if let Some(symbol) = ptx_function(line) {
            current = symbol;
            functions.entry(symbol).or_default().linkage = match line.split(' ').next() {
                Some(".visible") => "external",
                Some(".weak") => "weak",
                _ => "internal",
            };
            continue;
        }
        let (mnemonic, _) = split_instruction(line);
        let has = |modifier| mnemonic.split('.').any(|part| part == modifier);
        let operation = mnemonic.split('.').next().unwrap_or_default();
        if ARITHMETIC.contains(&operation)
            && has("f32")
            && let Some(function) = functions.get_mut(current)
        {
            let forms = match has("approx") {
                true => &mut function.approximate,
                false => &mut function.exact,
            };
            forms[usize::from(has("ftz"))] = true;
        }
    }
    functions
}

/// In place of the chapters that tell of flags, IR and linking.
pub(super) fn chapter(row: &FunctionDenormals) -> Chapter {
    let f32 = match row.f32.output {
        DenormalMode::Ieee => "Its f32 arithmetic has no `.ftz`, approximations aside.",
        DenormalMode::PreserveSign => "Its f32 arithmetic has `.ftz`, as `-ftz=true` asks.",
        _ => "It has no f32 arithmetic, or only some of it has `.ftz`, so its mode is unknown.",
    };
    let lines = [
        "nvcc has no LLVM IR, and so no attribute to read: this is what the PTX shows.",
        f32,
        "PTX has no `.ftz` for ordinary f64 arithmetic.",
    ];
    Chapter {
        title: "Read from PTX",
        lines: lines.map(String::from).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::symbols::Names;

    #[test]
    fn exact_arithmetic_decides_and_a_mixture_is_unknown() {
        use DenormalMode::{Ieee, PreserveSign, Unknown};
        let cases: [(&[&str], _); 6] = [
            (&["mul.f32", "ex2.approx.ftz.f32"], Ieee),
            (&["@%p1 fma.rn.ftz.f32", "mul.f64"], PreserveSign),
            (&["sqrt.approx.ftz.f32"], PreserveSign),
            (&["mul.f32", "add.ftz.f32"], Unknown),
            (&["mov.f32", "add.s32"], Unknown),
            (&[], Unknown),
        ];
        for (instructions, mode) in cases {
            let body: String = instructions
                .iter()
                .flat_map(|it| ["\t", it, " %f1;\n"])
                .collect();
            let ptx = format!(".version 8.8\n.visible .entry k()\n{{\n{body}\tret;\n}}\n");
            let read = trails(&ptx, &Context::new("k.cu", &Names::default()));
            let [Trail { row, .. }] = &read.functions[..] else {
                panic!("{read:?}");
            };
            assert_eq!(row.f32, DenormalModes::both(mode), "{instructions:?}");
            assert_eq!((row.kernel, &*row.linkage), (true, "external"));
        }
    }
}
