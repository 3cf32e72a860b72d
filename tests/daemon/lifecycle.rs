use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use eventlens_plugin_api::FolderState;
use rustix::process::Signal;

use crate::site::{PROGRAM, Site, json_lines, report, signal, succeeded, until};

fn pid_in(status: &str) -> u64 {
    json_lines(status)[0]["pid"].as_u64().unwrap()
}

#[test]
fn many_starts_at_once_give_one_daemon_even_over_a_stale_socket() {
    let site = Site::with(&[]);
    for _ in 0..2 {
        let start =
            |_| site.command(PROGRAM, "status --format jsonl").stdout(Stdio::piped()).spawn().unwrap();
        let pids = [(); 8].map(start).map(|child| pid_in(&succeeded(child.wait_with_output().unwrap())));
        assert_eq!(pids, [pids[0]; 8]);
        site.kill(pids[0] as u32);
        assert!(site.home().socket().unwrap().exists());
    }
}

#[test]
fn a_newer_program_replaces_the_daemon_and_an_older_one_does_not() {
    let site = Site::with(&[]);
    let older = site.root.join("older");
    succeeded(site.command("cp", "").args([PROGRAM.as_ref(), older.as_path()]).output().unwrap());
    File::open(&older).unwrap().set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1)).unwrap();
    let pid =
        |program: &str| pid_in(&succeeded(site.command(program, "status --format jsonl").output().unwrap()));
    let [first, second, third] = [older.to_str().unwrap(), PROGRAM, older.to_str().unwrap()].map(pid);
    assert!(first != second && second == third);
}

#[test]
fn only_its_user_can_reach_the_daemon_or_read_its_files() {
    let site = Site::with(&[("a.txt", &report("Kabul"))]);
    fs::create_dir(site.root.join("home")).unwrap();
    site.run("watch --wait reports");
    for entry in site.root.join("home").read_dir().unwrap().map(Result::unwrap) {
        assert_eq!(entry.metadata().unwrap().permissions().mode() & 0o077, 0, "{entry:?}");
    }
}

#[test]
fn a_home_with_a_long_path_works() {
    let outer = Site::with(&[]);
    assert!(
        Site::at(Some(&outer.root.join("long".repeat(40)))).run("status").contains("No folder is watched")
    );
}

#[test]
fn ctrl_c_stops_only_the_display() {
    let site = Site::with(&[]);
    let mut watch = site.command(PROGRAM, "watch reports").stderr(Stdio::piped()).spawn().unwrap();
    let (mut stderr, mut said) = (BufReader::new(watch.stderr.take().unwrap()), String::new());
    until(|| (stderr.read_line(&mut said).unwrap(), said.clone()), |(_, said)| said.contains("ready"));
    signal(watch.id(), Signal::INT);
    stderr.read_to_string(&mut said).unwrap();
    assert!(watch.wait().unwrap().success() && said.contains("Only the display has stopped"), "{said}");
    site.write("a.txt", report("Kabul"));
    site.expect(&[("a.txt", "Kabul")]);
}

#[test]
fn a_list_of_folders_that_cannot_be_read_is_never_replaced() {
    let site = Site::with(&[]);
    let list = site.home().folder().join("folders.json");
    fs::write(&list, "{\"format\": 1, \"folders\": [").unwrap();
    let said = String::from_utf8(site.command(PROGRAM, "watch reports").output().unwrap().stderr).unwrap();
    assert!(said.contains("could not start") && said.contains("folders.json"), "{said}");
    assert!(fs::read_to_string(list).unwrap().ends_with('['));
}

#[test]
#[cfg(target_os = "linux")]
fn an_idle_daemon_uses_no_processor_and_no_network() {
    let site = Site::watching(&[("a.txt", &report("Kabul"))]);
    site.folder_when(FolderState::Ready);
    let process = format!("/proc/{}", site.status().pid);
    let read = |name| fs::read_to_string(format!("{process}/{name}")).unwrap_or_default();
    let ticks = || read("stat").split(' ').skip(13).take(2).map(|it| it.parse::<u64>().unwrap()).sum::<u64>();
    let in_a_second = || (ticks(), std::thread::sleep(Duration::from_secs(1)), ticks());
    until(in_a_second, |(before, (), after)| before == after);

    let tables = ["net/tcp", "net/tcp6", "net/udp", "net/udp6"].map(read).concat();
    let ports = Vec::from_iter(tables.lines().map(|line| line.split_whitespace().nth(9).unwrap()));
    for link in fs::read_dir(format!("{process}/fd")).unwrap().flat_map(|file| fs::read_link(file?.path())) {
        assert!(!ports.iter().any(|inode| link.as_os_str() == &*format!("socket:[{inode}]")), "{link:?}");
    }
}
