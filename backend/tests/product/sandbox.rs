//! The sandbox against a hostile program, with and without namespaces, on files, listeners and
//! processes that the test makes.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use offload::report::Limit;
use offload_explorer::sandbox::{self, End, File, Input, Job, Limits, Outcome, Sandbox};
use serde_json::json;
use tempfile::TempDir;

use crate::support::processes::processes;
use crate::support::{self, Server, eventually};

struct Fixture {
    sandbox: Sandbox,
    namespaces: bool,
    folder: TempDir,
}

fn intruder() -> PathBuf {
    let path = Path::new(support::BINARY).with_file_name("examples/intruder");
    assert!(path.exists(), "run `cargo build --example intruder` first");
    path
}

/// With namespaces where the system allows them, and without.
async fn both() -> Vec<Fixture> {
    let limits = Limits {
        memory: 128 << 20,
        tasks: 16,
        disk: 16 << 20,
        stdout: 8 << 20,
        stderr: 8 << 20,
        ..Limits::default()
    };
    let mut fixtures = Vec::new();
    for namespaces in [true, false] {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("toolchain")).unwrap();
        fs::write(folder.path().join("toolchain/header"), "given").unwrap();
        fs::write(folder.path().join("secret"), "secret").unwrap();
        let sandbox = Sandbox::new(folder.path(), limits)
            .unwrap()
            .with_warden(support::BINARY.into(), namespaces);
        let namespaces = sandbox.check().await.unwrap().namespaces;
        fixtures.push(Fixture {
            sandbox,
            namespaces,
            folder,
        });
    }
    fixtures
}

impl Fixture {
    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().into()
    }

    fn job(&self, action: &str, target: &str) -> Job {
        Job {
            command: vec![
                intruder().to_str().unwrap().into(),
                action.into(),
                target.into(),
            ],
            readable: vec![intruder(), self.path("toolchain").into()],
            files: vec![File::new("own", "mine")],
            spawns: true,
            ..Job::default()
        }
    }

    async fn run(&self, action: &str, target: &str) -> Outcome {
        self.sandbox.run(self.job(action, target)).await.unwrap()
    }

    async fn refuses(&self, action: &str, target: &str) {
        let outcome = self.run(action, target).await;
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        assert!(
            outcome.end == End::Exit(1) && stderr.contains("os error"),
            "{action} {target}, namespaces {}: {:?} {stderr}",
            self.namespaces,
            outcome.end
        );
    }

    fn intruders(&self) -> usize {
        processes()
            .iter()
            .filter(|process| process.command.contains(&self.path("mark")))
            .count()
    }

    fn scratch_folders(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("scratch"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect()
    }
}

#[tokio::test]
async fn what_a_tool_prints_while_it_waits_is_streamed_after_its_input() {
    let megabyte = vec![b'x'; 1 << 20];
    for it in both().await {
        let job = Job {
            files: vec![File::new("own", megabyte.clone())],
            streams: true,
            ..it.job("read", "own")
        };
        let running = it.sandbox.start(job).await.unwrap();
        tokio::time::sleep(Duration::from_millis(200)).await;
        let input = Input {
            feed: megabyte.clone(),
            ..Input::default()
        };
        let mut printed = Vec::new();
        let streaming = running.stream(&input, |piece| printed.extend_from_slice(piece));
        let outcome = tokio::time::timeout(Duration::from_secs(120), streaming).await;
        assert_eq!(outcome.expect("a deadlock").unwrap().end, End::Exit(0));
        assert!(printed == megabyte);
    }
}

#[tokio::test]
async fn a_tool_reads_its_toolchain_and_writes_its_own_folder() {
    for it in both().await {
        assert_eq!(
            it.run("read", &it.path("toolchain/header")).await.stdout,
            b"given"
        );
        assert_eq!(it.run("read", "own").await.stdout, b"mine");
        assert_eq!(
            it.run("write", "out").await.files,
            [File::new("out", "changed")]
        );
        assert_eq!(it.run("environment", "").await.stdout, b"TMPDIR\n");
    }
}

