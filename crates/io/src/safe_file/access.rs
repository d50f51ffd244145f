//! Giving a new file the owner, permissions and access control list of the file that it replaces.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

/// Copies the owner, the group, the permissions and the access list of `old` to the file at `path`.
/// It is not an error if the file system does not support them.
#[cfg(unix)]
pub(super) fn copy(
    (old, metadata): (&Path, &Metadata),
    (path, file): (&Path, &File),
) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let (user, group) = (Some(metadata.uid()), Some(metadata.gid()));
    let _ = fchown(file, user, group).or_else(|_| fchown(file, None, group));
    let new = file.metadata()?;
    #[cfg(target_os = "linux")]
    if linux::copy_list((old, metadata), (file, &new))? {
        return Ok(());
    }
    #[cfg(target_os = "macos")]
    if let Ok(list) = exacl::getfacl(old, None) {
        exacl::setfacl(&[path], &list, None)?;
    }
    let _ = (old, path);
    // If the group has changed, it gets only the rights that all other users have.
    let mode = metadata.mode();
    let mode = if new.gid() == metadata.gid() { mode } else { mode & (!0o070 | mode << 3) };
    let _ = file.set_permissions(PermissionsExt::from_mode(mode));
    Ok(())
}

#[cfg(windows)]
pub(super) fn copy((old, _): (&Path, &Metadata), (path, _): (&Path, &File)) -> io::Result<()> {
    use windows_permissions::constants::{SeObjectType::SE_FILE_OBJECT, SecurityInformation};
    use windows_permissions::wrappers::{GetNamedSecurityInfo, SetNamedSecurityInfo};

    let descriptor = GetNamedSecurityInfo(old, SE_FILE_OBJECT, SecurityInformation::Dacl).ok();
    let Some(list) = descriptor.as_ref().and_then(|descriptor| descriptor.dacl()) else {
        return Ok(());
    };
    // Protected, so that the directory adds nobody.
    let parts = SecurityInformation::Dacl | SecurityInformation::ProtectedDacl;
    SetNamedSecurityInfo(path, SE_FILE_OBJECT, parts, None, None, Some(list), None)
}

#[cfg(not(any(unix, windows)))]
pub(super) fn copy(_: (&Path, &Metadata), _: (&Path, &File)) -> io::Result<()> {
    Ok(())
}

/// Linux keeps an access list in an extended attribute: a version, and then 8 bytes for each entry.
#[cfg(target_os = "linux")]
mod linux {
    use std::collections::BTreeMap;
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;

    use rustix::fs::{XattrFlags, fsetxattr, getxattr};
    use rustix::io::Errno;

    /// The rights of each entry, keyed by its tag and its user or group ID. The kernel requires the
    /// entries in this order.
    type AccessList = BTreeMap<(u16, u32), u16>;

    const NO_ID: u32 = u32::MAX;
    const OWNER: (u16, u32) = (0x01, NO_ID);
    const USER: u16 = 0x02;
    const OWNING_GROUP: (u16, u32) = (0x04, NO_ID);
    const GROUP: u16 = 0x08;
    const MASK: (u16, u32) = (0x10, NO_ID);
    const OTHERS: (u16, u32) = (0x20, NO_ID);

    /// Returns whether the file system supports access lists. Setting a list also sets the
    /// permissions, and replaces any list that the new file inherited from its directory.
    pub(super) fn copy_list(
        (path, old): (&Path, &Metadata),
        (file, new): (&File, &Metadata),
    ) -> io::Result<bool> {
        let mut buffer = vec![0; 64 << 10];
        if let Ok(length) = getxattr(path, "system.nfs4_acl", &mut buffer[..]) {
            fsetxattr(file, "system.nfs4_acl", &buffer[..length], XattrFlags::empty())?;
            return Ok(true);
        }
        let name = "system.posix_acl_access";
        let list = match getxattr(path, name, &mut buffer[..]) {
            Ok(length) => decode(&buffer[..length]),
            Err(Errno::NODATA) => [(OWNER, 6), (OWNING_GROUP, 3), (OTHERS, 0)]
                .map(|(who, shift)| (who, (old.mode() >> shift & 7) as u16))
                .into(),
            Err(_) => return Ok(false),
        };
        let has_names = list.contains_key(&MASK);
        let list = with_owners(list, [old.uid(), old.gid()], [new.uid(), new.gid()]);
        match fsetxattr(file, name, &encode(&list), XattrFlags::empty()) {
            Err(_) if !has_names => Ok(false),
            result => Ok(result.map(|()| true)?),
        }
    }

