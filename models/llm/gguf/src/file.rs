//! The GGUF format, version 3: a list of settings, a list of tensors, and their data.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use eventlens_network::files::Array;
use half::f16;

const ALIGNMENT: usize = 32;
/// Q8_0 gives one scale to this many weights.
const BLOCK: usize = 32;

const ARRAY: u32 = 9;
const TENSOR_F32: u32 = 0;
const TENSOR_Q8_0: u32 = 8;

pub trait Value {
    const KIND: u32;
    fn write(&self, out: &mut Vec<u8>);
}

macro_rules! numbers {
    ($($number:ty = $kind:literal),*) => {$(
        impl Value for $number {
            const KIND: u32 = $kind;
            fn write(&self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }
        }
    )*};
}

numbers!(u8 = 0, u32 = 4, i32 = 5, f32 = 6, u64 = 10);

impl Value for bool {
    const KIND: u32 = 7;
    fn write(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }
}

impl Value for &str {
    const KIND: u32 = 8;
    fn write(&self, out: &mut Vec<u8>) {
        (self.len() as u64).write(out);
        out.extend(self.as_bytes());
    }
}

impl<T: Value> Value for Vec<T> {
    const KIND: u32 = ARRAY;
    fn write(&self, out: &mut Vec<u8>) {
        T::KIND.write(out);
        (self.len() as u64).write(out);
        self.iter().for_each(|item| item.write(out));
    }
}

#[derive(Default)]
pub struct Gguf {
    settings: List,
    tensors: List,
    data: Vec<u8>,
}

#[derive(Default)]
struct List {
    count: u64,
    bytes: Vec<u8>,
}

impl List {
    fn entry(&mut self, name: &str) -> &mut Vec<u8> {
        self.count += 1;
        name.write(&mut self.bytes);
        &mut self.bytes
    }
}

impl Gguf {
    pub fn set<T: Value>(&mut self, key: &str, value: T) {
        let out = self.settings.entry(key);
        T::KIND.write(out);
        value.write(out);
    }

    /// Adds a tensor in 32-bit floats.
    pub fn exact(&mut self, name: &str, array: &Array) {
        self.describe(name, array, TENSOR_F32);
        array.values.iter().for_each(|value| value.write(&mut self.data));
    }

    /// Adds a matrix in 8 bits, if its rows are whole blocks. In f16, T5's activations would overflow.
    pub fn matrix(&mut self, name: &str, array: &Array) {
        if !array.columns().is_multiple_of(BLOCK) {
            return self.exact(name, array);
        }
        self.describe(name, array, TENSOR_Q8_0);
        for block in array.values.as_chunks::<BLOCK>().0 {
            let scale = block.iter().fold(0.0, |peak, value| value.abs().max(peak)) / 127.0;
            self.data.extend(f16::from_f32(scale).to_le_bytes());
            // In a block of zeros this is NaN, which becomes 0.
            self.data.extend(block.map(|value| (value / scale).round() as i8 as u8));
        }
    }

    fn describe(&mut self, name: &str, array: &Array, kind: u32) {
        align(&mut self.data);
        let out = self.tensors.entry(name);
        (array.shape.len() as u32).write(out);
        array.shape.iter().rev().for_each(|&size| (size as u64).write(out));
        kind.write(out);
        (self.data.len() as u64).write(out);
    }

    pub fn save(mut self, path: &Path) -> io::Result<()> {
        let mut head = b"GGUF".to_vec();
        3u32.write(&mut head);
        self.tensors.count.write(&mut head);
        self.settings.count.write(&mut head);
        head.extend(self.settings.bytes);
        head.extend(self.tensors.bytes);
        align(&mut head);
        align(&mut self.data);
        let mut file = File::create(path)?;
        file.write_all(&head)?;
        file.write_all(&self.data)?;
        file.sync_all()
    }
}

fn align(bytes: &mut Vec<u8>) {
    bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_its_scale_and_then_its_weights_and_odd_rows_stay_exact() {
        let mut values = vec![0.0; 2 * BLOCK];
        values[..3].copy_from_slice(&[-63.5, 0.5, 10.1]);
        let mut gguf = Gguf::default();
        gguf.matrix("blocks", &Array { shape: vec![2, BLOCK], values });
        assert_eq!(gguf.data[..2], f16::from_f32(0.5).to_le_bytes());
        assert_eq!(gguf.data[2..6], [-127i8 as u8, 1, 20, 0]);
        assert_eq!(gguf.data[34..], [0; 34]);
        gguf.matrix("odd", &Array { shape: vec![1, 1], values: vec![0.3] });
        assert_eq!(gguf.data[96..], 0.3f32.to_le_bytes());
    }
}
