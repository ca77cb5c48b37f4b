//! The linked module's functions, with their modes and who calls whom.
//!
//! A precompiled header changes the order of a module's functions, so they are sorted here and
//! everything else goes by that order.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};

use super::attributes::{Attributes, Groups};
use super::{Compiled, library};
use crate::ir::{self, DebugInfo};
use crate::report::{BeforeLinking, FunctionDenormals, Origin};
use crate::spelling::{split_number, unescape_ir};

pub struct Module<'a> {
    pub functions: Vec<Function<'a>>,
    /// By function, the defined functions that it calls directly.
    pub callees: Vec<Vec<usize>>,
    callers: Vec<Vec<usize>>,
    /// The module flag `nvvm-reflect-ftz`.
    pub reflect_ftz: Option<u32>,
}

pub struct Function<'a> {
    /// Without descriptor and findings.
    pub row: FunctionDenormals,
    pub attributes: Attributes,
    pub body: Body<'a>,
    /// Its line information, if it has any, places it in none of the compile's own files.
    pub may_be_linked: bool,
    /// For a function of one of the user's libraries.
    pub before: Option<BeforeLinking>,
}

#[derive(Default)]
pub struct Body<'a> {
    called: Vec<Cow<'a, str>>,
    /// The callee, unless the call is indirect, and the attribute as spelled.
    pub calls_with_mode: Vec<(Option<Cow<'a, str>>, String)>,
    /// It names a `.ftz` intrinsic, or has such an instruction as inline assembly.
    pub asks_for_ftz: bool,
}

impl<'a> Module<'a> {
    pub fn read(compiled: Compiled<'a>) -> Self {
        let mut module = Self {
            functions: functions(compiled),
            callees: Vec::new(),
            callers: Vec::new(),
            reflect_ftz: (compiled.linked_ir)
                .rsplit_once(", !\"nvvm-reflect-ftz\", i32 ")
                .and_then(|(_, value)| Some(split_number(value)?.0)),
        };
        module.arrange();
        if !compiled.user_libraries.is_empty() {
            let homes = library::homes(&module, compiled.user_libraries);
            for (function, home) in module.functions.iter_mut().zip(homes) {
                if let Some(before) = &home {
                    function.row.origin = Origin::Library;
                    function.row.library = Some(before.library.clone());
                }
                function.before = home;
            }
            module.arrange();
        }
        module
    }

    fn arrange(&mut self) {
        fn key<'f>(function: &'f Function) -> impl Ord + 'f {
            let row = &function.row;
            let group = (!row.is_own(), row.origin as u8, !row.kernel);
            (group, &row.function, &row.symbol)
        }
        self.functions.sort_by(|a, b| key(a).cmp(&key(b)));
        let symbols = self.functions.iter().map(|it| &*it.row.symbol);
        let places: HashMap<&str, usize> = symbols.zip(0..).collect();
        let callees = self.functions.iter().map(|function| {
            let called = function.body.called.iter();
            let mut callees = Vec::from_iter(called.filter_map(|it| places.get(&**it).copied()));
            callees.sort_unstable();
            callees.dedup();
            callees
        });
        self.callees = callees.collect();
        self.callers = vec![Vec::new(); self.functions.len()];
        for (caller, callees) in self.callees.iter().enumerate() {
            for &callee in callees {
                self.callers[callee].push(caller);
            }
        }
    }

    /// For each function, the nearest `wanted` one among itself and those that lead to it.
    pub fn nearest_caller(&self, wanted: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        spread(&self.callees, wanted, |_| true)
    }

    /// For each function, the nearest `wanted` one among itself and those that it leads to by way
    /// of `passable` ones.
    pub fn nearest_callee(
        &self,
        wanted: impl Fn(usize) -> bool,
        passable: impl Fn(usize) -> bool,
    ) -> Vec<Option<usize>> {
        spread(&self.callers, wanted, passable)
    }
}

