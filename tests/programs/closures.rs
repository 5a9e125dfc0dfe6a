// Nested generic closures, with an inlined function at the bottom.

// std::hint::black_box is newer than Debian 12's compiler.
fn opaque<T: Copy>(value: T) -> T {
    unsafe { std::ptr::read_volatile(&value) }
}

#[inline(always)]
fn scramble(value: u64) -> u64 {
    (value ^ (value >> 7)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline(never)]
fn apply<F: Fn(u64) -> u64>(step: F) -> u64 {
    (0..opaque(60_000_000u64)).fold(1, |sum, i| step(sum ^ i))
}

#[inline(never)]
fn outer<T: Into<u64> + Copy>(seed: T) -> u64 {
    let run = |extra: u64| apply(|value| scramble(value + extra + seed.into()));
    opaque(run(opaque(3)))
}

fn main() {
    println!("{}", outer(opaque(7u32)));
}