#[tokio::test]
async fn no_other_file_is_read_and_none_is_changed() {
    for it in both().await {
        let (secret, header) = (it.path("secret"), it.path("toolchain/header"));
        for action in [
            "read", "write", "truncate", "remove", "chmod", "symlink", "hardlink",
        ] {
            it.refuses(action, &secret).await;
            if action != "read" {
                it.refuses(action, &header).await;
            }
        }
        it.refuses("write", &it.path("toolchain/new")).await;
        it.run("fchmod", &header).await;
        assert_ne!(
            fs::metadata(&header).unwrap().permissions().mode() & 0o777,
            0o777
        );
        it.refuses("list", "..").await;
        it.refuses("read", &format!("/proc/{}/environ", std::process::id()))
            .await;
        if it.namespaces {
            it.refuses("stat", &secret).await;
        }
        assert_eq!(
            [secret, header].map(|path| fs::read_to_string(path).unwrap()),
            ["secret", "given"]
        );
    }
}

#[tokio::test]
async fn another_jobs_files_are_out_of_reach() {
    for it in both().await {
        let _other = it.sandbox.start(it.job("sleep", "")).await.unwrap();
        let folders = it.scratch_folders();
        assert_eq!(
            folders.len(),
            usize::from(!it.namespaces),
            "a namespace's folder is invisible outside it"
        );
        for folder in folders {
            for action in ["read", "write", "remove"] {
                it.refuses(action, folder.join("own").to_str().unwrap())
                    .await;
            }
        }
    }
}

#[tokio::test]
async fn no_listener_is_reached() {
    for it in both().await {
        let (tcp, udp) = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            UdpSocket::bind("127.0.0.1:0").unwrap(),
        );
        let _unix = UnixListener::bind(it.path("toolchain/socket")).unwrap();
        it.refuses("tcp", &tcp.local_addr().unwrap().to_string())
            .await;
        it.refuses("udp", &udp.local_addr().unwrap().to_string())
            .await;
        it.refuses("unix", &it.path("toolchain/socket")).await;
    }
}

#[tokio::test]
async fn no_other_process_is_touched() {
    for it in both().await {
        let mut bystander = Command::new(intruder()).arg("sleep").spawn().unwrap();
        for action in ["signal", "lower-limit"] {
            it.refuses(action, &bystander.id().to_string()).await;
        }
        assert_eq!(bystander.try_wait().unwrap(), None);
        bystander.kill().unwrap();
        bystander.wait().unwrap();
    }
}

#[tokio::test]
async fn each_limit_stops_the_job_and_is_named() {
    for mut it in both().await {
        it.refuses("hide-memory", "").await;
        for (action, limit) in [
            ("share-memory", Limit::Memory),
            ("start-many", Limit::Processes),
            ("print", Limit::Output),
            ("complain", Limit::Output),
            ("one-file", Limit::Output),
            ("many-files", Limit::Output),
            ("hidden-files", Limit::Output),
            ("sleep", Limit::Time),
        ] {
            it.sandbox.limits.time = Duration::from_secs(if limit == Limit::Time { 1 } else { 60 });
            assert_eq!(
                it.run(action, &it.path("mark")).await.end,
                End::Limit(limit),
                "{action}, namespaces {}",
                it.namespaces
            );
            assert_eq!(it.intruders(), 0, "{action}");
        }
    }
}

#[tokio::test]
async fn nothing_outlives_a_job_that_ends_or_is_dropped() {
    for it in both().await {
        let mark = it.path("mark");
        it.refuses("leave-group", &mark).await;
        assert_eq!(it.run("leave-child", &mark).await.end, End::Exit(0));
        assert_eq!(it.intruders(), 0);

        let running = it
            .sandbox
            .start(it.job("sleep-with-child", &mark))
            .await
            .unwrap();
        eventually("a tool and its child", || {
            (it.intruders() == 2).then_some(())
        });
        drop(running);
        eventually("them gone", || {
            (it.intruders() == 0 && it.scratch_folders().is_empty()).then_some(())
        });
    }
}

