//! Viewing plain words as atomics, so that threads can share a buffer for a while.

use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

/// A type that is made of atomic integers.
///
/// # Safety
/// Every byte of the type must be part of an atomic integer.
pub(crate) unsafe trait Atomics {}

// SAFETY: it is an atomic integer.
unsafe impl Atomics for AtomicU8 {}
// SAFETY: it is an atomic integer.
unsafe impl Atomics for AtomicU32 {}
// SAFETY: it is an atomic integer.
unsafe impl Atomics for AtomicU64 {}
// SAFETY: an array has no bytes outside its elements.
unsafe impl<T: Atomics, const N: usize> Atomics for [T; N] {}

/// Defines a `repr(C)` struct that implements [`Atomics`]. It compiles only if all its fields do,
/// and there is no padding.
macro_rules! atomic_struct {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty,)*
    }) => {
        $(#[$meta])*
        #[repr(C)]
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $type,)*
        }

        const _: () = assert!(size_of::<$name>() == 0 $(+ size_of::<$type>())*);

        #[allow(unsafe_code)]
        // SAFETY: the fields are atomics, and the assertion shows that they fill the struct.
        unsafe impl $crate::simd::atomics::Atomics for $name
        where
            $($type: $crate::simd::atomics::Atomics,)*
        {
        }
    };
}
pub(crate) use atomic_struct;

/// Views `words` as values of `T`. Panics unless they are aligned for `T` and hold whole values.
pub(crate) fn share<T: Atomics>(words: &mut [u64]) -> &[T] {
    let (bytes, first) = (size_of_val(words), words.as_mut_ptr().cast::<T>());
    assert!(first.is_aligned() && bytes.is_multiple_of(size_of::<T>()));
    // SAFETY: the memory is initialised, aligned and of this size, and any bits are a valid atomic
    // integer. The result keeps the exclusive borrow, so all access goes through it while it lives.
    unsafe { std::slice::from_raw_parts(first, bytes / size_of::<T>()) }
}
