//! Downloads Debian packages with the machine's apt, in a folder of our own.
//!
//! apt checks the archive's signature and knows the machine's proxy and credentials. Its lists,
//! caches and hooks are replaced here, so this needs no root and changes nothing in the system.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::install::sources::Mirrors;

struct Distribution {
    name: &'static str,
    keyring: &'static str,
    component: &'static str,
    /// Best first: forky has HIP 6.4, the others 5.7.
    suites: &'static [&'static str],
}

const DISTRIBUTIONS: [Distribution; 2] = [
    Distribution {
        name: "Debian",
        keyring: "/usr/share/keyrings/debian-archive-keyring.gpg",
        component: "main",
        suites: &["forky", "trixie"],
    },
    Distribution {
        name: "Ubuntu",
        keyring: "/usr/share/keyrings/ubuntu-archive-keyring.gpg",
        component: "universe",
        suites: &["noble"],
    },
];

/// Read after the machine's own settings.
const SETTINGS: &str = r#"
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear APT::Update::Post-Invoke-Stats;
#clear APT::Default-Release;
#clear APT::Architectures;
APT::Architecture "amd64";
APT::Update::Error-Mode "any";
APT::Get::AllowUnauthenticated "false";
Acquire::AllowInsecureRepositories "false";
Acquire::Retries "2";
Acquire::http::Timeout "20";
Acquire::https::Timeout "20";
Dir::Etc::SourceParts "/dev/null";
Dir::Etc::Preferences "/dev/null";
Dir::Etc::PreferencesParts "/dev/null";
Dir::State::status "/dev/null";
"#;

/// One suite on one mirror.
pub struct Suite {
    distribution: &'static Distribution,
    mirror: String,
    suite: String,
}

/// The suites worth trying, best first. A distribution counts only if its keyring is here.
pub fn suites(mirrors: &Mirrors) -> Result<Vec<Suite>> {
    let listing = match mirrors.apt_mirror {
        Some(_) => String::new(),
        None => run(apt_get().args([
            "indextargets",
            "--no-release-info",
            "--format",
            "$(REPO_URI) $(RELEASE) $(COMPONENT)",
        ]))?,
    };
    let mut found = Vec::new();
    let mut trusted = DISTRIBUTIONS
        .iter()
        .filter(|it| Path::new(it.keyring).exists())
        .peekable();
    ensure!(
        trusted.peek().is_some(),
        "neither Debian's nor Ubuntu's archive keyring is installed"
    );
    for distribution in trusted {
        let named = mirrors.apt_mirror.as_ref().map(|url| url.as_str());
        let Some(mirror) = named.or_else(|| own_mirror(&listing, distribution.name)) else {
            continue;
        };
        let suites = match mirrors.apt_suite.as_slice() {
            [] => distribution
                .suites
                .iter()
                .map(|&suite| suite.to_owned())
                .collect(),
            named => named.to_vec(),
        };
        let on_mirror = |suite| Suite {
            distribution,
            mirror: mirror.to_owned(),
            suite,
        };
        found.extend(suites.into_iter().map(on_mirror));
    }
    ensure!(
        !found.is_empty(),
        "apt's sources name no Debian or Ubuntu mirror"
    );
    Ok(found)
}

/// Picks the distribution's archive from lines of "address suite component". Other publishers'
/// repositories look much the same, but seldom have an updates suite.
fn own_mirror<'a>(listing: &'a str, distribution: &str) -> Option<&'a str> {
    let path = format!("/{}/", distribution.to_ascii_lowercase());
    let entries = listing.lines().filter_map(|line| {
        let (address, rest) = line.split_once(' ')?;
        let suite = rest.strip_suffix(" main")?;
        (!suite.ends_with("-security")).then_some((address, suite))
    });
    let best = entries
        .min_by_key(|(address, suite)| (!suite.ends_with("-updates"), !address.ends_with(&path)));
    best.map(|(address, _)| address)
}

impl Suite {
    pub fn name(&self) -> String {
        format!("{} {}", self.distribution.name, self.suite)
    }

    /// Leaves the packages in `folder`, which must be absolute.
    pub fn download(&self, packages: &[&str], folder: &Path) -> Result<()> {
        let Distribution {
            keyring, component, ..
        } = self.distribution;
        let options = format!("arch=amd64 target=Packages signed-by={keyring}");
        let source = format!(
            "deb [{options}] {} {} {component}\n",
            self.mirror, self.suite
        );
        fs::create_dir_all(folder.join("lists/partial"))?;
        fs::create_dir_all(folder.join("cache"))?;
        fs::write(folder.join("sources.list"), source)?;
        fs::write(folder.join("apt.conf"), SETTINGS)?;
        let private = || {
            let mut command = apt_get();
            command
                .current_dir(folder)
                .args(["--quiet", "--config-file", "apt.conf"]);
            for (setting, name) in [
                ("Dir::Etc::SourceList", "sources.list"),
                ("Dir::State::Lists", "lists"),
                ("Dir::Cache", "cache"),
            ] {
                command
                    .arg("--option")
                    .arg(format!("{setting}={}", folder.join(name).display()));
            }
            command
        };
        run(private().arg("update"))?;
        run(private().arg("download").args(packages)).map(drop)
    }
}

fn apt_get() -> Command {
    let mut command = Command::new("apt-get");
    command.env("LC_ALL", "C").stdin(Stdio::null());
    command
}

fn run(command: &mut Command) -> Result<String> {
    let output = command.output().context("cannot run apt-get")?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    let error = stderr.lines().find_map(|line| line.strip_prefix("E: "));
    ensure!(
        output.status.success(),
        "apt-get failed: {}",
        error.unwrap_or(stderr.trim())
    );
    Ok(String::from_utf8_lossy_owned(output.stdout))
}

#[cfg(test)]
mod tests {
    use super::own_mirror;

    #[test]
    fn finds_the_archive_among_other_repositories() {
        let others = "http://containers.test/linux/ubuntu/ noble stable\n\
                      http://security.test/ubuntu/ noble-security main\n";
        assert_eq!(own_mirror(others, "Ubuntu"), None);

        let editor = format!("{others}http://editor.test/apt/ stable main\n");
        let sid = format!("{editor}http://archive.test/debian/ sid main\n");
        assert_eq!(
            own_mirror(&sid, "Debian"),
            Some("http://archive.test/debian/")
        );

        let cloud = format!(
            "{editor}http://ppa.test/tools/ubuntu/ noble main\n\
             mirror+file:/etc/apt/mirrors.txt/ noble-updates main\n"
        );
        assert_eq!(
            own_mirror(&cloud, "Ubuntu"),
            Some("mirror+file:/etc/apt/mirrors.txt/")
        );
    }
}
