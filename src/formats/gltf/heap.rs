//! Keeps millions of small allocations from holding up all threads.

/// More than a job's small allocations take.
const ROOM_BYTES: usize = 4 << 20;

/// Grows this thread's heap in one long step, by asking for a large block and giving it back untouched.
///
/// glibc would grow it a page at a time, and each step takes a lock that all threads share.
pub fn make_room() {
    let mut block = Vec::<u8>::new();
    // If there is no room, the allocations that follow will tell.
    let _ = block.try_reserve_exact(ROOM_BYTES);
    std::hint::black_box(block);
}
