use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;

use eventlens_plugin_api::{Changed, FolderState, Notice, Subscribe};
use rustix::process::Signal;

use crate::site::{Session, Site, long_report, report, signal, until};

pub fn next_change(session: &Session) -> Changed {
    let Notice::Changed(change) = session.notice() else { panic!("not a change") };
    change
}

#[test]
fn saves_of_every_kind_reach_the_index() {
    let site = Site::watching(&[("a.txt", &report("Kabul"))]);
    site.expect(&[("a.txt", "Kabul")]);

    site.write(".a.txt.swap", report("Herat"));
    site.rename(".a.txt.swap", "a.txt");
    site.write("new/deep/b.md", report("Gao"));
    site.expect(&[("a.txt", "Herat"), ("new/deep/b.md", "Gao")]);

    // The same size and the same time.
    let time = site.path("a.txt").metadata().unwrap().modified().unwrap();
    site.write("a.txt", report("Mosul"));
    File::options().write(true).open(site.path("a.txt")).unwrap().set_modified(time).unwrap();
    fs::remove_file(site.path("new/deep/b.md")).unwrap();
    site.expect(&[("a.txt", "Mosul")]);
}

#[test]
fn a_file_that_is_still_being_written_ends_up_whole() {
    let site = Site::watching(&[]);
    let (mut file, text) = (File::create(site.path("slow.txt")).unwrap(), report("Kabul"));
    file.write_all(&text.as_bytes()[..28]).unwrap();
    // One that stays open is read once it has been quiet.
    until(|| site.status().folders[0].files, |&files| files == 1);
    file.write_all(&text.as_bytes()[28..]).unwrap();
    drop(file);
    site.expect(&[("slow.txt", "Kabul")]);
}

#[test]
fn moved_and_deleted_folders_take_their_results_with_them_and_run_no_model() {
    let site = Site::watching(&[("x/y/a.txt", &report("Kabul")), ("b.txt", &report("Gao"))]);
    let passes = site.status().passes;
    site.rename("x", "z");
    site.expect(&[("z/y/a.txt", "Kabul"), ("b.txt", "Gao")]);
    site.rename("b.txt", "z/y/c.txt");
    site.expect(&[("z/y/a.txt", "Kabul"), ("z/y/c.txt", "Gao")]);

    fs::rename(site.path(""), site.root.join("elsewhere")).unwrap();
    assert_eq!(site.folder_when(FolderState::Missing).files, 0);
    fs::rename(site.root.join("elsewhere"), site.path("")).unwrap();
    site.expect(&[("z/y/a.txt", "Kabul"), ("z/y/c.txt", "Gao")]);
    fs::remove_dir_all(site.path("z")).unwrap();
    site.expect(&[]);
    assert_eq!(site.status().passes, passes);
}

#[test]
fn a_restart_finds_what_changed_and_loads_no_model_if_nothing_did() {
    let site = Site::watching(&[("a.txt", &report("Kabul")), ("b.txt", &report("Gao"))]);
    site.run("stop");
    site.write("b.txt", report("Gao"));
    site.folder_when(FolderState::Ready);
    assert_eq!(site.status().loaded, [""; 0]);

    site.run("stop");
    site.write("a.txt", report("Herat"));
    site.rename("b.txt", "c.txt");
    site.expect(&[("a.txt", "Herat"), ("c.txt", "Gao")]);
}

#[test]
fn links_are_followed_and_loops_are_not() {
    let site = Site::with(&[("sub/a.txt", &report("Kabul")), ("../outside/b.txt", &report("Gao"))]);
    for (target, link) in
        [("..", "sub/up"), ("self", "self"), ("gone", "dangling.txt"), ("../outside", "out")]
    {
        symlink(target, site.path(link)).unwrap();
    }
    site.run("watch --wait reports");
    site.expect(&[("sub/a.txt", "Kabul"), ("out/b.txt", "Gao")]);
    site.write("../outside/b.txt", report("Herat"));
    site.expect(&[("sub/a.txt", "Kabul"), ("out/b.txt", "Herat")]);
    assert_eq!(site.status().folders[0].problem, None);
}

#[test]
#[cfg(target_os = "linux")]
fn past_the_limit_on_watches_a_folder_is_polled() {
    let mut site = Site::with(&[]);
    site.variables.push(("EVENTLENS_WATCH_LIMIT", "2"));
    site.run("watch --wait reports");
    site.write("a/b/c/d.txt", report("Kabul"));
    site.expect(&[("a/b/c/d.txt", "Kabul")]);
    assert!(site.folder_when(FolderState::Ready).polling.unwrap().contains("max_user_watches"));
    site.write("a/b/c/d.txt", report("Gao"));
    site.expect(&[("a/b/c/d.txt", "Gao")]);
}

#[test]
fn ignore_files_apply_as_they_change() {
    let text = &report("Kabul");
    let site = Site::watching(&[
        (".gitignore", "drafts/"),
        ("drafts/a.txt", text),
        ("b/c.txt", text),
        (".d.txt", text),
    ]);
    site.expect(&[("b/c.txt", "Kabul")]);
    site.write("b/.ignore", "c.txt");
    site.expect(&[]);
    site.write("b/c.txt", report("Gao"));
    site.write(".gitignore", "");
    site.expect(&[("drafts/a.txt", "Kabul")]);
}

