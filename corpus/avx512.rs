//! Gives three routines of zlib-rs names that `pebble run` can call. The crate keeps `compare256` private, so
//! `measure.py avx512` copies its file and the one that it needs into the folder of this one.

mod compare256;
mod cpu_features;

#[unsafe(no_mangle)]
pub fn adler32(data: &[u8]) -> u32 {
    zlib_rs::adler32::adler32(1, data)
}

#[unsafe(no_mangle)]
pub fn crc32(data: &[u8]) -> u32 {
    zlib_rs::crc32::crc32(0, data)
}

#[unsafe(no_mangle)]
pub fn compare256(first: &[u8; 256], second: &[u8; 256]) -> usize {
    compare256::compare256_slice(first, second)
}
