//! What a reviewer would point out. A function has at most one finding of each kind.

use super::explain::{both_types, code};
use super::library::is_local;
use super::machine::Code;
use super::module::{Function, Module};
use crate::report::{DenormalMode, DenormalModes, Finding, FindingKind, FunctionDenormals, Origin};

/// By function.
pub fn all(module: &Module, machine: &Code) -> Vec<Vec<Finding>> {
    let flushing = Flushing::new(module, machine);
    let findings = module.functions.iter().enumerate().map(|(at, function)| {
        let messages = [
            (FindingKind::IncompatibleCall, incompatible_call(module, at)),
            (
                FindingKind::CallSiteAttribute,
                call_site_attribute(function),
            ),
            (FindingKind::Specialised, specialised(function)),
            (FindingKind::LibraryFlushes, flushing.message(at)),
        ];
        let finding = |(kind, message): (_, Option<_>)| {
            Some(Finding {
                kind,
                message: message?,
            })
        };
        messages.into_iter().filter_map(finding).collect()
    });
    findings.collect()
}

/// LLVM's rule for inlining: whatever the callee does not leave dynamic must be the caller's.
fn is_compatible(caller: &FunctionDenormals, callee: &FunctionDenormals) -> bool {
    let side = |ours, theirs| theirs == DenormalMode::Dynamic || ours == theirs;
    let fits = |ours: DenormalModes, theirs: DenormalModes| {
        side(ours.output, theirs.output) && side(ours.input, theirs.input)
    };
    fits(caller.f32, callee.f32) && fits(caller.f64, callee.f64)
}

fn incompatible_call(module: &Module, at: usize) -> Option<String> {
    let caller = &module.functions[at].row;
    let callees = module.callees[at].iter().map(|&it| &module.functions[it]);
    let mut clashing = callees.filter(|callee| !is_compatible(caller, &callee.row));
    let callee = clashing.next()?;
    let outcome = match callee.attributes.always_inline {
        true => "The callee is `alwaysinline`, so it is inlined regardless and loses its own mode.",
        false => "LLVM does not inline such a call, and does not switch the mode for it.",
    };
    Some(format!(
        "{} ({}) calls {} ({}){}. {outcome}",
        code(&caller.function),
        both_types(caller.f32, caller.f64),
        code(&callee.row.function),
        both_types(callee.row.f32, callee.row.f64),
        more(clashing.count()),
    ))
}

fn call_site_attribute(function: &Function) -> Option<String> {
    let ((callee, attribute), others) = function.body.calls_with_mode.split_first()?;
    Some(format!(
        "{} has {} on a call{}{}. LLVM reads a mode only from a function's own attributes, so \
         there it has no effect.",
        code(&function.row.function),
        code(attribute),
        callee
            .as_ref()
            .map_or(String::new(), |it| format!(" to {}", code(it))),
        more(others.len()),
    ))
}

fn specialised(function: &Function) -> Option<String> {
    let (row, before) = (&function.row, function.before.as_ref()?);
    let has_changed = (before.f32, before.f64) != (row.f32, row.f64);
    (has_changed && !is_local(&row.linkage)).then(|| {
        format!(
            "Linking changed {} from {} to {}, yet its linkage is still {}. A module that links \
             {} under another mode would define the same symbol differently.",
            code(&row.function),
            both_types(before.f32, before.f64),
            both_types(row.f32, row.f64),
            code(&row.linkage),
            code(&before.library),
        )
    })
}

fn more(count: usize) -> String {
    match count {
        0 => String::new(),
        _ => format!(", and has {count} more like it"),
    }
}

/// Library code flushes by its attribute, or by `.ftz` instructions whatever its attribute.
struct Flushing<'a> {
    module: &'a Module<'a>,
    machine: &'a Code<'a>,
    /// For f32 and for the other types: a library function that states a flushing mode.
    by_attribute: [Vec<Option<usize>>; 2],
    /// A library function whose own code has `.ftz`.
    by_own_code: Vec<Option<usize>>,
    library_asks_for_ftz: Vec<Option<usize>>,
    user_asks_for_ftz: Vec<Option<usize>>,
}

type ModesOf = fn(&FunctionDenormals) -> DenormalModes;

const TYPES: [(&str, ModesOf); 2] = [("f32", |row| row.f32), ("f64 and f16", |row| row.f64)];

impl<'a> Flushing<'a> {
    fn new(module: &'a Module<'a>, machine: &'a Code<'a>) -> Self {
        let row = |at: usize| &module.functions[at].row;
        let is_users = |at| row(at).origin == Origin::Source;
        let is_library = |at| row(at).origin == Origin::Library;
        let asks = |at: usize| module.functions[at].body.asks_for_ftz;
        let has_ftz = |at| first_ftz(machine, row(at)).is_some();
        Self {
            module,
            machine,
            by_attribute: TYPES.map(|(_, modes)| {
                let flushes = |at| is_library(at) && modes(row(at)).flushes();
                module.nearest_callee(flushes, |at| !is_users(at))
            }),
            by_own_code: module
                .nearest_callee(|at| is_library(at) && has_ftz(at), |at| !is_users(at)),
            library_asks_for_ftz: module.nearest_callee(|at| !is_users(at) && asks(at), |_| true),
            user_asks_for_ftz: module.nearest_callee(|at| is_users(at) && asks(at), |_| true),
        }
    }

    fn message(&self, at: usize) -> Option<String> {
        let is_users = self.row(at).origin == Origin::Source;
        is_users.then(|| self.stated(at).or_else(|| self.in_code(at)))?
    }

    fn row(&self, at: usize) -> &FunctionDenormals {
        &self.module.functions[at].row
    }

    fn stated(&self, at: usize) -> Option<String> {
        let row = self.row(at);
        let mut types = TYPES.iter().zip(&self.by_attribute);
        types.find_map(|((name, modes), nearest)| {
            let library = self.row(nearest[at].filter(|_| !modes(row).flushes())?);
            Some(format!(
                "{} is `{}` for {name}, but uses the library function {}, which is `{}`.",
                code(&row.function),
                modes(row),
                code(&library.function),
                modes(library),
            ))
        })
    }

    fn in_code(&self, at: usize) -> Option<String> {
        let row = self.row(at);
        // In that mode alone the back end gives `.ftz` to the user's arithmetic too.
        (row.f32.output != DenormalMode::PreserveSign).then_some(())?;
        let is_from_library =
            self.library_asks_for_ftz[at].is_some() && self.user_asks_for_ftz[at].is_none();
        let inlined = first_ftz(self.machine, row).filter(|_| is_from_library);
        let instruction =
            inlined.or_else(|| first_ftz(self.machine, self.row(self.by_own_code[at]?)))?;
        let cause = match self.module.reflect_ftz {
            Some(1) => "`nvvm-reflect-ftz` is 1, which selects libdevice's flushing variants.",
            _ => {
                "A library may do that where it has scaled the values, so results need not suffer."
            }
        };
        Some(format!(
            "{} is `{}` for f32, so its own arithmetic gets no `.ftz`, but library code that it \
             uses has {}. {cause}",
            code(&row.function),
            row.f32,
            code(instruction),
        ))
    }
}

fn first_ftz<'a>(machine: &'a Code, row: &FunctionDenormals) -> Option<&'a str> {
    let mut texts = machine.of(&row.symbol)?.iter().map(|it| &*it.text);
    texts.find(|text| text.contains(".ftz"))
}
