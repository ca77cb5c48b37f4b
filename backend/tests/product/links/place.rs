//! An empty store in either database.

use std::fs;

use tempfile::TempDir;

use crate::support::postgres::{self, Postgres};

pub struct Place {
    pub folder: TempDir,
    postgres: Option<Postgres>,
}

/// Makes a new place each time.
pub type Kind = fn() -> Place;

impl Place {
    pub fn sqlite() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            postgres: None,
        }
    }

    pub fn postgres() -> Self {
        Self {
            postgres: Some(Postgres::start()),
            ..Self::sqlite()
        }
    }

    pub fn url(&self) -> String {
        let file = || format!("sqlite://{}/links.sqlite", self.folder.path().display());
        self.postgres.as_ref().map_or_else(file, Postgres::url)
    }

    /// What names it on a command line.
    pub fn options(&self) -> [String; 2] {
        match self.postgres {
            Some(_) => ["--database-url".into(), self.url()],
            None => [
                "--data-dir".into(),
                self.folder.path().display().to_string(),
            ],
        }
    }

    #[track_caller]
    pub fn sql(&self, statements: &'static str) -> Option<i64> {
        postgres::sql(&self.url(), statements).unwrap()
    }

    pub fn holds_nothing(&self) -> bool {
        match self.postgres {
            Some(_) => self.sql("SELECT COUNT(*) FROM links") == Some(0),
            None => fs::read_dir(&self.folder).unwrap().count() == 0,
        }
    }
}

/// Makes two tests of each function that takes a [`Kind`].
macro_rules! in_both {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            fn sqlite() {
                super::$test(crate::links::Place::sqlite);
            }

            #[test]
            fn postgres() {
                super::$test(crate::links::Place::postgres);
            }
        }
    )*};
}
pub(super) use in_both;
