//! What a reader gets without running a script.

use serde_json::json;

use super::{Kind, SOURCE, in_both, request, server, share, text, with};

in_both!(
    the_page_is_highlighted_and_unfurls_with_its_figures_and_a_picture,
    users_text_stays_text_and_only_the_embedded_form_may_be_framed,
    exports_are_attachments_and_only_a_stored_links_name_it,
);

fn tag<'a>(page: &'a str, property: &str) -> &'a str {
    let (_, rest) = page
        .split_once(&format!("\"{property}\" content=\""))
        .unwrap();
    rest.split('"').next().unwrap()
}

fn the_page_is_highlighted_and_unfurls_with_its_figures_and_a_picture(kind: Kind) {
    let data = kind();
    let server = server(&data, &[]);
    let pointer = json!({"source": {"first": 3, "last": 3}});
    let scene = json!({"views": ["asm", "denormals", "resources"], "layout": {"pointer": pointer}});
    let id = share(&server, &with(scene));
    let page = server.get(&format!("/s/{id}")).body;
    let page = text(&page);
    assert!(page.contains("opcode") && page.contains("id=\"pointer\""));
    assert_eq!(page.matches("<title>").count(), 1);

    assert!(tag(page, "og:title").contains("twice"));
    let description = tag(page, "og:description");
    for fact in [
        "source.cu:3: “x[threadIdx.x] *= 2;”",
        "-O2",
        "sm_80: ",
        " registers, f32 ieee",
    ] {
        assert!(description.contains(fact), "{description}");
    }
    let picture = |path: &str| {
        let png = std::io::Cursor::new(server.get(path).body);
        let mut reader = png::Decoder::new(png).read_info().unwrap();
        assert_eq!(reader.info().size(), (1200, 630));
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        pixels
    };
    let broken = share(
        &server,
        &with(json!({"source": "\u{feff}\t日本語 é\r\nnonsense"})),
    );
    assert!(
        picture(tag(page, "og:image").strip_prefix(&server.url).unwrap())
            != picture(&format!("/s/{broken}/preview.png"))
    );
    let page = server.get(&format!("/s/{broken}")).body;
    assert!(tag(text(&page), "og:description").contains("sm_80: error: "));

    let missing = server.send("GET", "/s/0", &[("accept", "text/html")], b"");
    assert!(missing.status == 404 && text(&missing.body).contains("<h1>No such link"));
}

fn users_text_stays_text_and_only_the_embedded_form_may_be_framed(kind: Kind) {
    const MARKUP: &str = "\"></title><!--link--><marquee>";
    let data = kind();
    let server = server(&data, &[]);
    let scene = json!({
        "source": format!("// {MARKUP}\n#warning {MARKUP}\n{SOURCE}"),
        "flags": format!("'-DA={MARKUP}'"), "archs": ["sm_80", "<marquee>"],
        "layout": {"devices": [MARKUP], "pointer": {"source": {"first": 1, "last": 1}}},
    });
    let id = share(&server, &with(scene));
    for (path, framed) in [("", false), ("/embed", true)] {
        let reply = server.get(&format!("/s/{id}{path}"));
        let page = text(&reply.body);
        assert!(page.contains("&lt;marquee&gt;") && !page.contains("<marquee"));
        let policy = reply.headers["content-security-policy"].to_str().unwrap();
        assert_eq!(policy.contains("frame-ancestors 'none'"), !framed);
        assert_eq!(policy.starts_with("default-src 'none'"), framed);
        assert_eq!(page.contains("<script"), !framed);
        assert_eq!(reply.headers["x-robots-tag"], "noindex");
    }
}

fn exports_are_attachments_and_only_a_stored_links_name_it(kind: Kind) {
    let data = kind();
    let server = server(&data, &[]);
    let id = share(&server, &request());
    for format in ["markdown", "html", "script", "lit"] {
        let stored = server.get(&format!("/api/v1/links/{id}/exports/{format}"));
        let unshared = server.post(&format!("/api/v1/exports/{format}"), &request());
        for reply in [&stored, &unshared] {
            assert_eq!(reply.status, 200, "{}", text(&reply.body));
            assert!(text(&reply.body).contains("Doubles each element"));
            let disposition = reply.headers["content-disposition"].to_str().unwrap();
            assert!(disposition.starts_with("attachment; filename="));
        }
        assert!(text(&stored.body).contains(&id) || format != "markdown");
        assert!(!text(&unshared.body).contains(&id));
    }
    let unfit = server.post("/api/v1/exports/lit", &with(json!({"source": "nonsense"})));
    assert_eq!(unfit.status, 422);
    assert_eq!(server.post("/api/v1/exports/pdf", &request()).status, 404);
}