#[test]
fn the_daemons_own_reads_and_outputs_change_nothing() {
    let site = Site::watching(&[("a.txt", &report("Kabul"))]);
    let session = site.connect();
    session.ask(Subscribe::default());
    for output in ["out.txt", "out.jsonl", "out.csv", "out.html", "brat --format brat"] {
        site.run(&format!("query --with-text --output reports/{output}"));
    }
    site.write("redirected.txt", site.run("query"));
    site.write("a.txt", report("Kabul"));
    site.run("watch --wait reports");
    site.write("last.txt", report("Gao"));
    assert_eq!(next_change(&session).path, site.name("last.txt"));
    assert_eq!(site.folder_when(FolderState::Ready).files, 2);
}

#[test]
fn a_drive_that_is_not_mounted_keeps_its_results() {
    let site = Site::watching(&[("a.txt", &report("Kabul"))]);
    site.run("stop");
    // What unmounting leaves: an empty folder, which the list has as a mount point.
    let folder = site.name("");
    let list =
        serde_json::json!({ "format": 1, "folders": [{ "path": folder, "drives": { &folder: folder } }] });
    fs::write(site.root.join("home/folders.json"), list.to_string()).unwrap();
    fs::rename(&folder, site.root.join("drive")).unwrap();
    fs::create_dir(&folder).unwrap();
    assert_eq!(site.folder_when(FolderState::Offline).files, 1);
    assert!(site.run("query").contains("Kabul"));

    fs::write(site.root.join("drive/b.txt"), report("Gao")).unwrap();
    fs::rename(site.root.join("drive"), &folder).unwrap();
    site.expect(&[("a.txt", "Kabul"), ("b.txt", "Gao")]);
}

#[test]
fn work_on_a_long_file_outlives_a_crash_and_an_edit() {
    let (site, text) = (Site::with(&[]), long_report(240));
    site.write("long.txt", &text);
    site.run("watch --detach reports");
    // Past the first sixteen passages, whose results are then in the cache.
    let before = until(|| site.status(), |status| status.passes >= 45);
    site.kill(before.pid);
    site.folder_when(FolderState::Ready);
    let after = site.status().passes;

    site.write("long.txt", text.replace("It was day 120.", "It was a dark day."));
    until(|| site.run("query dark --type die"), |_| site.status().passes > after);
    site.folder_when(FolderState::Ready);
    let of_edit = site.status().passes - after;

    let fresh = Site::watching(&[("long.txt", &text)]).status().passes;
    assert!(
        after + 20 <= fresh && of_edit * 4 < fresh,
        "{after} after the crash, {of_edit} for the edit, of {fresh}"
    );
}

#[test]
fn only_the_changed_records_of_a_collection_change() {
    let record = |id: &str, place| serde_json::json!({ "id": id, "text": report(place) }).to_string();
    let site = Site::watching(&[(
        "all.jsonl",
        &[record("a", "Kabul"), record("b", "Gao"), record("c", "Gao")].join("\n"),
    )]);
    let session = site.connect();
    session.ask(Subscribe::default());
    site.write("all.jsonl", [record("a", "Kabul"), record("b", "Herat"), "{broken".into()].join("\n"));
    let changes = [(); 3].map(|()| next_change(&session)).map(|it| format!("{:?} {}", it.kind, it.id));
    assert_eq!(changes, ["Indexed b", "Removed c", &format!("Failed {}", site.name("all.jsonl"))]);
    site.expect(&[("all.jsonl", "Kabul"), ("all.jsonl", "Herat")]);
    assert!(site.status().failed[0].reason.contains("all.jsonl:3"));
}

#[test]
fn a_folder_inside_another_has_its_files_once() {
    let settings = "ontology = \"../deaths.toml\"";
    let site = Site::watching(&[
        ("in/a.txt", &report("Kabul")),
        ("in/eventlens.toml", settings),
        ("b.txt", &report("Gao")),
    ]);
    let files = || Vec::from_iter(site.status().folders.iter().map(|folder| folder.files));
    site.run("watch --wait reports/in");
    until(files, |files| files == &[1, 1]);
    site.run("unwatch reports/in");
    until(files, |files| files == &[2]);
    site.run("unwatch reports");
    site.run("stop");
    assert_eq!((files(), site.run("query")), (vec![], String::new()));
}

#[test]
fn a_change_among_more_events_than_the_system_keeps_is_found() {
    let site = Site::watching(&[]);
    let pid = site.status().pid;
    signal(pid, Signal::STOP);
    // Linux keeps 16,384.
    (0..10_000).for_each(|turn| site.write(["a.log", "b.log"][turn % 2], "noise"));
    site.write("a.txt", report("Kabul"));
    signal(pid, Signal::CONT);
    site.expect(&[("a.txt", "Kabul")]);
}

#[test]
fn a_warning_is_shown_and_fails_nothing() {
    let record = serde_json::json!({ "text": report("Kabul"), "date": "03/04/2024" });
    let site = Site::watching(&[("a.jsonl", &record.to_string())]);
    site.expect(&[("a.jsonl", "Kabul")]);
    assert!(site.run("status").contains(&format!("warnings:\n  {}:1: ", site.name("a.jsonl"))));
}
