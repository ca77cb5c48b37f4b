//! Parses a value by the name that it has in JSON, and offers the names to help and completions.

use std::ffi::OsStr;
use std::marker::PhantomData;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

#[derive(Clone)]
pub struct Named<T>(PossibleValuesParser, PhantomData<T>);

impl<T> Named<T> {
    pub fn among(names: impl IntoIterator<Item = &'static str>) -> Self {
        Self(PossibleValuesParser::new(names), PhantomData)
    }
}

impl<T: DeserializeOwned + Clone + Send + Sync + 'static> TypedValueParser for Named<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        typed: &OsStr,
    ) -> Result<T, clap::Error> {
        let by_name = |name: String| -> Result<T, value::Error> {
            T::deserialize(name.to_lowercase().into_deserializer())
        };
        let parser = self.0.clone().try_map(by_name);
        parser.parse_ref(command, argument, typed.to_string_lossy().trim().as_ref())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.0.possible_values()
    }
}
