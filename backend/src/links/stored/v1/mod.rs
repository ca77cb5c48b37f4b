//! Version 1 of the stored form. The names in these tables are on people's disks.
//!
//! A field that is new to a report takes `#[serde(default)]` here, and one that is renamed keeps
//! its stored name by `#[serde(rename = "…")]`. Any other change needs a version 2 beside this one.

mod scene;

impl super::form::Stored for offload::request::CompileRequest {
    type Form = Self;

    fn store(self) -> Self {
        self
    }

    fn load(form: Self) -> Self {
        form
    }
}

impl super::form::Stored for offload::request::View {
    type Form = Self;

    fn store(self) -> Self {
        self
    }

    fn load(form: Self) -> Self {
        form
    }
}

impl super::form::Stored for offload::report::Report {
    type Form = Self;

    fn store(self) -> Self {
        self
    }

    fn load(form: Self) -> Self {
        form
    }
}

impl super::form::Stored for offload::report::Disassembly {
    type Form = Self;

    fn store(self) -> Self {
        self
    }

    fn load(form: Self) -> Self {
        form
    }
}