    /// Adds entries for the old owner and group if the new file has other ones, so that they keep
    /// their rights. That happens because only root can change a file's owner.
    fn with_owners(mut list: AccessList, [user, group]: [u32; 2], new: [u32; 2]) -> AccessList {
        if [user, group] == new {
            return list;
        }
        let mask = list.remove(&MASK).unwrap_or(7);
        let rights = |list: &AccessList, who| list.get(&who).copied().unwrap_or(0);
        list.iter_mut()
            .filter(|(who, _)| ![OWNER, OTHERS].contains(who))
            .for_each(|(_, rights)| *rights &= mask);
        if user != new[0] {
            list.insert((USER, user), rights(&list, OWNER));
        }
        if group != new[1] {
            list.insert((GROUP, group), rights(&list, OWNING_GROUP));
            list.insert(OWNING_GROUP, rights(&list, OTHERS));
        }
        let named = list.iter().filter(|(who, _)| ![OWNER, OTHERS].contains(who));
        list.insert(MASK, named.fold(0, |all, (_, rights)| all | rights));
        list
    }

    fn decode(bytes: &[u8]) -> AccessList {
        let entry = |&[t0, t1, r0, r1, id @ ..]: &[u8; 8]| {
            ((u16::from_le_bytes([t0, t1]), u32::from_le_bytes(id)), u16::from_le_bytes([r0, r1]))
        };
        bytes.get(4..).unwrap_or_default().as_chunks().0.iter().map(entry).collect()
    }

    fn encode(list: &AccessList) -> Vec<u8> {
        let entries = list.iter().flat_map(|(&(tag, id), rights)| {
            [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
        });
        2_u32.to_le_bytes().into_iter().chain(entries).collect()
    }

    #[cfg(test)]
    mod tests {
        use super::*;
        use crate::SafeFile;

        const ACCESS: &str = "system.posix_acl_access";

        /// 0600, shared with user 1234.
        fn shared() -> AccessList {
            [(OWNER, 6), ((USER, 1234), 6), (OWNING_GROUP, 0), (MASK, 6), (OTHERS, 0)].into()
        }

        fn list_of(path: &Path) -> Option<AccessList> {
            let mut buffer = [0; 256];
            getxattr(path, ACCESS, &mut buffer[..]).ok().map(|length| decode(&buffer[..length]))
        }

        #[test]
        fn a_replaced_file_keeps_its_list_and_inherits_none() {
            let directory = tempfile::tempdir().unwrap();
            let [with, without] = ["with", "without"].map(|name| directory.path().join(name));
            [&with, &without].iter().for_each(|path| std::fs::write(path, "").unwrap());
            let set = |path: &Path, name| {
                rustix::fs::setxattr(path, name, &encode(&shared()), XattrFlags::empty())
            };
            // Some file systems have no lists.
            let expected = set(&with, ACCESS)
                .and(set(directory.path(), "system.posix_acl_default"))
                .ok()
                .map(|()| shared());
            let mode = without.metadata().unwrap().mode();
            [&with, &without]
                .iter()
                .for_each(|path| SafeFile::create(path).unwrap().commit().unwrap());
            assert_eq!((list_of(&with), list_of(&without)), (expected, None));
            assert_eq!(without.metadata().unwrap().mode(), mode);
        }

        #[test]
        fn a_lost_owner_and_group_keep_their_rights_and_the_new_group_gains_none() {
            let mut old = shared();
            old.extend([(OWNING_GROUP, 7), (MASK, 4)]);
            let expected = [
                (OWNER, 6),
                ((USER, 10), 6),
                ((USER, 1234), 4),
                (OWNING_GROUP, 0),
                ((GROUP, 20), 4),
                (MASK, 6),
                (OTHERS, 0),
            ];
            assert_eq!(with_owners(old, [10, 20], [1234, 30]), expected.into());
        }
    }
}
