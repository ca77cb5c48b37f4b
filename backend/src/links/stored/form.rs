//! Gives a report type a stored twin, whose names are its own.
//!
//! The twins never use the wire types' `Serialize`, and take them apart field by field, so a field
//! or variant that is added to a report does not compile until it is stored too.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub trait Stored {
    type Form: Serialize + DeserializeOwned;

    fn store(self) -> Self::Form;
    fn load(form: Self::Form) -> Self;
}

pub type Form<T> = <T as Stored>::Form;

macro_rules! plain {
    ($($type:ty),*) => {$(
        impl Stored for $type {
            type Form = Self;

            fn store(self) -> Self {
                self
            }

            fn load(form: Self) -> Self {
                form
            }
        }
    )*};
}

plain!(
    bool, u8, u16, u32, u64, usize, String, [u16; 2], [u32; 2], [u32; 3]
);

impl<T: Stored> Stored for Option<T> {
    type Form = Option<T::Form>;

    fn store(self) -> Self::Form {
        self.map(T::store)
    }

    fn load(form: Self::Form) -> Self {
        form.map(T::load)
    }
}

impl<T: Stored> Stored for Vec<T> {
    type Form = Vec<T::Form>;

    fn store(self) -> Self::Form {
        self.into_iter().map(T::store).collect()
    }

    fn load(form: Self::Form) -> Self {
        form.into_iter().map(T::load).collect()
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    type Form = (A::Form, B::Form);

    fn store(self) -> Self::Form {
        (self.0.store(), self.1.store())
    }

    fn load(form: Self::Form) -> Self {
        (A::load(form.0), B::load(form.1))
    }
}

/// `records! { Type { field: FieldType, .. } .. }`. Attributes go to the twin's fields.
macro_rules! records {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        const _: () = {
            #[derive(serde::Serialize, serde::Deserialize)]
            #[serde(deny_unknown_fields)]
            pub struct Twin {
                $($(#[$attribute])* $field: Form<$type>),*
            }

            impl Stored for $name {
                type Form = Twin;

                fn store(self) -> Twin {
                    let Self { $($field),* } = self;
                    Twin { $($field: Stored::store($field)),* }
                }

                fn load(Twin { $($field),* }: Twin) -> Self {
                    Self { $($field: Stored::load($field)),* }
                }
            }
        };
    )*};
}

/// `choices! { Type { Bare, Holding(name: Type), Named { field: Type } } .. }`
macro_rules! choices {
    ($($name:ident { $(
        $(#[$attribute:meta])* $variant:ident
        $(($($item:ident: $item_type:ty),*))?
        $({ $($(#[$field_attribute:meta])* $field:ident: $type:ty),* $(,)? })?
    ),* $(,)? })*) => {$(
        const _: () = {
            #[derive(serde::Serialize, serde::Deserialize)]
            #[serde(deny_unknown_fields)]
            pub enum Twin {$(
                $(#[$attribute])* $variant
                $(($(Form<$item_type>),*))?
                $({ $($(#[$field_attribute])* $field: Form<$type>),* })?
            ),*}

            impl Stored for $name {
                type Form = Twin;

                fn store(self) -> Twin {
                    match self {$(
                        Self::$variant $(($($item),*))? $({ $($field),* })? =>
                        Twin::$variant $(($(Stored::store($item)),*))? $({ $($field: Stored::store($field)),* })?
                    ),*}
                }

                fn load(form: Twin) -> Self {
                    match form {$(
                        Twin::$variant $(($($item),*))? $({ $($field),* })? =>
                        Self::$variant $(($(Stored::load($item)),*))? $({ $($field: Stored::load($field)),* })?
                    ),*}
                }
            }
        };
    )*};
}

pub(crate) use {choices, records};