/// One search from all starts at once, so that it is linear however many there are.
fn spread(
    edges: &[Vec<usize>],
    is_start: impl Fn(usize) -> bool,
    passable: impl Fn(usize) -> bool,
) -> Vec<Option<usize>> {
    let mut nearest = Vec::from_iter((0..edges.len()).map(|at| is_start(at).then_some(at)));
    let mut queue: VecDeque<usize> = nearest.iter().flatten().copied().collect();
    while let Some(at) = queue.pop_front() {
        for &next in &edges[at] {
            if nearest[next].is_none() {
                nearest[next] = nearest[at];
                queue.extend(passable(next).then_some(next));
            }
        }
    }
    nearest
}

fn functions(compiled: Compiled<'_>) -> Vec<Function<'_>> {
    let text = compiled.linked_ir;
    let groups = Groups::read(text);
    let mut bodies = bodies(text, &groups);
    let debug_info = DebugInfo::new(text, compiled.user_files);
    let library_files = Vec::from_iter(compiled.user_libraries.iter().map(|it| &*it.name));
    let in_libraries = (!library_files.is_empty()).then(|| DebugInfo::new(text, &library_files));
    let function = |definition: ir::Definition| {
        let attributes = groups.get(definition.attribute_group);
        Function {
            row: FunctionDenormals {
                function: compiled.names.bare(&definition.symbol),
                symbol: definition.symbol.to_string(),
                linkage: definition.linkage.to_owned(),
                kernel: definition.kernel,
                origin: match definition.subprogram {
                    Some(scope) if debug_info.is_users(scope) => Origin::Source,
                    Some(_) => Origin::Header,
                    None if debug_info.is_empty() => Origin::Unknown,
                    None => Origin::Library,
                },
                library: None,
                f32: attributes.f32,
                f64: attributes.f64,
                descriptor: None,
                findings: Vec::new(),
                from_ptx: false,
            },
            attributes,
            body: bodies.remove(&*definition.symbol).unwrap_or_default(),
            may_be_linked: (definition.subprogram)
                .is_none_or(|scope| in_libraries.as_ref().is_some_and(|it| it.is_users(scope))),
            before: None,
        }
    };
    ir::definitions(text).into_iter().map(function).collect()
}

fn bodies<'a>(module: &'a str, groups: &Groups) -> HashMap<String, Body<'a>> {
    let mut bodies = HashMap::new();
    for definition in module.split("\ndefine ").skip(1) {
        let mut lines = definition.lines();
        let Some((_, name)) = lines.next().and_then(|header| header.split_once('@')) else {
            continue;
        };
        let mut body = Body::default();
        for call in lines.take_while(|line| *line != "}").filter_map(call) {
            let callee = callee(call);
            let group = call.rsplit_once(") #").and_then(|(_, it)| split_number(it));
            if let Some(spelling) = groups.get(group.map(|(number, _)| number)).spelling {
                body.calls_with_mode.push((callee.clone(), spelling));
            }
            body.asks_for_ftz |= call.contains(".ftz");
            body.called.extend(callee);
        }
        bodies.insert(unescape_ir(ir::split_name(name).0).into_owned(), body);
    }
    bodies
}

/// What follows the opcode, if `line` is a call.
fn call(line: &str) -> Option<&str> {
    let mut rest = line.trim_ascii_start();
    if rest.starts_with('%') {
        rest = ir::split_name(&rest[1..]).1.strip_prefix(" = ")?;
    }
    ["call ", "tail call ", "musttail call ", "notail call "]
        .iter()
        .find_map(|opcode| rest.strip_prefix(opcode))
}

/// A global among the arguments has no parenthesis after it.
fn callee(call: &str) -> Option<Cow<'_, str>> {
    let (name, after) = ir::split_name(call.split_once('@')?.1);
    after.starts_with('(').then(|| unescape_ir(name))
}
