//! Compiler Explorer's API, as an editor plugin calls it.

use offload_explorer::install::catalogue::DEFAULT;
use serde_json::json;

use crate::support::Server;
use crate::timing::{medians, pause, row, timed, timed_compile};
use crate::workload::{self, Workload};

fn adapted_time(server: &Server, workload: &Workload) -> f64 {
    let (Workload { language, arch, .. }, edit) = (workload, workload.edit());
    let path = format!("/api/compiler/{language}-{DEFAULT}-{arch}/compile");
    let order = json!({"source": edit["source"], "options": {"userArguments": edit["flags"]}});
    let headers = ["content-type", "accept"].map(|name| (name, "application/json"));
    let (time, reply) =
        timed(|| server.send("POST", &path, &headers, order.to_string().as_bytes()));
    assert_eq!(reply.json()["code"], 0, "{}", reply.json());
    time
}

pub fn edit() {
    let (server, all) = (Server::start(), workload::ordinary());
    for workload in all[..2].iter().chain(all.last()) {
        workload.warm(&server);
        let times = medians(15, || {
            pause();
            let own = timed_compile(&server, &workload.edit()).0;
            pause();
            (own, adapted_time(&server, workload))
        });
        row(workload.name, times);
    }
}