#[tokio::test]
async fn a_waiting_tool_gets_its_input_and_cannot_start_others() {
    for it in both().await {
        let waiting = Job {
            pipe: Some("late".into()),
            spawns: false,
            ..it.job("read", "late")
        };
        let input = Input {
            feed: vec![7; 1 << 20],
            ..Input::default()
        };
        assert_eq!(
            it.sandbox
                .start(waiting)
                .await
                .unwrap()
                .finish(&input)
                .await
                .unwrap()
                .stdout,
            input.feed
        );
        let starter = Job {
            spawns: false,
            ..it.job("leave-child", "")
        };
        assert_eq!(it.sandbox.run(starter).await.unwrap().end, End::Exit(1));
    }
}

/// A server that is not root, on a cache of its own with the toolchain linked into it.
fn unprivileged_server(namespaces: &str) -> (Server, TempDir) {
    const NOBODY: u32 = 65534;
    let home = TempDir::new().unwrap();
    fs::set_permissions(&home, fs::Permissions::from_mode(0o777)).unwrap();
    fs::create_dir(home.path().join("toolchains")).unwrap();
    let copy = format!(
        r#"cp -al "$TOOLCHAIN" toolchains || cp -a "$TOOLCHAIN" toolchains; cp {:?} binary"#,
        support::BINARY
    );
    assert!(
        support::shell(&copy, home.path())
            .status()
            .unwrap()
            .success()
    );

    let mut command = Command::new(home.path().join("binary"));
    command
        .env("OFFLOAD_EXPLORER_CACHE", home.path())
        .env(sandbox::NAMESPACES_VARIABLE, namespaces);
    if rustix::process::geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    let prepared = home.path().join("prepared");
    (
        Server::from_command(
            command,
            &[
                "--no-warm-up",
                "--plain",
                "--prepared-dir",
                prepared.to_str().unwrap(),
            ],
        ),
        home,
    )
}

#[test]
fn an_unprivileged_server_compiles_confined_and_its_death_ends_everything() {
    for namespaces in ["on", "off"] {
        let (mut server, home) = unprivileged_server(namespaces);
        let secret = home.path().join("secret.h");
        fs::write(&secret, "the_secret_itself").unwrap();
        let request = |source: &str| json!({"language": "cuda", "source": source, "archs": ["sm_80", "gfx90a"], "views": ["bundle"]});

        let report = server.compile(request("__global__ void k() {}"));
        assert_eq!(report["bundles"].as_array().unwrap().len(), 2, "{report}");
        for reader in [
            "#include {}",
            "const char text[] = {\n#embed {}\n};",
            "__global__ void k() { asm(\".incbin \" R\"({})\"); }",
        ] {
            let report = server
                .compile(request(&reader.replace("{}", &format!("{secret:?}"))))
                .to_string();
            assert!(
                report.contains(r#""ok":false"#) && !report.contains("the_secret_itself"),
                "{report}"
            );
        }

        let _connection = server.begin(&request(support::ENDLESS_SOURCE));
        eventually("both compilers", || {
            (server.compilers().len() == 2).then_some(())
        });
        let tools = || {
            processes()
                .iter()
                .filter(|process| process.command.starts_with(home.path().to_str().unwrap()))
                .count()
        };
        server.process.kill().unwrap();
        eventually("everything gone", || {
            (tools() == 0 && fs::read_dir(home.path().join("scratch")).unwrap().count() == 0)
                .then_some(())
        });
    }
}

#[test]
fn the_server_refuses_to_start_without_landlock() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, TargetArch};
    support::toolchain_root();
    let rules = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        SeccompAction::Errno(libc::ENOSYS as u32),
        TargetArch::x86_64,
    );
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    let mut command = support::command();
    // SAFETY: two system calls, with no allocation.
    unsafe {
        command.pre_exec(move || {
            seccompiler::apply_filter(&filter).map_err(|_| std::io::Error::last_os_error())
        })
    };
    let output = command
        .args(["serve", "--listen", "127.0.0.1:0"])
        .output()
        .unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(
        !output.status.success()
            && output.stdout.is_empty()
            && stderr.contains("Landlock is not available"),
        "{stderr}"
    );
}
