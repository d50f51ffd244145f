//! A file is replaced whole or not at all.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use bitlife_io::SafeFile;
use tempfile::TempDir;

fn existing() -> (TempDir, PathBuf) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("board");
    fs::write(&path, "old").unwrap();
    (directory, path)
}

fn begin(path: &Path, text: &str) -> SafeFile {
    let mut file = SafeFile::create(path).unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file
}

fn content(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn entries(directory: &TempDir) -> usize {
    fs::read_dir(directory).unwrap().count()
}

#[test]
fn the_target_changes_only_on_commit() {
    let (directory, path) = existing();
    SafeFile::check(&path).unwrap();
    drop(begin(&path, "abandoned"));
    assert_eq!((content(&path), entries(&directory)), ("old".into(), 1));

    let file = begin(&path, "new");
    assert_eq!(content(&path), "old");
    file.commit().unwrap();
    assert_eq!((content(&path), entries(&directory)), ("new".into(), 1));
}

#[test]
fn a_result_whose_rename_is_refused_is_kept_and_named() {
    let (directory, path) = existing();
    let file = begin(&path, "finished");
    fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap();
    let message = file.commit().unwrap_err().to_string();
    fs::remove_dir(&path).unwrap();
    begin(&path, "later").commit().unwrap();
    let (_, kept) = message.split_once("the result is kept as ").unwrap();
    assert_eq!((content(Path::new(kept)), entries(&directory)), ("finished".into(), 2));
}

#[test]
fn the_partial_file_is_free_for_other_processes_to_lock_and_write() {
    let (_directory, path) = existing();
    let file = begin(&path, "new");
    fs::File::open(file.temporary_path().unwrap()).unwrap().try_lock().unwrap();
}

#[test]
fn two_writers_do_not_disturb_each_other() {
    let (_directory, path) = existing();
    let (first, second) = (begin(&path, "first"), begin(&path, "second"));
    second.commit().unwrap();
    assert_eq!(content(&path), "second");
    first.commit().unwrap();
    assert_eq!(content(&path), "first");
}

#[test]
fn what_a_killed_writer_left_is_removed() {
    let (directory, path) = existing();
    fs::write(directory.path().join(".board.0.partial"), "half").unwrap();
    fs::write(directory.path().join(".board.0.lock"), "").unwrap();
    begin(&path, "new").commit().unwrap();
    assert_eq!((content(&path), entries(&directory)), ("new".into(), 1));
}

#[test]
fn a_path_that_cannot_be_written_is_reported_at_once() {
    let (directory, _) = existing();
    let check = |name: &str| SafeFile::check(directory.path().join(name)).unwrap_err().kind();
    assert_eq!(check("missing/board"), ErrorKind::NotFound);
    assert_eq!(check("."), ErrorKind::IsADirectory);
    assert_eq!(check("missing/"), ErrorKind::IsADirectory);
    assert!(SafeFile::check("").is_err());
}

#[test]
fn the_longest_name_can_be_written() {
    let (directory, _) = existing();
    let path = directory.path().join("n".repeat(255));
    begin(&path, "new").commit().unwrap();
    assert_eq!(content(&path), "new");
}

#[cfg(unix)]
mod unix {
    use std::fs::{File, Permissions};
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    #[test]
    fn a_link_stays_and_its_target_is_replaced_or_made() {
        let (directory, _) = existing();
        for name in ["board", "not-yet"] {
            let link = directory.path().join(format!("link-to-{name}"));
            symlink(name, &link).unwrap();
            begin(&link, "new").commit().unwrap();
            assert!(link.is_symlink());
            assert_eq!(content(&directory.path().join(name)), "new");
        }
    }

    #[test]
    fn permissions_carry_over_and_a_new_file_gets_the_usual_ones() {
        let (directory, path) = existing();
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        let fresh = directory.path().join("fresh");
        begin(&fresh, "new").commit().unwrap();
        assert_eq!(mode(&fresh), mode(&path));

        fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
        begin(&path, "new").commit().unwrap();
        assert_eq!(mode(&path), 0o640);
    }

    #[test]
    fn a_device_is_written_directly() {
        // Asserted before the commit, which must never rename over the device.
        let file = begin(Path::new("/dev/null"), "new");
        assert_eq!(file.temporary_path(), None);
        file.commit().unwrap();
    }

    #[test]
    fn a_fifo_stays_and_its_reader_gets_the_content() {
        let (directory, _) = existing();
        let path = directory.path().join("fifo");
        assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
        SafeFile::check(&path).unwrap();
        std::thread::scope(|scope| {
            let reader = scope.spawn(|| content(&path));
            begin(&path, "new").commit().unwrap();
            assert_eq!(reader.join().unwrap(), "new");
        });
        assert!(fs::metadata(&path).unwrap().file_type().is_fifo());
    }

    #[test]
    fn a_redirected_descriptor_is_appended_to() {
        let (_directory, path) = existing();
        let open = File::options().append(true).open(&path).unwrap();
        begin(Path::new(&format!("/dev/fd/{}", open.as_raw_fd())), " new").commit().unwrap();
        assert_eq!(content(&path), "old new");
    }
}
