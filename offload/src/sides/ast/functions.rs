//! Gathers a function's declarations and instantiations, and what their children say of it.

use super::declarations::{Function, Scope};
use super::node::{Head, Node, Place, address_after, split_type};
use super::{AstFilter, ITEM_BYTES, What};
use crate::sides::names;

impl AstFilter {
    pub(super) fn function(&mut self, node: &Node) {
        let head = Head::of_function(node.rest);
        // A pasted name is spelled in no file.
        let is_spelled = |place: &Place| !self.places.files[place.file].starts_with('<');
        let place = (node.name_place.filter(is_spelled).or(node.end)).unwrap_or_default();
        let mut open = self.inner(node, What::Scope);
        let (implicit, specialised) = (
            head.has_flag("implicit"),
            head.says("explicit_specialization"),
        );
        let sibling = match self.open.last().map(|outer| outer.what) {
            Some(What::Template { pattern }) => pattern,
            _ => None,
        };
        let origin = address_after(head.tail, "instantiated_from ");
        open.instantiated = !specialised && (open.instantiated || sibling.is_some());

        let key = (place, names::simple(head.name).to_owned());
        let declared = |address: Option<u64>| self.declared.get(&address?).copied();
        let same = [declared(node.previous()), declared(origin), sibling];
        let pattern = self.patterns.get(&key).copied();
        let pattern = pattern.filter(|&index| {
            !implicit && (open.instantiated || self.functions[index].lacks_pattern)
        });
        let mut same = same.into_iter().chain([pattern]).flatten();
        let known = declared(node.address())
            .or_else(|| same.find(|&index| self.functions[index].specialised == specialised));

        let written = !implicit && self.is_users(place);
        let index = known.unwrap_or(self.functions.len());
        self.kept_bytes += ITEM_BYTES + 2 * head.name.len() + head.signature.len();
        if known.is_none() {
            let scope = open.scope.map(|scope| &self.scopes[scope]);
            self.functions.push(Function {
                name: head.name.into(),
                signature: head.signature.into(),
                scope: open.scope,
                place,
                written,
                implicit,
                builtin: implicit && !head.says("default"),
                specialised,
                templated: open.templated,
                lacks_pattern: open.instantiated,
                pasted: Some(place) != node.name_place && !written,
                lambda: scope.is_some_and(|scope| scope.lambda),
                ..Function::default()
            });
        }
        let function = &mut self.functions[index];
        if !implicit && (function.implicit || written && !function.written && !function.defined) {
            (function.place, function.written, function.implicit) = (place, written, false);
        }
        if open.instantiated {
            function.instantiations.push(head.signature.into());
        } else if std::mem::take(&mut function.lacks_pattern) {
            (function.scope, function.signature) = (open.scope, head.signature.into());
        }
        function.deleted |= head.says("delete");
        function.used |= head.has_flag("used");
        function.constexpr |= head.has_flag("constexpr") || head.has_flag("consteval");
        function.defaulted |= head.says("default");
        function.trivial |= head.says("trivial");
        function.inline |= head.says("inline") || head.says("implicit-inline");

        self.declared.extend(node.address().zip(Some(index)));
        if let Some(origin) = origin {
            self.declared.entry(origin).or_insert(index);
        }
        self.patterns.entry(key).or_insert(index);
        if node.kind == "CXXConstructorDecl" && head.has_flag("used") {
            self.constructors
                .push((index, open.scope, head.signature.into()));
        }
        if let Some(What::Template { pattern }) = self.open.last_mut().map(|outer| &mut outer.what)
        {
            pattern.get_or_insert(index);
        }
        open.what = What::Function { index, place };
        open.function = Some(index);
        open.scope = Some(self.scopes.add(None, open.scope, names::simple(head.name)));
        self.open.push(open);
    }

    /// Notes what a declaration's own child says of it.
    pub(super) fn child(&mut self, node: &Node) {
        let Some(&open) = self.open.last().filter(|open| open.depth + 1 == node.depth) else {
            return;
        };
        let argument = || {
            let (_, quoted) = node.rest.split_once(" '")?;
            Some(split_type(quoted).0.to_owned())
        };
        let What::Function { index, place } = open.what else {
            if let (What::Scope, Some(scope)) = (open.what, open.scope) {
                let Scope {
                    arguments, lambda, ..
                } = &mut self.scopes[scope];
                match node.kind {
                    "DefinitionData" => *lambda = node.rest.contains(" lambda"),
                    // A partial specialisation's are printed without their names.
                    "TemplateArgument" if open.instantiated || !open.templated => {
                        self.kept_bytes += node.rest.len();
                        arguments.push(argument().unwrap_or_else(|| "...".into()));
                    }
                    _ => {}
                }
            }
            return;
        };
        let is_users = self.is_users(place);
        let function = &mut self.functions[index];
        let attribute = match node.kind {
            "CUDAHostAttr" => &mut function.attributes.host,
            "CUDADeviceAttr" => &mut function.attributes.device,
            "CUDAGlobalAttr" => &mut function.attributes.global,

            // The C library pastes its names, and only the parameters are in the expected header.
            "ParmVarDecl" if std::mem::take(&mut function.pasted) => {
                return function.place = node.name_place.unwrap_or(place);
            }
            "TemplateArgument" if function.specialised && !function.defined => {
                return function.arguments.extend(argument());
            }
            "CompoundStmt" | "CXXTryStmt" if !open.instantiated => {
                (function.place, function.defined) = (place, true);
                return function.written = is_users && !function.implicit;
            }
            _ => return,
        };
        let implicit = node.rest.ends_with(" Implicit");
        *attribute = Some(implicit && *attribute != Some(false));
        if implicit {
            function.implied_at.get_or_insert(place);
        }
    }
}
